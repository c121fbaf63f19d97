"""The means and pairs of several categories, as a report shows them."""

from collections.abc import Mapping, Sequence

from xlreg.analyses.means import Comparison
from xlreg.models.terms_model import TermsModel
from xlreg.results import glossary
from xlreg.results.table import Table
from xlreg.wording import joined

MOST_CATEGORIES, MOST_LEVELS = 3, 30
MOST_PAIRED = 5  # past five levels, the letters say it in less room


def category_tables(model: TermsModel, ranked: Sequence[str]) -> list[Table]:
    """Return the means of the first few categories, and then their pairs."""
    names = [name for name in ranked if 1 < len(model.levels.get(name, ())) <= MOST_LEVELS][:MOST_CATEGORIES]
    compared = [Comparison(model, name) for name in names]
    means = {each.name: each.means_table() for each in compared}
    pairs = {each.name: each.pairs_table() for each in compared if len(each.levels) <= MOST_PAIRED and model.has_errors}
    return [_stacked(tables) for tables in (means, pairs) if tables]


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
