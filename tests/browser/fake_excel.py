"""As much of Excel's object model as the add-in uses, over an openpyxl workbook.

It follows Microsoft's documentation, and what users report. It cannot show what Excel itself does.
"""

import re
from base64 import b64decode
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.datetime import to_excel

from tests.browser.fake_formulas import Calculation

ROWS = 1_048_576


class OfficeError(Exception):
    def __init__(self, code):
        super().__init__(code)
        self.code = code


class Items(list):
    def get_item(self, key):
        for item in self:
            if item.name.casefold() == key.casefold():
                return item
        raise OfficeError("ItemNotFound")

    def get_count(self):
        return len(self)


class Workbook(Calculation):
    name = "Book1.xlsx"

    def __init__(self, sheets, on_web=False, **sending):
        """`sheets` is an openpyxl workbook."""
        super().__init__(**sending)
        self.on_web, self.faults, self.created = on_web, [], []
        self.is_behind = False  # another workbook is in front, on a Mac
        self.worksheets = Items(Sheet(self, cells) for cells in sheets)
        self.worksheets.get_active_worksheet = lambda: self.selection[0].worksheet
        self.names = _names(sheets)
        self.functions = SimpleNamespace(year=lambda _: SimpleNamespace(value=max(sheets.epoch.year, 1900)))
        self.application, self.protection = self, SimpleNamespace(protected=False)
        self.selection = [self.worksheets[0].get_range("A1")]

    @property
    def tables(self):
        return [table for sheet in self.worksheets for table in sheet.tables]

    def get_active_cell(self):
        return self.selection[0].get_cell(0, 0)

    def get_selected_ranges(self):
        return SimpleNamespace(areas=self.selection)

    def create_workbook(self, xlsx):
        return SimpleNamespace(open=lambda: self.created.append(openpyxl.load_workbook(BytesIO(b64decode(xlsx)))))

    def insert_worksheets_from_base64(self, xlsx, _options):
        self.inserted = b64decode(xlsx)
        charts = [name for name in ZipFile(BytesIO(self.inserted)).namelist() if name.startswith("xl/charts/chart")]
        if charts and self.on_web:
            raise OfficeError("UnsupportedFeature")
        sheets = [Sheet(self, cells) for cells in openpyxl.load_workbook(BytesIO(self.inserted), data_only=True)]
        sheets[0].charts += charts
        self.worksheets += sheets
        if self.on_web:
            raise OfficeError("GeneralException")  # it sometimes does, after it has inserted them
        return [sheet.name for sheet in sheets]


class Sheet:
    def __init__(self, workbook, cells):
        self.workbook, self.cells, self.name, self.own_names = workbook, cells, cells.title, _names(cells)
        self.visibility = "Visible" if cells.sheet_state == "visible" else "Hidden"
        self.stored = {at: cell.value for at, cell in cells._cells.items() if cell.value is not None}
        self.formulas, self.spills, self.charts = {}, {}, Items()
        self.passing_zeros = set()  # on the web, these cells show 0 once, on the way to their result
        self.charts.add = self._add_chart

    @property
    def names(self):
        if self.workbook.is_behind:
            raise OfficeError("InvalidSelection")
        return self.own_names

    @property
    def tables(self):
        return Items(
            SimpleNamespace(
                name=table.name,
                show_headers=True,
                show_totals=bool(table.totalsRowCount),
                get_range=lambda cells=cells: cells,
                get_header_row_range=lambda cells=cells: replace(cells, bottom=cells.top),
            )
            for table in self.cells.tables.values()
            for cells in [self.get_range(table.ref)]
        )

    @property
    def position(self):
        return self.workbook.worksheets.index(self)

    @position.setter
    def position(self, place):
        self.delete()
        self.workbook.worksheets.insert(place, self)

    def _add_chart(self, kind, _source, _by):
        self.charts.append(chart := Drawn(kind=kind))
        chart.series = series = Items([Drawn(name="Series1", delete=lambda: series.pop(0) and None)])
        series.add = lambda name, _=None: series.append(Drawn(name=name)) or series[-1]
        return chart

    def get_range(self, text):
        if part := re.fullmatch(r"(\w+)\[(\w+)\]", text):
            table = self.cells.tables[part[1]]
            whole = self.get_range(table.ref)
            column = whole.left + whole.values[0].index(part[2])
            return Range(self, whole.top + 1, column, whole.bottom - (table.totalsRowCount or 0), column)
        if not re.fullmatch(r"[$A-Z]{1,5}\d+(:[$A-Z]{1,5}\d+)?|[$A-Z]+:[$A-Z]+", text):
            raise OfficeError("InvalidArgument")
        left, top, right, bottom = range_boundaries(text)
        return Range(self, top or 1, left, bottom or ROWS, right)

    def get_range_by_indexes(self, row, column, height, width):
        return Range(self, row + 1, column + 1, row + height, column + width)

    def get_used_range(self, _values_only):
        rows, columns = zip(*self.stored or [(1, 1)], strict=True)
        return Range(self, min(rows), min(columns), max(rows), max(columns))

    def activate(self):
        self.workbook.selection = [self.get_range("A1")]

    def delete(self):
        self.workbook.worksheets.remove(self)


@dataclass
class Range:
    worksheet: Sheet
    top: int
    left: int
    bottom: int
    right: int

    row_index = property(lambda self: self.top - 1)
    column_index = property(lambda self: self.left - 1)
    row_count = property(lambda self: self.bottom - self.top + 1)
    column_count = property(lambda self: self.right - self.left + 1)
    value_types = property(lambda self: self.each(lambda at: _type(self.value(at))))
    number_format = property(lambda self: self.each(lambda at: self.worksheet.cells.cell(*at).number_format))

    @property
    def values(self):
        zeros = self.worksheet.passing_zeros
        shown = self.each(lambda at: 0 if at in zeros else "" if (value := self.value(at)) is None else value)
        zeros -= {at for at in zeros if self.holds(at)}
        return shown

    def value(self, at):
        value = self.worksheet.stored.get(at)
        return to_excel(value, self.worksheet.cells.parent.epoch) if isinstance(value, date) else value

    def each(self, read):
        columns = range(self.left, self.right + 1)
        return [[read((row, column)) for column in columns] for row in range(self.top, self.bottom + 1)]

    def holds(self, at):
        return self.top <= at[0] <= self.bottom and self.left <= at[1] <= self.right

    @property
    def address(self):
        top, bottom = ("", "") if self.row_count == ROWS else (self.top, self.bottom)
        first, last = f"{get_column_letter(self.left)}{top}", f"{get_column_letter(self.right)}{bottom}"
        name = self.worksheet.name
        sheet = name if name.isalnum() else "'" + name.replace("'", "''") + "'"
        return f"{sheet}!{first}" if top and first == last else f"{sheet}!{first}:{last}"

    @property
    def formulas(self):
        return self.each(lambda at: self.worksheet.formulas.get(at, self.value(at) or ""))

    @formulas.setter
    def formulas(self, rows):
        self.clear()
        sheet = self.worksheet
        earlier = dict(sheet.formulas)
        for down, row in enumerate(rows):
            for across, typed in enumerate(row):
                if isinstance(typed, str):
                    sheet.workbook.enter(self.get_cell(down, across), typed)
                else:
                    sheet.stored[self.top + down, self.left + across] = typed
        for at, formula in earlier.items() if not isinstance(rows[0][0], str) else ():
            sheet.workbook.enter(Range(sheet, *at, *at), formula)  # any new number recalculates the sheet

    @property
    def column_hidden(self):
        letter, columns = get_column_letter(self.left), self.worksheet.cells.column_dimensions
        return letter in columns and columns[letter].hidden

    @property
    def row_hidden(self):
        rows = self.worksheet.cells.row_dimensions
        hidden = sum(rows[row].hidden for row in rows if self.top <= row <= self.bottom)
        return None if 0 < hidden < self.row_count else bool(hidden)

    def get_row_properties(self, _wanted=None):
        rows = self.worksheet.cells.row_dimensions
        return [{"rowHidden": row in rows and rows[row].hidden} for row in range(self.top, self.bottom + 1)]

    def get_cell(self, down, across):
        return self.worksheet.get_range_by_indexes(self.row_index + down, self.column_index + across, 1, 1)

    def get_last_cell(self):
        return replace(self, top=self.bottom, left=self.right)

    def get_surrounding_region(self):
        """Only for a block of cells that starts at A1."""
        stored, bottom, right = self.worksheet.stored, 1, 1
        while (1, right + 1) in stored:
            right += 1
        while any((bottom + 1, column + 1) in stored for column in range(right)):
            bottom += 1
        return Range(self.worksheet, 1, 1, bottom, right)

    def get_tables(self, _fully_contained):
        return [table for table in self.worksheet.tables if table.get_range().holds((self.top, self.left))]

    def get_spill_parent_or_null_object(self):
        spills = self.worksheet.spills.values()
        return next((spill.get_cell(0, 0) for spill in spills if spill.holds((self.top, self.left))), None)

    def get_spilling_to_range_or_null_object(self):
        return self.worksheet.spills.get((self.top, self.left))

    def get_special_cells_or_null_object(self, kind, _values=None):
        assert kind == "Formulas"
        areas = [Range(self.worksheet, *at, *at) for at in self.worksheet.formulas if self.holds(at)]
        return SimpleNamespace(areas=areas, area_count=len(areas)) if areas else None

    def clear(self, _what=None):
        sheet = self.worksheet
        cleared = [self, *(sheet.spills.pop(at) for at in list(sheet.spills) if self.holds(at))]
        for cells in (sheet.stored, sheet.formulas):
            for at in [at for at in cells if any(area.holds(at) for area in cleared)]:
                del cells[at]


class Drawn(SimpleNamespace):
    """A chart, or a part of one, which remembers what was done to it. tsc checks the names."""

    def __getattr__(self, name):
        if name.startswith("set_"):
            return lambda *cells: setattr(self, name.removeprefix("set_"), cells)
        setattr(self, name, part := Drawn())
        return part

    def get_item_at(self, position):
        return getattr(self, f"item{position}")


def _names(scope):
    return [SimpleNamespace(name=name, formula=f"={defined.value}") for name, defined in scope.defined_names.items()]


def _type(value):
    if isinstance(value, str):
        return "Error" if re.fullmatch(r"#[A-Z/0]+[!?]?", value) else "String"
    return "Empty" if value is None else "Boolean" if isinstance(value, bool) else "Double"
