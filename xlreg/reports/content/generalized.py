"""What the report of a logistic or Poisson model holds."""

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING

from xlreg.models import sections
from xlreg.reports.content.what_if import what_if
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.formats import column_format
from xlreg.results.glossary import outcomes
from xlreg.results.glossary import sections as titles
from xlreg.results.report import Section, Summary
from xlreg.results.table import Table, Value
from xlreg.results.what_if import WhatIf
from xlreg.sentences.by_model.generalized import findings

if TYPE_CHECKING:
    from xlreg.models.generalized.base import GeneralizedModel

LONGEST_NOTE = 3_000  # characters that one row of a sheet can show
BANDS_NOTE = "Most of these charts pool rows that are alike into bands, and show each band's average."


def summary(model: "GeneralizedModel") -> Summary:
    plots, own = model.plots, model.own_figures()
    figures: dict[Field, Value] = {outcomes.DEVIANCE_R_SQUARED: model.r_squared}
    figures |= {outcomes.AUC: own[outcomes.AUC]} if own else {outcomes.DISPERSION: model.fit.dispersion}
    figures[glossary.P.labelled("p of the model")] = model.overall.p
    plot = plots.fitted_curve or plots.ratios or plots.calibration()
    return Summary(plot, model.phrases.opening, figures, tuple(findings(model)))


def sections_of(model: "GeneralizedModel") -> list[Section]:
    plots = model.plots
    charts = [*model.own_plots(), plots.calibration(), *plots.binned_residuals(), plots.leverage()]
    if plots.fitted_curve and plots.ratios and len(model.values) > 1:
        charts.insert(0, plots.ratios)
    equation = textwrap.wrap(f"The equation: {model.equation()}", LONGEST_NOTE, break_on_hyphens=False)
    return [
        Section(titles.COEFFICIENTS, (model.coefficient_table().with_notes(*equation),)),
        *([sections.effects(model)] if model.can_test_each_term else []),
        *model.own_sections(),
        Section(titles.WHAT_IF, (_what_if(model),)),
        _statistics(model),
        Section(titles.ANOVA.labelled("Deviance"), (model.anova_table(),)),
        sections.unusual(model),
        sections.plots(charts, BANDS_NOTE, plots.thinning_note),
        sections.residuals(model),
    ]


def _statistics(model: "GeneralizedModel") -> Section:
    """The method's name is too long for a column of numbers, so it goes below them."""
    table = model.statistics_table()
    figures = dict(zip(filter(None, table.row_fields), table[glossary.VALUE], strict=True))
    method = f"Method: {figures.pop(outcomes.METHOD)}."
    return Section(titles.STATISTICS, (sections.with_meanings(Table.of_figures(figures, [method, *table.notes[1:]])),))


def _what_if(model: "GeneralizedModel") -> WhatIf:
    block = what_if(model)
    if not model.plots.is_share:
        return replace(block, lines=("Expected count",), number_format=column_format(model.means, significant=4))
    is_rare = min(model.fit.counts.overall, 1 - model.fit.counts.overall) < 0.01
    shown = "0.000%" if is_rare else "0.0%"
    return replace(block, subject="Prediction", lines=(model.phrases.quantity,), number_format=shown)
