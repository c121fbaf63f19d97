"""A command of the menu is performed step by step. xlreg/actions/steps.py says what each step must do."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import uno
from com.sun.star.uno import Exception as UnoError

from . import dialogs, documents
from .cells import contents, read
from .engine import EngineError
from .formulas import Formula, all_formulas, enter, formula_at, is_locked, obstacle
from .office import COMMANDS, ENGINE, properties, service
from .workbook import CONTENTS, Box, Workbook, find

Address = Any  # a dict with the sheet's name and the corners, counted from 1
_CORNERS = ("top", "left", "bottom", "right")


def box_of(workbook: Workbook, address: Address) -> Box:
    """Older versions of Calc have fewer columns than Excel."""
    last_row, last_column = workbook.last_cell
    top, left, bottom, right = (address[corner] - 1 for corner in _CORNERS)
    return Box(workbook.sheet_names.index(address["sheet"]), top, left, min(bottom, last_row), min(right, last_column))


def address_of(workbook: Workbook, box: Box) -> Address:
    return {"sheet": workbook.sheet_names[box.sheet], **{corner: getattr(box, corner) + 1 for corner in _CORNERS}}


class Refusal(Exception):
    """A step cannot be performed. The message is for the user."""


class Performer:
    """Each method has the name and the fields of a step."""

    def __init__(self, document: Any) -> None:
        self._active = document
        self._documents: dict[str, Any] = {}
        self._hidden: set[str] = set()
        self._secret: dict[str, Any] = {}  # a copy is locked with its original's password

    def _at(self, book: str, cells: Address) -> tuple[Workbook, Box]:
        workbook = Workbook(self._documents[book])
        return workbook, box_of(workbook, cells)

    def _keep(self, document: Any, is_hidden: bool) -> str:
        name = f"#{document.RuntimeUID}"
        self._documents[name] = document
        self._hidden |= {name} if is_hidden else set()
        return name

    def close_hidden(self) -> None:
        for name in list(self._hidden):
            self.close(name, False)

    # Talking to the user

    def tell(self, text: str) -> None:
        dialogs.tell(self._active, text)

    def window(self, **window: Any) -> Any:
        return dialogs.show(self._active, **window)

    def addresses_in(self, picked: str) -> list[Address]:
        workbook = Workbook(self._active)
        home = Box.of(self._active.getCurrentController().getActiveSheet().getRangeAddress())
        parts = (re.sub(r"!(?=[^']*$)", ".", part) for part in re.findall(r"(?:'[^']*'|[^;,~])+", picked))
        found = (find(workbook, part, home) for part in parts)
        return [address_of(workbook, workbook.trimmed(box)) for box in found if box]

    def ask_file(self, proposed_name: str) -> str | None:
        return dialogs.ask_file(self._active, proposed_name)

    # Workbooks

    def about(self) -> str:
        node = properties(nodepath="/org.openoffice.Setup/Product")
        provider = service("configuration.ConfigurationProvider")
        product = provider.createInstanceWithArguments("com.sun.star.configuration.ConfigurationAccess", node)
        return f"{product.ooName} {product.ooSetupVersionAboutBox}"

    def active_book(self) -> dict[str, Any] | None:
        document = self._active
        if not documents.is_workbook(document):
            return None
        url = document.getURL()
        path = uno.fileUrlToSystemPath(url) if url.startswith("file:") else url
        name = Path(path).name if url.startswith("file:") else document.getTitle()
        self._documents[name] = document
        suffix = documents.SUFFIXES[documents.copy_filter(document)]
        workbook = Workbook(document)
        hidden = [sheet.getName() for sheet in workbook.sheets if not sheet.IsVisible]
        book = {"name": name, "sheets": workbook.sheet_names, "suffix": suffix, "path": path, "hidden": hidden}
        tables = [address_of(workbook, workbook.trimmed(it.box)) for it in workbook.tables.values() if it.has_header]
        return {**book, "takes_no_sheets": documents.why_no_sheets(document), "tables": tables}

    def add_sheets(self, book: str, xlsx: str) -> None:
        documents.add_sheets(self._documents[book], xlsx)

    def rename_sheet(self, book: str, sheet: str, name: str) -> None:
        self._documents[book].getSheets().getByName(sheet).setName(name)

    def move_sheet(self, book: str, sheet: str, before: str) -> None:
        sheets = self._documents[book].getSheets()
        sheets.moveByName(sheet, sheets.getElementNames().index(before))

    def delete_sheet(self, book: str, sheet: str) -> None:
        self._documents[book].getSheets().removeByName(sheet)

    def snapshot(self, book: str) -> bytes:
        """It stays in memory, as the workbook may have a password."""
        stream = service("io.SequenceOutputStream")
        options = properties(FilterName="Calc MS Excel 2007 XML", OutputStream=stream)
        self._documents[book].storeToURL("private:stream", options)
        return bytes(stream.getWrittenBytes().value)

    def new_book(self, title: str, xlsx: str) -> str:
        document = documents.new_from(xlsx)
        document.setTitle(title)
        return self._keep(document, False)

    def scratch(self, xlsx: str) -> str:
        return self._keep(documents.new_from(xlsx, Hidden=True), True)

    def open(self, path: str) -> str:
        return self._keep(documents.load(path, Hidden=True, **self._secret), True)

    def save_copy(self, book: str, path: str) -> None:
        document = self._documents[book]
        self._secret = {
            each.Name: uno.Any("[]com.sun.star.beans.NamedValue", each.Value)
            for each in document.getArgs()
            if each.Name == "EncryptionData"
        }
        options = properties(FilterName=documents.copy_filter(document), **self._secret)
        document.storeToURL(uno.systemPathToFileUrl(path), options)

    def close(self, book: str, save: bool) -> None:
        document = self._documents.pop(book)
        self._hidden.discard(book)
        try:
            if save:
                document.store()
        finally:
            document.close(True)

    # Cells

    def selected(self, book: str) -> dict[str, Any] | None:
        workbook = Workbook(self._documents[book])
        selection = workbook.document.getCurrentSelection()
        if not selection.supportsService("com.sun.star.table.CellProperties"):
            return None
        addresses = selection.RangeAddresses if hasattr(selection, "RangeAddresses") else [selection.RangeAddress]
        sheet = workbook.document.getCurrentController().getActiveSheet()
        parts = [part for part in map(Box.of, addresses) if part.sheet == sheet.getRangeAddress().Sheet]
        first = parts[0].first
        cursor = sheet.createCursorByRange(workbook.cells(first))
        cursor.collapseToCurrentRegion()
        return {
            "selection": [address_of(workbook, workbook.trimmed(part)) for part in parts],
            "region": address_of(workbook, Box.of(cursor.getRangeAddress())),
            "used": address_of(workbook, workbook.used(first.sheet)),
        }

    def read(self, book: str, cells: Address) -> dict[str, Any]:
        workbook, box = self._at(book, cells)
        return read(workbook, box)

    def values(self, book: str, cells: Address) -> dict[str, Any]:
        workbook, box = self._at(book, cells)
        filled = [(it.top - box.top, it.left - box.left, *it.shape) for it in workbook.filled(box)]
        return {**contents(workbook, box, workbook.cells(box)), "filled": filled}

    def write(self, book: str, cells: Address, columns: list[list[Any]]) -> None:
        workbook, box = self._at(book, cells)
        if is_locked(workbook, box):
            raise Refusal(f"{workbook.name(box)} is protected. Unprotect that sheet, and try again.")
        rows, target = list(zip(*columns)), workbook.cells(box)
        target.setDataArray([["" if cell is None or isinstance(cell, dict) else cell for cell in row] for row in rows])
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if isinstance(cell, dict):  # Calc has errors only as the results of formulas
                    error = cell["text"] if cell["text"].startswith("#") else "#VALUE!"
                    target.getCellByPosition(across, down).setFormula(f"={error}")

    def clear(self, book: str, cells: Address) -> None:
        workbook, box = self._at(book, cells)
        workbook.cells(box).clearContents(CONTENTS)

    # Formulas

    def enter(self, book: str, cells: Address, formula: str) -> None:
        workbook, box = self._at(book, cells)
        first = box.first
        old = formula_at(workbook, first)
        why = obstacle(workbook, old.box if old else first, box)
        undo = workbook.document.getUndoManager()
        undo.enterUndoContext("Insert formula")
        try:
            if why or not enter(workbook, old, Formula(box, formula, box != first)):
                raise Refusal(f"The formula needs {workbook.name(box)}, but {why or 'some of it is protected'}.")
        finally:
            undo.leaveUndoContext()

    def filled_by(self, book: str, cell: Address) -> Address:
        workbook, box = self._at(book, cell)
        return address_of(workbook, workbook.array_at(box))

    def formulas(self, book: str) -> list[dict[str, Any]]:
        workbook = Workbook(self._documents[book])
        return [{"cell": address_of(workbook, it.box.first), "text": it.text} for it in all_formulas(workbook)]

    def names(self, book: str) -> dict[str, str]:
        return {name: names.getByName(own).Content for name, (names, own) in self._names(book).items()}

    def delete_name(self, book: str, name: str) -> None:
        names, own = self._names(book)[name]
        names.removeByName(own)

    def _names(self, book: str) -> dict[str, tuple[Any, str]]:
        """Give each with the list that holds it, and its name there."""
        workbook = Workbook(self._documents[book])
        lists = {f"{name}!": sheet.NamedRanges for name, sheet in zip(workbook.sheet_names, workbook.sheets)}
        lists[""] = workbook.document.NamedRanges
        return {scope + name: (names, name) for scope, names in lists.items() for name in names.getElementNames()}


def run(command: str) -> None:
    if command in COMMANDS:
        Run(service("frame.Desktop").getCurrentComponent()).begin(command)


class Run:
    """xlreg's process gives one step at a time, and this has it performed."""

    def __init__(self, document: Any) -> None:
        self._document, self._performer = document, Performer(document)

    def begin(self, command: str) -> None:
        try:
            self._key, step = ENGINE.ask("begin", command)
        except EngineError as error:
            step = {"step": "Done", "failure": str(error)}
        self._go_on(step)

    def _go_on(self, step: dict[str, Any]) -> None:
        """Go on to the end, or until the user is to pick cells."""
        while (kind := step.pop("step")) != "Done":
            if kind == "Pick":
                dialogs.Picking(self._document, step["prompt"], self._picked)
                return
            try:
                outcome = "done", getattr(self._performer, re.sub(r"\B([A-Z])", r"_\1", kind).lower())(**step)
            except (Refusal, EngineError, OSError) as error:
                outcome = "failed", str(error)
            except UnoError as error:
                outcome = "failed", f"LibreOffice declined ({kind}): {error.Message or type(error).__name__}"
            step = self._next(*outcome)
        if step["failure"]:
            dialogs.warn(self._document, step["failure"])

    def _picked(self, text: str) -> None:
        self._go_on(self._next("done", self._performer.addresses_in(text)))

    def _next(self, ending: str, outcome: Any) -> Any:
        try:
            return ENGINE.ask("proceed", self._key, ending, outcome)
        except EngineError as error:
            self._performer.close_hidden()
            return {"step": "Done", "failure": str(error)}
