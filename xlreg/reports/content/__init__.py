"""The what-if block of a model's report."""

from dataclasses import replace

from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.reports.content.what_if import what_if as of_terms
from xlreg.results.formats import column_format
from xlreg.results.what_if import WhatIf


def what_if_of(model: Model) -> WhatIf | None:
    if model.key == "curve":
        from xlreg.reports.content import curve_what_if

        return curve_what_if.what_if(model)  # type: ignore[arg-type]
    if not isinstance(model, TermsModel) or model.data.absorbed or model.outcome_levels:
        return None
    block = of_terms(model)
    if model.quantity is Quantity.COUNT:
        return replace(block, lines=("Expected count",), number_format=column_format(model.means, significant=4))
    if model.quantity is Quantity.PROBABILITY:
        shown = "0.0%" if 0.01 <= model.response.mean() <= 0.99 else "0.000%"
        quantity = model.phrases.quantity  # type: ignore[attr-defined]
        return replace(block, subject="Prediction", lines=(quantity,), number_format=shown)
    return block
