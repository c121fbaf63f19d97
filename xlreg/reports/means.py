"""A report shows the means of its categories, and tests their levels in one way only.

A level's coefficient is its gap from the reference, tested alone. A pair may be that same gap, tested with allowance
for the other pairs. The two can disagree, so a report keeps the tests that its first screen uses.
"""

from collections.abc import Collection, Mapping, Sequence

from xlreg.analyses.means import Comparison
from xlreg.models.terms_model import TermsModel
from xlreg.results import glossary
from xlreg.results.glossary import comparisons, outcomes, titles
from xlreg.results.report import Report, Section
from xlreg.results.table import Table
from xlreg.spelling import option_text
from xlreg.wording import joined

MOST_CATEGORIES, MOST_LEVELS = 3, 30
MOST_PAIRED = 5  # past five levels, the letters say it in less room
TESTS = (glossary.T, glossary.Z, glossary.P, glossary.LOWER, glossary.UPPER, outcomes.RATIO_LOWER, outcomes.RATIO_UPPER)


def with_means(report: Report, model: TermsModel, ranked: Sequence[str]) -> Report:
    """Add the means of the first few categories, and leave their tests to the coefficients."""
    if not (compared := _first_few(model, ranked)):
        return report
    table = _stacked({each.name: each.means_table() for each in compared}).without(comparisons.LETTERS)
    if model.has_errors:
        table = table.with_notes(f"To test each pair of levels, give {option_text('task', 'compare')}.")
    return report.with_section(Section(comparisons.COMPARISONS, (table,)), titles.UNUSUAL)


def with_pairs(report: Report, model: TermsModel, ranked: Sequence[str], tested: Collection[str]) -> Report:
    """Add the means and pairs of the first few categories. The first screen has tests of the `tested` ones."""
    if compared := _first_few(model, ranked):
        means = {each.name: each.means_table() for each in compared}
        pairs = {each.name: each.pairs_table() for each in compared if len(each.levels) <= MOST_PAIRED}
        tables = tuple(_stacked(each) for each in (means, pairs) if each)
        report = report.with_section(Section(comparisons.COMPARISONS, tables), titles.UNUSUAL)
    return _without_tests_of(report, model, {*tested, *(each.name for each in compared)})


def _first_few(model: TermsModel, ranked: Sequence[str]) -> list[Comparison]:
    names = [name for name in ranked if 1 < len(model.levels.get(name, ())) <= MOST_LEVELS]
    return [Comparison(model, name) for name in names[:MOST_CATEGORIES]]


def _without_tests_of(report: Report, model: TermsModel, categories: Collection[str]) -> Report:
    """The coefficients stay, since the equation has them. A lone one keeps its test, which is also its pair's."""
    names = [name for name in model.values if name in categories and len(model.places_of_predictor(name)) > 1]
    terms = [term for name in names for term in model.terms_of(name) if len(term) == 1]
    if not (terms and (table := report.table(titles.COEFFICIENTS))):
        return report
    labels = {model.names[place] for place in model.places_of_terms(terms)}
    rows = (
        ["" if row[glossary.TERM] in labels and field in TESTS else value for field, value in row.items()]
        for row in table.records()
    )
    note = f"The levels of {joined(names)} are tested in the other tables. REG.COEF tests each coefficient on its own."
    return report.with_section(Section(titles.COEFFICIENTS, (Table.of_rows(table.fields, rows, (note, *table.notes)),)))


def _stacked(tables: Mapping[str, Table]) -> Table:
    """Make one table for all the categories, whose column of notes goes below it."""
    first = next(iter(tables.values()))
    fields = [field for field in first.fields if field != glossary.NOTE]
    rows = ([f"{name}: {row[0]}", *row[1 : len(fields)]] for name, table in tables.items() for row in table.body())
    about: dict[str, dict[str, None]] = {}
    for name, table in tables.items():
        for note in filter(None, table[glossary.NOTE] if glossary.NOTE in table.fields else ()):
            about.setdefault(str(note), {})[name] = None
    notes = (f"{joined(names)}: {note}." if len(names) < len(tables) else f"{note}." for note, names in about.items())
    return Table.of_rows(fields, rows, (*notes, *first.notes))
