"""The report of any model has a first screen, and a section for each thing that the model declares."""

import textwrap
from collections.abc import Iterator

from xlreg.analyses.term_tests import BY_WALD, average_test, term_test
from xlreg.checks import EXPLAINING, card_of
from xlreg.checks.verdicts import Purpose
from xlreg.language.terms import term_label
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import quiet
from xlreg.plots import plots_of
from xlreg.plots.data import FitPlots
from xlreg.reports.what_if import what_if_of
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import comparisons, outcomes, titles
from xlreg.results.report import Charts, Paragraph, Report, RowTable, Section, Summary
from xlreg.results.table import Table, as_value
from xlreg.sentences import explain
from xlreg.tables.anova import anova_table, variances_table
from xlreg.tables.coefficients import coefficient_table, tests_table
from xlreg.tables.residuals import residual_table, unusual_table, with_labels
from xlreg.tables.statistics import statistics_with_meanings
from xlreg.wording import joined

MOST_UNUSUAL = 20
LONGEST_EQUATION = 220  # that the first screen has room for
LONGEST_NOTE = 3_000  # characters that one row of a sheet can show
BY_AVERAGE = (
    "But for {}, it is Wald's test of the average effect (type III). The coefficient of a predictor that is in a "
    "product is only its effect where the rest of the product is 0, or at its reference level."
)


@quiet
def model_report(model: Model, purpose: Purpose = EXPLAINING, title: str = "") -> Report:
    plots = plots_of(model, has_pairs=bool(purpose.between))
    return Report(title, _summary(model, purpose, plots), card_of(model, purpose), tuple(_sections(model, plots)))


def _summary(model: Model, purpose: Purpose, plots: FitPlots) -> Summary:
    """A measurement leads with its equation. Any other y leads with its first sentence, which says what counts."""
    sentences = explain(model, purpose, beside_coefficients=True)
    headline = _shortened(model.equation()) if model.quantity is Quantity.MEASUREMENT else sentences.pop(0)
    second_test = _second_test(model)
    figures = {field: as_value(value) for field, value in model.headline_figures.items() if field not in second_test}
    plot = plots.main()
    is_thinned = plots.thinning_note and any(series.rows is not None for series in plot.series)
    notes = (Paragraph(plots.thinning_note, is_note=True),) if is_thinned else ()
    return Summary(plot, headline, figures, tuple(sentences), notes)


def _second_test(model: Model) -> tuple[Field, ...]:
    """Return the figures of the whole model's test, where it would rival that of its one slope."""
    return (glossary.CHI_SQUARE, glossary.F, glossary.P) if model.tests_its_slope_twice else ()


def _shortened(equation: str) -> str:
    """Keep as many whole terms as there is room for."""
    if len(equation) <= LONGEST_EQUATION:
        return equation
    start = equation[: LONGEST_EQUATION - 30]
    return start[: max(start.rfind(" + "), start.rfind(" - "))] + " + … (in full under Coefficients)"


def _sections(model: Model, plots: FitPlots) -> Iterator[Section]:
    if model.names:
        is_on_first_screen = model.quantity is Quantity.MEASUREMENT and len(model.equation()) <= LONGEST_EQUATION
        yield coefficients_section(model, with_equation=not is_on_first_screen)
    if isinstance(model, TermsModel) and model.has_errors:
        yield from _effects(model)
    if model.variances:
        yield Section(comparisons.VARIANCES, (variances_table(model),))
    if model.quantity is Quantity.PROBABILITY:
        from xlreg.tables.classification import report_tables

        if tables := report_tables(model):
            yield Section(outcomes.CLASSIFICATION, tables)
    yield Section(titles.STATISTICS, (statistics_with_meanings(model, without=_second_test(model)),))
    if model.sources:
        title = titles.ANOVA if model.deviance_field == glossary.RESIDUAL_SS else titles.ANOVA.labelled("Deviance")
        yield Section(title, (anova_table(model, with_lack_of_fit=True).without(*_second_test(model)),))
    if model.influence:
        yield Section(titles.UNUSUAL, (with_labels(_worst(unusual_table(model)), model),))
    if block := what_if_of(model):
        yield Section(titles.WHAT_IF, (block,))
    if charts := tuple(plots.diagnostics()):
        yield Section(titles.PLOTS, (Paragraph(plots.reading_note, is_note=True), Charts(charts)))
    yield Section(titles.RESIDUALS, (RowTable(with_labels(residual_table(model), model)),))


def _effects(model: TermsModel) -> Iterator[Section]:
    """Test only the terms for which no one coefficient speaks, so that no comparison gets two figures."""
    wholes = model.design.wholes
    if terms := [term for term in wholes if wholes[term] or len(model.places_of_terms([term])) > 1]:
        averaged = joined(term_label(term) for term in terms if average_test(model, term))
        table = tests_table(model, {term: term_test(model, [term]) for term in terms}).with_notes(
            "Each term is tested after all that do not contain it (type II). Any other's test is its coefficient's.",
            averaged and BY_AVERAGE.format(averaged),
            "" if model.can_test_each_term else BY_WALD,
        )
        yield Section(titles.EFFECTS, (table,))


def coefficients_section(model: Model, with_equation: bool) -> Section:
    equation = f"The equation: {model.equation()}" if with_equation else ""
    lines = textwrap.wrap(equation, LONGEST_NOTE, break_on_hyphens=False)
    return Section(titles.COEFFICIENTS, (coefficient_table(model).with_notes(*lines),))


def _worst(table: Table) -> Table:
    note = f"These are the worst {MOST_UNUSUAL} of {len(table):,}. REG.UNUSUAL lists them all."
    return table.first(MOST_UNUSUAL).with_notes(note) if len(table) > MOST_UNUSUAL else table
