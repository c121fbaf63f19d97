"""The one way from cells, and the user's few choices, to what a report fits and is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from xlreg.cells.address import column_letters
from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind
from xlreg.cells.sheet_column import crop
from xlreg.errors import XlregError, name_key, quoted
from xlreg.finding import new_cells
from xlreg.finding.book import Book, CellsAtHand
from xlreg.finding.merged import filled_down, unfilled
from xlreg.finding.passed_over import Why
from xlreg.finding.picking import Picker, letters, listed_names, typed_range
from xlreg.finding.roles import assign_roles
from xlreg.finding.selection import HiddenRows, Selection
from xlreg.finding.table import Table, areas_of, columns_in, overlap, passed_over
from xlreg.finding.tables import likeliest, plain_tables, rivals, tables_in, whole_table
from xlreg.options import MODEL_OPTIONS, QUESTIONS, Options, Questions, read_options
from xlreg.reading.columns import Column
from xlreg.reading.layout import lay_out
from xlreg.reading.totals.labelled import unproven
from xlreg.spelling import option_text
from xlreg.wording import joined

Choice = str | Range  # a header, a letter or an address as typed, or cells that were picked
Asked: TypeAlias = Mapping[str, Any]  # all that a user chose, by name: y, x, sheet, range, and any option or question


def find(book: Book, asked: Asked) -> Selection:
    """y and x may be cells, or the text of one or more columns with ; between."""
    x = asked.get("x", ())
    return find_selection(
        book,
        Options(**read_options(pair for pair in asked.items() if pair[0] in MODEL_OPTIONS)),
        y=asked.get("y"),
        x=[x] if isinstance(x, str) else x,
        sheet=asked.get("sheet"),
        range=asked.get("range"),
        questions={name: value for name, value in asked.items() if name in QUESTIONS},
    )


def find_selection(
    source: Book | Area | None,
    options: Options,
    *,
    y: Choice | None = None,
    x: Sequence[str] | Range = (),
    sheet: str | None = None,
    range: str | None = None,
    questions: Mapping[str, Any] = MappingProxyType({}),
) -> Selection:
    """`source` is a workbook, or the cells at hand. None will do when y and x are both cells."""
    book = CellsAtHand(source or Area([])) if source is None or isinstance(source, Area) else source
    asked = {name: value for name, value in questions.items() if isinstance(value, Range) or _is_given(value)}
    selection = _find(book, options, y, [x] if isinstance(x, Range) else list(x), sheet, range, asked)
    if options.hidden is None and (count := _hidden_rows(selection)):
        raise HiddenRows(count)
    return selection


def _is_given(value: Any) -> bool:
    return value is not None and not (isinstance(value, str) and not value.strip())


def _find(
    book: Book,
    options: Options,
    y: Choice | None,
    x: Sequence[Choice],
    sheet: str | None,
    range: str | None,
    asked: Mapping[str, Any],
) -> Selection:
    chosen = [*x] if y is None else [y, *x]
    typed = [name for text in chosen if isinstance(text, str) for name in dict.fromkeys([text, *listed_names(text)])]
    sheets = book.visible_sheets if sheet is None else [book.sheet_name(sheet)]
    tables = [_given_table(book, range, sheet, options)] if range else tables_in(book, sheets, typed, options)
    samples = new_cells.cells_by_sheet(book, asked.get("calibrate"))
    tables = new_cells.other_tables(tables, new_cells.cells_by_sheet(book, asked.get("predict")), samples)

    headers = {name_key(name) for table in tables for name in table.area.names or ()}
    if sheet is None and any(name_key(text) not in headers and ";" not in text for text in typed):
        # An address that names no sheet is on the first that has the headers typed, and is no cover sheet.
        likely = rivals(_best_matches(tables if range else plain_tables(book, sheets, options), typed, []))
        sheet = next((table.area.sheet for table in likely), None)
    ranges = [
        each if isinstance(each, Range) else None if name_key(each) in headers else typed_range(book, each, sheet)
        for each in chosen
    ]
    areas = [area for cells in ranges if cells for area in cells.areas]
    tables = _best_matches(tables, typed, areas)
    are_all_cells = y is not None and x and range is None and all(ranges)
    if are_all_cells and (y_cells := ranges[0]) and (typed or not any(_holds_exactly(each, areas) for each in tables)):
        return _of_ranges(book, Range(tuple(areas[len(y_cells.areas) :])), y_cells, options, asked)
    is_series = bool(asked.get("ahead") or asked.get("validate") or options.terms)
    hidden = [
        quoted(name) for name in book.sheet_names if name not in book.visible_sheets and len(sheets) > bool(sheet)
    ]
    hint = f" A hidden sheet ({joined(hidden)}) is read only if {option_text('sheet')} names it." if hidden else ""
    table = likeliest(tables, is_series, hint)
    return _of_table(book, replace(table, area=_in_rows_of(areas, table.area)), y, x, options, asked, is_series)


def _of_ranges(book: Book, x: Range, y: Range, options: Options, asked: Mapping[str, Any]) -> Selection:
    """As a formula would take them."""
    names = [column.name for column in lay_out(x, y, Options(header=options.header)).x]
    picker = Picker(book, y.areas[0], [], names)
    return Selection(x, y, picker.resolved(options), Questions(**read_options(picker.answered(asked), QUESTIONS)))


def _of_table(
    book: Book,
    table: Table,
    y: Choice | None,
    x: Sequence[Choice],
    options: Options,
    asked: Mapping[str, Any],
    is_series: bool,
) -> Selection:
    as_saved, table = table.area, filled_down(table)
    columns, samples = columns_in(table.area, options), new_cells.cells_by_sheet(book, asked.get("calibrate"))
    sample_columns = new_cells.sample_columns(columns, samples)
    if y is None and not x and not options.terms:
        y = new_cells.response_name([column for column in columns if column not in sample_columns], samples)
    if not sample_columns and (above := new_cells.above_samples(table, columns, samples, options)):
        table, columns = above, columns_in(above.area, options)

    picker = Picker(book, table.area, columns)
    y_columns = [] if y is None else picker.columns(y)
    x_columns = list(dict.fromkeys(column for each in x for column in picker.columns(each)))
    options, questions = picker.resolved(options), Questions(**read_options(picker.answered(asked), QUESTIONS))
    taken = [*picker.taken(options, questions), *sample_columns]
    roles = assign_roles(columns, options, y_columns, x_columns, taken, is_series)

    x_cells = Range(areas_of(roles.x), areas_of(roles.beside))
    if questions.predict:
        questions = replace(questions, predict=new_cells.under_headers(questions.predict, roles.x, roles.y, columns))
    unused, guesses = roles.passed_over, roles.notes
    categories = [column for column, why in unused.items() if why is Why.CATEGORY]
    if len(categories) == 1 and not (questions.group or questions.calibrate or questions.predict):
        questions = replace(questions, group=Range(areas_of(categories)))
        unused = {column: why for column, why in unused.items() if why is not Why.CATEGORY}
        guesses += (f"Each level of {quoted(categories[0].name)} gets a curve of its own.",)
    if options.totals is None and options.exclude is None:
        guesses += tuple(filter(None, [unproven(columns, ~roles.y[0].scan.where(Kind.MISSING))]))
    passed = tuple((column.name, str(why)) for column, why in unused.items())
    notes = (
        *table.notes,
        *guesses,
        *passed_over([f"{_as_shown(column, why)} ({why})" for column, why in unused.items()]),
    )
    y_cells = Range(tuple(unfilled(area, as_saved) for area in areas_of(roles.y)))
    return Selection(x_cells, y_cells, roles.options, questions, notes, passed)


def _as_shown(column: Column, why: Why) -> str:
    """The report may go to someone else, so even the header of a hidden column stays out of it."""
    return f"column {column_letters(column.number)}" if why is Why.HIDDEN else quoted(column.name)


def _given_table(book: Book, text: str, sheet: str | None, options: Options) -> Table:
    areas = book.range(text, sheet).areas
    if len(areas) > 1:
        raise XlregError(
            f"{option_text('range')} must be one block of cells, but {quoted(text)} is {len(areas)}. "
            f"Use {option_text('y')} and {option_text('x')}."
        )
    return whole_table(areas[0], options)


def _best_matches(tables: Sequence[Table], typed: Sequence[str], areas: Sequence[Area]) -> list[Table]:
    """The tables that have the most of the headers typed, then of the ranges, then of the letters.

    Those that are no tables by themselves stay too, for a note to name.
    """

    def matches(table: Table) -> tuple[int, ...]:
        left = table.area.left or 1
        return (
            table.is_usable,
            table.count_of(typed),
            sum(overlap(table.area, area) for area in areas),
            sum(left <= number < left + table.area.width for text in typed for number in letters(text)),
        )

    best = max(map(matches, tables), default=None)
    return [table for table in tables if matches(table) == best or (best and best[0] > table.is_usable)]


def _holds_exactly(table: Table, areas: Sequence[Area]) -> bool:
    """Whether picked cells are whole columns of the table, which then brings its names and its other columns."""
    whole, boxes = table.area.address, [area.address for area in areas]
    if not (whole and table.area.names):
        return False
    return all(
        box
        and (box.sheet, box.bottom) == (whole.sheet, whole.bottom)
        and whole.top <= box.top <= table.area.top
        and whole.left <= box.left <= box.right <= whole.right
        for box in boxes
    )


def _in_rows_of(areas: Sequence[Area], table: Area) -> Area:
    """A range that is shorter than the table chooses its rows."""
    areas = [table, *(area for area in areas if overlap(table, area))]
    start = max(area.top for area in areas) - table.top
    stop = min(area.top + area.height for area in areas) - table.top
    if (start, stop) == (0, table.height):
        return table
    return replace(crop(table, range(start, stop), range(table.width)), header_rows=0 if start else table.header_rows)


def _hidden_rows(selection: Selection) -> int:
    """Those that have a y."""
    assert isinstance(selection.y, Range)
    areas = (*selection.x.areas, *selection.y.areas)
    if not any(len(area.hidden_rows) or len(area.hidden_columns) for area in areas):
        return 0
    layout = lay_out(Range(selection.x.areas), selection.y, Options(header=selection.options.header))
    has_y = np.any([~column.scan.where(Kind.MISSING) for column in layout.y], axis=0)
    return int(np.count_nonzero(layout.hidden_rows & has_y))
