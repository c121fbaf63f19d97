"""Each step of an action becomes orders to vba/Steps.cls. Excel's quirks end here."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from uuid import uuid4

from xlreg.actions import steps
from xlreg.actions.conversation import translated
from xlreg.actions.form import Form, Pick
from xlreg.actions.host import cell_of, with_book
from xlreg.actions.sharing import respelled
from xlreg.actions.steps import Book, Columns, Formula, Step, Steps, Surroundings
from xlreg.actions.window import Window, in_a_window
from xlreg.cells.address import Address
from xlreg.cells.area import Cell, Range
from xlreg.cells.references import parse_address
from xlreg.errors import CellError, XlregError
from xlreg.hosts.excel import wire
from xlreg.hosts.excel.modules import TWIN_PREFIX
from xlreg.limits import SHEET_COLUMNS, SHEET_ROWS

# By Excel's numbers for the types of file. A template or a text file would not open again as itself.
SUFFIXES = {50: ".xlsb", 51: ".xlsx", 52: ".xlsm", 56: ".xls", 61: ".xlsx"}
TAKE_SHEETS = (50, 51, 52, 53, 54, 61)  # xlsb, xlsx, xlsm, their templates, and strict xlsx
# Each of these steps is the order of the same name.
AS_THEY_ARE = (
    steps.Tell, steps.About, steps.Open, steps.SaveCopy, steps.Close, steps.DeleteName,
    steps.RenameSheet, steps.MoveSheet, steps.DeleteSheet,
)  # fmt: skip
ITEM_MARK = "\x1f"  # between the items of a list, as COM takes no ragged matrix


class Order(Step[Any]):
    """This is one case of `Performed` in Steps.cls. The reply is whatever COM makes of its result."""

    name: str
    arguments: tuple[Any, ...]


def vba(name: str, *arguments: Any) -> Steps[Any]:
    return (yield from Order(name, arguments))


def external(book: str, cells: Address) -> str:
    """Write an address such as '[Book1]Sheet1'!A1:C26."""
    sheet = cells.sheet or ""
    return str(cells if sheet.startswith("[") else cells.on(f"[{book}]{sheet}"))


def internal(book: str, text: str) -> Address:
    """This undoes `external`. The sheet of another workbook keeps that workbook's name, as it does in a formula."""
    sheet, _, corners = text.rpartition("!")
    sheet = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
    top, left, bottom, right, _ = cast(Address, parse_address(corners))
    return Address(top, left, bottom or SHEET_ROWS, right or SHEET_COLUMNS, sheet.removeprefix(f"[{book}]"))


@contextmanager
def temporary(xlsx: bytes, title: str = "") -> Iterator[str]:
    """Put the workbook in a file. Excel cannot open two of one name, so by default it has a name of its own."""
    with TemporaryDirectory(prefix="xlreg-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"{title or 'xlreg-' + uuid4().hex[:8]}.xlsx")
        path.write_bytes(xlsx)
        yield str(path)


def perform(step: Step[Any]) -> Steps[Any]:
    match step:
        case Order():
            return (yield from step)
        case _ if isinstance(step, AS_THEY_ARE):
            return (yield from vba(type(step).__name__, *vars(step).values()))
        case Form():
            return (yield from translated(in_a_window(step), perform))
        case Window(title, width, height, chosen, controls):
            rows = [[*astuple(control)[:-1], ITEM_MARK.join(control.items)] for control in controls]
            return (yield from vba("Window", title, [width, height], chosen, rows))
        case Pick(book, prompt):
            picked = yield from vba("AskRange", prompt)
            return picked and [internal(book, text) for text in picked]
        case steps.AskFile(proposed_name):
            kind = f"*{Path(proposed_name).suffix}"
            return (yield from vba("AskFile", proposed_name, f"Workbook ({kind}),{kind}")) or None
        case steps.ActiveBook():
            return (yield from _active_book())
        case steps.AddSheets(book, xlsx):
            with temporary(xlsx) as path:
                copying = with_book(steps.Open(path), lambda source: vba("CopySheets", source, book))
                return (yield from translated(copying, perform))
        case steps.NewBook(title, xlsx):
            return (yield from _new_book(xlsx, title))
        case steps.Scratch(xlsx):
            return (yield from _new_book(xlsx))
        case steps.Snapshot(book):
            with temporary(b"") as path:  # the copy keeps the workbook's type and password, whatever it is called
                yield from vba("SaveCopy", book, path)
                return Path(path).read_bytes()
        case steps.Selected(book):
            return (yield from _surroundings(book))
        case steps.Read(book, cells):
            return cast(Range, wire.unpacked((yield from vba("Read", external(book, cells))))).areas[0]
        case steps.Values(book, cells):
            return (yield from _values(book, cells))
        case steps.Write(book, cells, columns):
            return (yield from _write(book, cells, columns))
        case steps.Clear(book, cells):
            return (yield from vba("Clear", external(book, cells)))
        case steps.Enter(book, cells, formula):
            return (yield from _enter(book, cell_of(cells), formula))
        case steps.FilledBy(book, cell):
            return internal(book, (yield from vba("Block", external(book, cell))))
        case steps.Formulas(book):
            return (yield from _formulas(book))
        case steps.Names(book):
            return dict((yield from vba("Names", book)))
    raise NotImplementedError(step)


def twin(formula: str) -> str:
    return respelled(formula, TWIN_PREFIX)


def _active_book() -> Steps[Book]:
    name = yield from vba("ActiveBook")
    if name is None:
        raise XlregError("Open a workbook first. If it is in Protected View, press Enable Editing.")
    file_format, is_locked, sheets, path, hidden, tables = yield from vba("Describe", name)
    why = "" if file_format in TAKE_SHEETS else "its type of file cannot keep such a sheet"
    why = "its structure is protected" if is_locked else why
    return Book(name, sheets, SUFFIXES.get(file_format, ""), path, hidden, why, [internal(name, at) for at in tables])


def _new_book(xlsx: bytes, title: str = "") -> Steps[str]:
    with temporary(xlsx, title) as path:
        return str((yield from vba("New", path)))


def _surroundings(book: str) -> Steps[Surroundings | None]:
    found = yield from vba("Selected")
    if found is None:
        return None
    selection, region, used = found
    return Surroundings([internal(book, text) for text in selection], internal(book, region), internal(book, used))


def _values(book: str, cells: Address) -> Steps[Columns]:
    return wire.columns((yield from vba("Values", external(book, cells))))


def _write(book: str, cells: Address, columns: Columns) -> Steps[None]:
    rows = [[*map(_as_typed, row)] for row in zip(*columns, strict=True)]
    yield from vba("Write", external(book, cells), wire.packed(rows))
    # Under a filter, Excel writes a block to its visible cells only. One cell at a time, it writes anywhere.
    for across, column in enumerate((yield from _values(book, cells))):
        for down, written in enumerate(column):
            if _as_typed(written) != rows[down][across]:
                yield from vba("Write", external(book, cell_of(cells, down, across)), wire.packed(rows[down][across]))


def _as_typed(cell: Cell) -> Cell:
    """Excel reads what is written as if it were typed. After an apostrophe, =1+1 and 007 stay text."""
    return "" if cell in (None, "") else f"'{cell}" if isinstance(cell, str) else cell


def _enter(book: str, cell: Address, formula: str) -> Steps[None]:
    """Enter the formula with the twins of its functions, if this Excel does not know their dotted names."""
    with suppress(XlregError):
        yield from vba("Enter", external(book, cell), formula)
        if (yield from _values(book, cell)) != [[CellError("#NAME?")]]:
            return
    yield from vba("Enter", external(book, cell), twin(formula))


def _formulas(book: str) -> Steps[list[Formula]]:
    """Excel gives a constant as its own formula. Text that starts with = is told from a formula by its value."""
    formulas = []
    for address, texts in (yield from vba("Formulas", book)):
        used = internal(book, address)
        found = [
            (down, across, text)
            for across, column in enumerate(wire.columns(texts))
            for down, text in enumerate(column)
            if isinstance(text, str) and text.startswith("=")
        ]
        values = (yield from _values(book, used)) if found else []
        formulas += [Formula(cell_of(used, r, c), text) for r, c, text in found if values[c][r] != text]
    return formulas
