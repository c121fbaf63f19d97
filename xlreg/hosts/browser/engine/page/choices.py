"""The page keeps what the user has chosen, and sends it with each request. A click changes it by these rules."""

import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from xlreg.cells.area import Area, Range
from xlreg.errors import XlregError
from xlreg.language.terms import Factor, Term, columns_read, terms_source
from xlreg.reading.dataset import Cause, Dataset
from xlreg.tasks.task import task_named

# Text, by the name of an option. But y and x may be lists of columns, the options in TYPED may be rows of a grid, and
# MENDED has the text of each mended cell, by its address.
Chosen: TypeAlias = Mapping[str, Any]
TYPED, MENDED = ("predict", "calibrate"), "mended"
PICKED = ("y", "group", "x")  # from the table's columns, each from those that the ones before it leave


def asked(chosen: Chosen) -> dict[str, Any]:
    """Give the choices as the tasks take them."""
    given = {name: value for name, value in chosen.items() if name != MENDED}
    for name, value in given.items():
        if isinstance(value, list):
            given[name] = _typed_cells(value) if name in TYPED else "; ".join(value)
    return {name: value for name, value in given.items() if value}


def _typed_cells(rows: list[dict[str, str]]) -> Range | None:
    """The cells stay text, so that the rules which read the data read them too."""
    rows = [row for row in rows if any(map(str.strip, row.values()))]
    names = [name for name in (rows[0] if rows else ()) if any(row[name].strip() for row in rows)]
    columns = [[row[name].strip() or None for row in rows] for name in names]
    return Range((Area(columns, names=names),)) if names else None


def changed(chosen: Chosen, change: Chosen) -> Chosen:
    """Only what the change makes meaningless is dropped."""
    if "sheet" in change and chosen.get("sheet") not in (None, change["sheet"]):
        chosen = {}
    dropped: set[str] = set()
    if change.keys() & {"range", "encoding", "header"}:
        dropped |= {"y", "x"}
    if "between" in change:
        dropped.add("control")
    if "task" in change and "task" in chosen:
        old, new = task_named(chosen["task"]), task_named(change["task"])
        dropped |= {*old.inputs, *old.implied_by} - {*new.inputs, *new.implied_by, *PICKED}
    result = {name: value for name, value in chosen.items() if name not in dropped} | dict(change)
    if MENDED in change:
        result[MENDED] = chosen.get(MENDED, {}) | change[MENDED]
    if isinstance(y := change.get("y"), list):
        if isinstance(x := result.get("x"), list):
            result["x"] = [name for name in x if name not in y] or ""
        if result.get("group") in y:
            del result["group"]
    return {name: value for name, value in result.items() if value != ""}


def terms_for(data: Dataset, x: list[str]) -> str:
    """Return the terms that need no other columns than these, and a plain one for each column that is new."""
    assert data.y
    kept: list[Term] = [term for term in data.terms if columns_read([term]) <= {*x, data.y.name}]
    return terms_source([*kept, *((Factor(name),) for name in x if name not in columns_read(data.terms))])


def rows_left_out(chosen: Chosen, data: Dataset | None) -> set[int] | None:
    """Find the rows that the user left out, or None if labels or a column name them and the data cannot be read."""
    if data:
        return set(data.rows[data.left_out_for(Cause.EXCLUDED)].tolist())
    text = chosen.get("exclude", "")
    return set(map(int, re.findall(r"\d+", text))) if re.fullmatch(r"[\d,\s]*", text) else None


def exclude_with_row_toggled(chosen: Chosen, data: Dataset | None, row: int) -> str:
    rows = rows_left_out(chosen, data)
    if rows is None:
        raise XlregError("Exclude says which rows are left out. Change it under More options.")
    return ", ".join(map(str, sorted(rows ^ {row})))
