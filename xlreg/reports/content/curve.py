"""What a curve's report shows."""

from typing import TYPE_CHECKING

from xlreg.models import sections
from xlreg.reports.content.curve_what_if import what_if
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import sections as titles
from xlreg.results.report import Paragraph, Section, Summary
from xlreg.results.table import Value, as_value
from xlreg.sentences import explain

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel


def summary(model: "CurveModel") -> Summary:
    figures: dict[Field, Value] = {}
    if model.definition.named:
        main = next(iter(model.definition.named.meanings))
        j = model.names.index(main)
        is_date = model.data.predictors[model.numeric[0]].is_date
        if (
            not is_date and model.limits[0][j] <= model.coefficients.values[j] <= model.limits[1][j]
        ):  # one that is not pinned down is no headline
            figures[named(main)] = as_value(model.coefficients.values[j])
    figures |= {glossary.R_SQUARED: model.r_squared, model.s_field: as_value(model.s)}
    notes = [Paragraph(model.plots.thinning_note, is_note=True)] * bool(model.plots.thinning_note)
    return Summary(model.plots.main(), sections.headline(model.equation()), figures, (*explain(model),), (*notes,))


def sections_of(model: "CurveModel") -> list[Section]:
    method = "The limits come from the profile of the sum of squares, so they need not be even about the estimate."
    parameters = sections.coefficients(model)
    notes = [] if model.sandwich else [Paragraph(method, is_note=True)]
    return [
        parameters._replace(blocks=(Paragraph(model.equation_in_names()), *parameters.blocks, *notes)),
        model.statistics_section(),
        Section(titles.ANOVA, (model.anova_table(),)),
        sections.unusual(model),
        Section(titles.WHAT_IF, (what_if(model),)),
        model.plots.section(),
        sections.residuals(model),
    ]
