"""One path leads from cells, and the user's few choices, to what a report fits and is asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind
from xlreg.cells.sheet_column import crop
from xlreg.cells.vocabulary import REPEAT_HEADER, Words
from xlreg.errors import Choice, XlregError, listed, quoted
from xlreg.finding import new_cells
from xlreg.finding.book import Book
from xlreg.finding.passed_over import Why
from xlreg.finding.picking import Picker, letters, listed_names, typed_range
from xlreg.finding.roles import Given, Roles, assign_roles, with_numbered_categories
from xlreg.finding.selection import Selection
from xlreg.finding.table import FoundTable, areas_of, columns_in, filled_down, is_among, overlap, passed_over, unfilled
from xlreg.finding.which_table import likeliest, plain_tables, rivals, tables_in, whole_table
from xlreg.finding.wide import groups_of_curves, groups_to_compare
from xlreg.options import MODEL_OPTIONS, QUESTIONS, Options, Questions, read_options
from xlreg.options.readers import is_blank
from xlreg.reading.column_kinds import TEXT_KINDS
from xlreg.reading.columns import columns_of
from xlreg.reading.layout import GROUP, lay_out
from xlreg.reading.totals import unproven
from xlreg.spelling import option_text
from xlreg.wording import counted

Picked: TypeAlias = str | Range  # a header, a letter or an address as typed, or cells that were picked
Asked: TypeAlias = Mapping[str, Any]  # all that a user chose, by name: y, x, sheet, range, and any option or question
Stacker: TypeAlias = Callable[[Given], Roles | None]  # reads a wide table, and leaves any other alone


def find(book: Book, asked: Asked, stacker: Stacker | None = None) -> Selection:
    """y and x may be cells, or the text of one or more columns with ; between."""
    selection = _Search(book, asked, stacker).find(asked.get("sheet"), asked.get("range"))
    if selection.options.hidden is None and (count := _hidden_rows(selection)):
        # Nobody can tell whether the user means the rows that are shown, or all of them.
        raise XlregError(
            f"The data has {counted(count, 'hidden or filtered row')}. Use {option_text('hidden', 'drop')} to fit "
            f"only the rows that are shown, or {option_text('hidden', 'keep')} to fit them all.",
            [Choice("Use the rows that are shown", {"hidden": "drop"}), Choice("Use all rows", {"hidden": "keep"})],
        )
    return selection


def find_groups(book: Book, asked: Asked) -> Selection:
    """Find data whose groups may stand in columns or in a two-way grid. Group is then the last predictor."""
    return find(book, asked, groups_to_compare)


def find_curves(book: Book, asked: Asked) -> Selection:
    """Find data in which each group may have its own columns of y beside x. The question `group` is then Group."""
    selection = find(book, asked, None if asked.get("group") else groups_of_curves)
    if selection.options.stacked:
        return replace(selection, questions=replace(selection.questions, group=GROUP))
    return selection


def find_along(book: Book, asked: Asked, x_header: Words) -> Selection:
    """Of several columns of numbers, x is one with such a header. The one category, if any, is the group."""
    selection = find_curves(book, asked)
    if asked.keys() & {"x", "terms"}:
        return selection
    columns = [column for area in selection.x.areas for column in columns_of(area)]
    if selection.options.stacked and isinstance(selection.y, Range) and "y" not in asked:
        # In a table such as Tree, Age and Height, the first column is no x, and the others are no groups.
        headers = [columns[0].header, *(name for area in selection.y.areas for name in area.names or ())]
        if [bool(x_header.fullmatch(header)) for header in headers] == [False, True, False]:
            return find_curves(book, {"group": headers[0], "x": headers[1], "y": headers[2], **asked})
    if len(columns) < 2 or not all(column.header for column in columns):
        return selection
    kinds = [each for each in columns if each.kind in TEXT_KINDS or each.header in selection.options.categories]
    numbers = [each for each in columns if each not in kinds]
    numbers = numbers if len(numbers) == 1 else [each for each in numbers if x_header.fullmatch(each.header)]
    groups = [each.header for each in kinds if not REPEAT_HEADER.fullmatch(each.header) and "group" not in asked]
    if not numbers:
        return selection  # the task refuses it, and names the columns
    if len(groups) > 1:
        choices = [Choice(f"One for each {name}", {"group": name}) for name in groups]
        raise XlregError(f"The groups could be those of {listed(groups)}. Choose with {option_text('group')}.", choices)
    x = max(numbers, key=lambda each: len(each.scan.levels[1]))
    selection = find_curves(book, {"x": x.header, **({"group": groups[0]} if groups else {}), **asked})
    used = (x.header, *groups, asked.get("group"))
    unused = [quoted(each.header) for each in columns if each.header not in used]
    return replace(selection, notes=(*selection.notes, *passed_over(unused)))


class _Search:
    def __init__(self, book: Book, asked: Asked, stacker: Stacker | None) -> None:
        self.book, self.stacker = book, stacker
        self.options = Options(**read_options(pair for pair in asked.items() if pair[0] in MODEL_OPTIONS))
        self.questions = {name: value for name, value in asked.items() if name in QUESTIONS and not is_blank(value)}
        self.is_series = bool(self.questions.get("ahead") or self.questions.get("validate") or self.options.terms)
        self.samples = new_cells.cells_by_sheet(book, self.questions.get("calibrate"))
        x = asked.get("x", ())
        self.y: Picked | None = asked.get("y")
        self.x: list[Picked] = [x] if isinstance(x, Picked) else list(x)
        self.picked = self.x if self.y is None else [self.y, *self.x]
        texts = [text for text in self.picked if isinstance(text, str)]
        self.typed = [name for text in texts for name in dict.fromkeys([text, *listed_names(text)])]

    def find(self, sheet: str | None, block: str | None) -> Selection:
        book, options, typed = self.book, self.options, self.typed
        sheets = book.visible_sheets if sheet is None else [book.sheet_name(sheet)]
        given = book.range(block, sheet).areas if block else ()
        if len(given) > 1:
            cause = f"A table is one block of cells, but {quoted(block)} is {len(given)}"
            raise XlregError(f"{cause}. Choose y and x instead.")
        tables = [whole_table(given[0], options)] if given else tables_in(book, sheets, typed, options)
        new_x = new_cells.cells_by_sheet(book, self.questions.get("predict"))
        tables = new_cells.other_tables(tables, new_x, self.samples)
        headers = [name for table in tables for name in table.area.names or ()]
        hidden = [name for name in book.sheet_names if sheet is None and name not in book.visible_sheets]
        if sheet is None and not all(is_among(text, headers) or ";" in text for text in typed):
            # An address that names no sheet is on the first that has the headers typed, and is no cover sheet.
            likely = rivals(_best_matches(tables if block else plain_tables(book, sheets, options), typed, []))
            sheet = next((table.area.sheet for table in likely), None)

        def cells_of(picked: Picked) -> Range | None:
            if isinstance(picked, Range):
                return picked
            return None if is_among(picked, headers) else typed_range(book, picked, sheet)

        ranges = [cells for cells in map(cells_of, self.picked) if cells]
        areas = [area for cells in ranges for area in cells.areas]
        tables = _best_matches(tables, typed, areas)
        are_all_cells = self.y is not None and self.x and not block and len(ranges) == len(self.picked)
        if are_all_cells and (typed or not any(_holds_exactly(table, areas) for table in tables)):
            return self.of_ranges(Range(tuple(areas[len(ranges[0].areas) :])), ranges[0])
        table = likeliest(tables, self.is_series, hidden)
        return self.of_table(table._replace(area=_in_rows_of(areas, table.area)))

    def of_ranges(self, x: Range, y: Range) -> Selection:
        """Take the cells as a formula would, but for numbered categories."""
        layout = lay_out(x, y, Options(header=self.options.header))
        picker = Picker(self.book, y.areas[0], [], [column.name for column in layout.x])
        options, questions = picker.resolved(self.options), picker.questions(self.questions)
        given = Given([*layout.x, *layout.y], options, layout.y, layout.x, [])
        predictors = [column for column in layout.x if column in given.free and column.name != questions.group]
        roles = (self.stacker and self.stacker(given)) or with_numbered_categories(Roles(layout.y, options, predictors))
        return Selection(x, y, roles.options, questions, roles.notes)

    def of_table(self, table: FoundTable) -> Selection:
        as_saved, table, y = table.area, filled_down(table), self.y
        is_grid = self.stacker is groups_to_compare
        columns = columns_in(table.area, self.options, self.typed, is_grid)
        sample_columns = new_cells.sample_columns(columns, self.samples)
        if not self.picked and not self.options.terms:
            y = new_cells.response_name([column for column in columns if column not in sample_columns], self.samples)
        if not sample_columns and (above := new_cells.above_samples(table, columns, self.samples, self.options)):
            table, columns = above, columns_in(above.area, self.options)
        if columns[0].across:
            table = table.noting("The data runs across, with a row for each variable.")

        picker = Picker(self.book, table.area, columns)
        y_columns = [] if y is None else picker.columns(y, "y")
        x_columns = list(dict.fromkeys(column for each in self.x for column in picker.columns(each)))
        options, questions = picker.resolved(self.options), picker.questions(self.questions)
        given = Given(columns, options, y_columns, x_columns, [*picker.taken(options, questions), *sample_columns])
        roles = (self.stacker and self.stacker(given)) or with_numbered_categories(assign_roles(given, self.is_series))
        if questions.predict:
            new_x = new_cells.under_headers(questions.predict, roles.x, roles.y, columns)
            questions = replace(questions, predict=new_x)
        roles, questions = _with_a_curve_for_each(roles, questions)

        notes = [*table.notes, *roles.notes]
        if options.totals is None and options.exclude is None:
            notes += filter(None, [unproven(columns, ~roles.y[0].scan.where(Kind.MISSING))])
        unused = roles.passed_over.items()
        notes += passed_over([f"{c.shown_name if c.is_hidden else quoted(c.name)} ({why})" for c, why in unused])
        return Selection(
            Range(areas_of(roles.x), areas_of(roles.beside)),
            Range(tuple(unfilled(area, as_saved) for area in areas_of(roles.y))),
            replace(roles.options, header=True) if columns[0].across else roles.options,
            questions,
            tuple(notes),
            tuple((column.shown_name, str(why)) for column, why in unused),
        )


def _with_a_curve_for_each(roles: Roles, questions: Questions) -> tuple[Roles, Questions]:
    """A curve can take no category, so the table's only one gives the groups."""
    categories = [column for column, why in roles.passed_over.items() if why is Why.CATEGORY]
    if len(categories) != 1 or questions.group or questions.calibrate or questions.predict:
        return roles, questions
    others = {column: why for column, why in roles.passed_over.items() if why is not Why.CATEGORY}
    note = f"Each level of {quoted(categories[0].name)} gets a curve of its own."
    roles = roles._replace(passed_over=others, notes=(*roles.notes, note))
    return roles, replace(questions, group=Range(areas_of(categories)))


def _best_matches(tables: Sequence[FoundTable], typed: Sequence[str], areas: Sequence[Area]) -> list[FoundTable]:
    """Return the tables that have the most of the headers typed, then of the ranges, then of the letters.

    Those that are no tables by themselves stay too, for a note to name.
    """

    def matches(table: FoundTable) -> tuple[int, ...]:
        left = table.area.left or 1
        return (
            table.is_usable,
            table.count_of(typed),
            sum(overlap(table.area, area) for area in areas),
            sum(left <= number < left + table.area.width for text in typed for number in letters(text)),
        )

    best = max(map(matches, tables), default=None)
    return [table for table in tables if matches(table) == best or (best and best[0] > table.is_usable)]


def _holds_exactly(table: FoundTable, areas: Sequence[Area]) -> bool:
    """Tell whether picked cells are whole columns of the table, which then brings its names and its other columns."""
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
    stop = min(area.rows.stop for area in areas) - table.top
    if (start, stop) == (0, table.height):
        return table
    return replace(crop(table, range(start, stop), range(table.width)), header_rows=0 if start else table.header_rows)


def _hidden_rows(selection: Selection) -> int:
    assert isinstance(selection.y, Range)
    areas = (*selection.x.areas, *selection.y.areas)
    if not any(len(area.hidden_rows) or len(area.hidden_columns) for area in areas):
        return 0
    layout = lay_out(Range(selection.x.areas), selection.y, Options(header=selection.options.header))
    has_y = np.any([~column.scan.where(Kind.MISSING) for column in layout.y], axis=0)
    return int(np.count_nonzero(layout.hidden_rows & has_y))
