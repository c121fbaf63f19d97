"""The plainest host: cells in a dict, no spills and no unions. Every step and reply crosses as JSON."""

import json
from io import BytesIO
from pathlib import Path

import openpyxl

from tests.actions.user import User
from xlreg.actions import conversation, form, steps
from xlreg.actions.areas import as_rows
from xlreg.actions.conversation import DONE, FAILED, begin, proceed, translated
from xlreg.actions.host import cell_of
from xlreg.cells.address import Address
from xlreg.cells.area import Area
from xlreg.errors import XlregError
from xlreg.files.book import Book
from xlreg.files.evaluate import evaluate
from xlreg.limits import SHEET_ROWS
from xlreg.spelling import in_python


def each_cell(cells):
    return [[cell_of(cells, down, across) for down in range(cells.height)] for across in range(cells.width)]


class Spreadsheet:
    """It has one workbook. Cells that the user picks are the selection."""

    def __init__(self, rows=()):
        self.cells, self.arrays, self.hidden_rows, self.region = {}, {}, [], None
        self.selection, self.told, self.added, self.opened = [Address(1, 1, 1, 1, "Data")], [], [], []
        self.put(Address(1, 1, 1, 1, "Data"), rows)

    def put(self, first, rows):
        for down, row in enumerate(rows):
            self.cells |= {cell_of(first, down, across): cell for across, cell in enumerate(row) if cell is not None}

    def run(self, action, *replies):
        """Gives the failure that is shown, if any."""
        self.user = User(replies)
        key, step = begin(translated(action, conversation.decoded), in_python)
        while not isinstance(step, steps.Done):
            sent = json.loads(json.dumps(conversation.encode(step)))
            kind = (vars(steps) | vars(form))[sent.pop("step")]
            try:
                reply = getattr(self, kind.__name__)(conversation.typed(kind, sent))
            except XlregError as error:
                step = proceed(key, FAILED, str(error))
            else:
                step = proceed(key, DONE, json.loads(json.dumps(conversation.plain(reply)), parse_int=float))
        assert not self.user.replies
        return step.failure or self.user.refusal

    def report(self):
        """The text and numbers of the last sheet that was added."""
        return [cell for row in openpyxl.load_workbook(BytesIO(self.added[-1])).active.values for cell in row]

    def _load(self, xlsx):
        for sheet in openpyxl.load_workbook(BytesIO(xlsx), data_only=True):
            self.put(Address(1, 1, 1, 1, sheet.title), sheet.values)
        self.file = Book(Path("book.xlsx"), xlsx)

    def Form(self, step):
        return self.user.fill(step)

    def Pick(self, step):
        return self.selection

    def Tell(self, step):
        self.told.append(step.text)

    def About(self, step):
        return "A dict"

    def ActiveBook(self, step):
        workbook = openpyxl.Workbook()
        workbook.active.title = "Data"
        for cell, value in self.cells.items():
            if cell.sheet == "Data" and isinstance(value, str | int | float):
                workbook.active.cell(cell.top, cell.left, value)
        workbook.save(content := BytesIO())
        self.file = Book(Path("book.xlsx"), content.getvalue())
        return steps.Book("book.xlsx", [*dict.fromkeys(["Data", *(cell.sheet for cell in self.cells)])])

    def AddSheets(self, step):
        self.added.append(step.xlsx)
        file, _ = self.file, self._load(step.xlsx)
        self.file = file

    def NewBook(self, step):
        self.cells, self.arrays = {}, {}
        self._load(step.xlsx)
        self.opened.append("new")
        return "new"

    Scratch = NewBook

    def Close(self, step):
        self.opened.remove(step.book)

    def Selected(self, step):
        used = self._used(self.selection[0].sheet)
        return steps.Surroundings(self.selection, self.region or used, used)

    def _used(self, sheet):
        cells = [cell for cell in self.cells if cell.sheet == sheet]
        return Address(1, 1, max([1, *(cell.top for cell in cells)]), max([1, *(cell.left for cell in cells)]), sheet)

    def Read(self, step):
        cells = self._used(step.cells.sheet) if step.cells.bottom == SHEET_ROWS else step.cells
        columns = self.Values(steps.Values(step.book, cells))
        return Area(columns, cells.top, cells.left, cells.sheet, hidden_rows=self.hidden_rows)

    def Values(self, step):
        return [[*map(self.cells.get, column)] for column in each_cell(step.cells)]

    def Clear(self, step):
        for cell in sum(each_cell(step.cells), []):  # noqa: RUF017
            self.cells.pop(cell, None)
        self.arrays.pop(step.cells, None)

    def Enter(self, step):
        try:
            rows = as_rows(evaluate(self.file, step.formula, step.cells.sheet))
        except XlregError as error:
            rows = [[error.cell, str(error)]]
        assert (len(rows), len(rows[0])) == (step.cells.height, step.cells.width)
        self.Clear(steps.Clear(step.book, self.FilledBy(steps.FilledBy(step.book, cell_of(step.cells)))))
        assert not any(cell in self.cells for column in each_cell(step.cells) for cell in column)
        self.arrays[step.cells] = step.formula
        self.put(step.cells, rows)

    def FilledBy(self, step):
        return next(
            (cells for cells in self.arrays if any(step.cell in column for column in each_cell(cells))), step.cell
        )

    def Formulas(self, step):
        return [steps.Formula(cell, text) for cells, text in self.arrays.items() for cell in each_cell(cells)[0]]
