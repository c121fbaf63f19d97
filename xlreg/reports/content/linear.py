"""What the report of a linear model holds."""

from typing import TYPE_CHECKING

from xlreg.models import sections
from xlreg.models.linear import tables
from xlreg.reports.content.what_if import what_if_section
from xlreg.results import glossary
from xlreg.results.glossary import sections as titles
from xlreg.results.report import Paragraph, Section, Summary
from xlreg.sentences import explain

if TYPE_CHECKING:
    from xlreg.models.linear.model import LinearModel


def summary(model: "LinearModel") -> Summary:
    r_squared = glossary.R_SQUARED if model.fit.intercept else glossary.R_SQUARED.labelled("R-squared, uncentred")
    p = glossary.P.labelled("p of the model")
    figures = {r_squared: model.r_squared, model.s_field: model.s, p: model.inference.overall.p}
    notes = [Paragraph(model.plots.thinning_note, is_note=True)] * bool(model.plots.thinning_note)
    return Summary(model.plots.main(), sections.headline(model.equation()), figures, (*explain(model),), (*notes,))


def sections_of(model: "LinearModel") -> list[Section]:
    return [
        model.statistics_section(),
        sections.coefficients(model),
        Section(titles.ANOVA, (tables.anova(model, with_lack_of_fit=True),)),
        sections.effects(model),
        sections.unusual(model),
        what_if_section(model),
        model.plots.section(),
        sections.residuals(model),
    ]
