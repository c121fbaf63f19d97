"""What the report of a model with absorbed categories holds."""

from typing import TYPE_CHECKING

from xlreg.models import sections
from xlreg.results import glossary
from xlreg.results.glossary import sections as titles
from xlreg.results.glossary.forecasts import WITHIN_R_SQUARED
from xlreg.results.report import Paragraph, Section, Summary
from xlreg.sentences import explain

if TYPE_CHECKING:
    from xlreg.models.panel.model import PanelModel


def summary(model: "PanelModel") -> Summary:
    p = glossary.P.labelled("p of the predictors")
    figures = {WITHIN_R_SQUARED: model.within_r_squared, model.s_field: model.s, p: model.inference.overall.p}
    notes = [Paragraph(model.plots.thinning_note, is_note=True)] * bool(model.plots.thinning_note)
    return Summary(model.within_plot(), sections.headline(model.equation()), figures, (*explain(model),), (*notes,))


def sections_of(model: "PanelModel") -> list[Section]:
    return [
        model.statistics_section(),
        sections.coefficients(model),
        Section(titles.ANOVA, (model.anova_table(),)),
        sections.effects(model),
        sections.unusual(model),
        model.plots.section(),
        sections.residuals(model),
    ]
