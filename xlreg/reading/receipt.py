"""The receipt tells what was read as what, and every row left out, cell converted or level merged."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from xlreg.cells.contents import Kind, cell_text
from xlreg.cells.levels import level_key
from xlreg.cells.scan import Mask
from xlreg.cells.text.numerals import codes_among
from xlreg.errors import LISTED, listed, quoted
from xlreg.options.roles import ROLES
from xlreg.reading.columns import Column, Variable
from xlreg.reading.layout import GROUP, Layout
from xlreg.reading.left_out import Rows, row_spans
from xlreg.reading.totals import unproven
from xlreg.wording import counted

MOST_MERGES = 50  # of one column, that are listed one by one


class Item(StrEnum):
    """An item is what a line of the receipt is about. Logic reads the member, and people read its value."""

    Y = "y"
    PREDICTOR = "Predictor"
    CATEGORY = "Category"
    ROW_LABELS = "Row labels"
    NOT_USED = "Not used"
    ROWS = "Rows"
    LEFT_OUT = "Left out"
    HIDDEN_ROWS = "Hidden rows"
    CONVERTED = "Converted"
    MERGED = "Merged"
    NOTE = "Note"


class Entry(NamedTuple):
    item: str  # an Item, or the label of a role
    place: str
    detail: str


class Reading(NamedTuple):
    role: str  # y, x, or the option that gave it
    column: Column
    variable: Variable


class Receipt(NamedTuple):
    """The lines are written on demand, since most fits never ask for them."""

    layout: Layout
    readings: Sequence[Reading]
    factors: Collection[str]  # the names inside factor()
    labels: Sequence[Column]
    groups: Sequence[str]  # of the columns of y, if they were stacked as groups

    def entries(self, rows: Rows) -> Iterator[Entry]:
        replicates = len(rows.used) // self.layout.length
        yield from self._columns(rows.used.reshape(-1, replicates).sum(axis=1) > 0)
        yield from self._rows(rows, replicates)
        for column, variable in {reading.column: reading.variable for reading in self.readings}.items():
            yield from _levels(column, variable) if variable.levels else _numbers(column, variable)

    def _columns(self, used: Mask) -> Iterator[Entry]:
        for role, column, variable in self.readings:
            detail = variable.name
            if column.role == GROUP:
                detail += f", from the headers of y: {listed(list(dict.fromkeys(self.groups)))}"
            elif variable.levels:
                levels = variable.at(used & ~np.isnan(variable.values)).levels
                detail += f", with {counted(len(levels), 'level')}: {listed(levels)}"
            elif variable.is_date:
                detail += ", dates in serial days"
            if column.header not in ("", column.name):
                detail += f" (headed {quoted(column.header)}, a name that is taken)"
            yield Entry(self._item(role, variable), str(variable.address or ""), detail)
        for column in self.labels:
            detail = f"{column.name}: no value repeats, so it is no predictor"
            yield Entry(Item.ROW_LABELS, str(column.address or ""), detail)
        named = {*self.labels, *(reading.column for reading in self.readings)}
        if unused := [column.name for column in self.layout.x if column not in named]:
            yield Entry(Item.NOT_USED, "", listed(unused))

    def _item(self, role: str, variable: Variable) -> str:
        if role == "x":
            return Item.CATEGORY if variable.levels or variable.name in self.factors else Item.PREDICTOR
        return Item.Y if role == "y" else ROLES[role].label

    def _rows(self, rows: Rows, replicates: int) -> Iterator[Entry]:
        layout, numbers = self.layout, rows.numbers
        detail = f"{np.count_nonzero(rows.used):,} of {len(numbers):,} used"
        if layout.lead.start:
            detail += ", below a header"
        if layout.across:
            detail += ", running across"
        if replicates > 1:
            detail += f", with {replicates} {'values' if self.groups else 'replicates'} to a row"
        yield Entry(Item.ROWS, f"rows {numbers[0]}-{numbers[-1]}", detail)
        for reason, positions in rows.left_out.items():
            count = f" ({counted(len(positions), 'value' if replicates > 1 else 'row')})" if len(positions) > 1 else ""
            yield Entry(Item.LEFT_OUT, row_spans(numbers[positions]), reason.text + count)
        if len(unseen := numbers[rows.used & layout.hidden_rows.repeat(replicates)]):
            detail = "hidden or filtered, and used, as Excel's own functions do"
            yield Entry(Item.HIDDEN_ROWS, row_spans(unseen), detail)
        if replicates == 1 and (doubt := unproven(layout.columns, rows.used)):
            yield Entry(Item.NOTE, "", doubt)


def _levels(column: Column, variable: Variable) -> Iterator[Entry]:
    if not column.scan.present & (Kind.TEXT | Kind.NUMERAL):
        return
    (spelt, spellings), (codes, levels) = column.scan.spellings, column.scan.levels
    level_of = np.zeros(len(spellings) + 1, np.intp)  # the last place takes the missing cells
    level_of[spelt] = codes
    merged = [code for code, text in enumerate(spellings) if text != levels[level_of[code]]]
    for code in merged[:MOST_MERGES]:
        detail = f"{quoted(spellings[code])} is read as {quoted(levels[level_of[code]])} in {quoted(column.name)}"
        yield Entry(Item.MERGED, row_spans(np.flatnonzero(spelt == code) + column.first_row), detail)
    if len(merged) > MOST_MERGES:
        yield Entry(Item.MERGED, "", f"{len(merged) - MOST_MERGES:,} more spellings in {quoted(column.name)}")
    uses = Counter(map(level_key, levels))
    if alike := [level for level in variable.levels if uses[level_key(level)] > 1]:
        detail = f"{listed(alike)} differ only in case, and are kept apart as codes. If they are one, retype them."
        yield Entry(Item.NOTE, str(column.address or ""), detail)
    if codes_kept := sorted(codes_among(set(levels))):
        detail = f"In {quoted(column.name)}, {listed(codes_kept)} keep their text, as codes, and are no numbers."
        yield Entry(Item.NOTE, str(column.address or ""), detail)
    if "NA" in levels:
        detail = f'"NA" is a level of {quoted(column.name)}, like its other codes. If it means missing, clear it.'
        yield Entry(Item.NOTE, row_spans(np.flatnonzero(codes == levels.index("NA")) + column.first_row), detail)


def _numbers(column: Column, variable: Variable) -> Iterator[Entry]:
    if variable.is_date and not column.scan.present & Kind.DATES:
        yield from _conversions(column, variable, Kind.VALUES, "digits read as a date, in serial days")
    else:
        mark = ", with a decimal comma" if variable.decimal == "," else ""
        order = f", {variable.date_order}" if variable.date_order else ""
        yield from _conversions(column, variable, Kind.NUMERAL, f"text read as a number{mark}")
        yield from _conversions(column, variable, Kind.DATE_TEXT, f"text read as a date{order}, in serial days")
        yield from _conversions(column, variable, Kind.TIME | Kind.TIME_TEXT, "a time, in days")
        yield from _conversions(column, variable, Kind.DILUTION, "a dilution, read as its factor")
        yield from _conversions(column, variable, Kind.BOOLEAN, "TRUE is 1 and FALSE is 0")


def _conversions(column: Column, variable: Variable, kinds: int, what: str) -> Iterator[Entry]:
    """Yield a line for each cell of these kinds, or one for them all."""
    if not column.scan.present & kinds:
        return
    positions = np.flatnonzero(column.scan.where(kinds))

    def reading(position: int) -> str:
        return f"{quoted(cell_text(column.cells[position]))} is {variable.values[position]:.15g}"

    if len(positions) <= min(LISTED, len(column.cells) / 2):
        yield from (Entry(Item.CONVERTED, column.place(at), f"{reading(at)} ({what})") for at in positions.tolist())
    else:
        detail = f"{counted(len(positions), 'cell')} of {quoted(column.name)} ({what}): {reading(positions[0])}"
        place = str(column.address or row_spans(positions + column.first_row))
        yield Entry(Item.CONVERTED, place, f"{detail}, and so on" if len(positions) > 1 else detail)
