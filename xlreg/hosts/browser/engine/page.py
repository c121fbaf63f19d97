"""The web page's requests: open a file, fit what the user has chosen, and hand the workbook back with its report."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from xlreg import limits
from xlreg.actions.form import REPORT_OPTIONS, Field, option_fields
from xlreg.cells.area import Range
from xlreg.errors import XlregError
from xlreg.files.book import Book
from xlreg.files.readers.workbooks import is_workbook
from xlreg.finding.find import find_selection
from xlreg.finding.selection import Selection
from xlreg.hosts.browser.engine.columns import columns_of, columns_to_choose_from
from xlreg.hosts.browser.engine.view import report_view
from xlreg.options import MODEL_OPTIONS, QUESTIONS, Options, read_options
from xlreg.reports.source import Source
from xlreg.spelling import in_a_formula, spelled
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

FILE_FIELDS = [
    Field("range", "The block of cells that holds the table, such as A3:F120.", "File"),
    Field("encoding", "Of a text file whose letters look wrong.", "File", ("utf-8", "cp1252", "cp1251", "shift_jis")),
]
_NUMBERS = re.compile(r"[-+\d.eE,;\s]*\d[-+\d.eE,;\s]*")
# The page has no cells to type new values in, so these questions also take the values themselves.
TYPED_VALUES = {
    "predict": "New x values to predict y at, such as 8, 275; 12, 400 for two points. Or the cells that hold them.",
    "calibrate": "New y values to estimate x from, such as 0.33; 1.29 for two samples. Or the cells that hold them.",
}


def page_fields() -> list[Field]:
    fields = option_fields(REPORT_OPTIONS, {})
    return [*(replace(each, help=TYPED_VALUES.get(each.name, each.help)) for each in fields), *FILE_FIELDS]


@dataclass
class Page:
    name: str = ""
    content: bytes = b""
    book: Book | None = None
    encoding: str | None = None
    selection: Selection | None = None  # of the report on show

    def open(self, name: str, size: float, content: bytes = b"") -> dict[str, Any]:
        """A text file is read only by `fit`, so that the user can still set its encoding."""
        if size > limits.BROWSER_FILE_BYTES:
            most = limits.BROWSER_FILE_BYTES
            raise XlregError(
                f"The file has {size:,.0f} bytes; in a browser the limit is {most:,}. Use the xlreg command."
            )
        self.book = Book(name, content, None, limits.BROWSER_CELLS) if not content or is_workbook(content) else None
        self.name, self.content, self.encoding, self.selection = name, content, None, None
        return {}

    def fit(self, sheet: str, y: list[str], x: list[str] | None, settings: dict[str, str]) -> dict[str, Any]:
        """y and x are addresses; without them, xlreg proposes. After a failure there are still columns to choose."""
        reply: dict[str, Any] = {"notes": [], "model": "", "failure": "", "formula": "", "report": None}
        self.selection = selection = book = None
        try:
            book = self._read(settings.get("encoding"))
            selection = _find(book, sheet or None, y, x, settings)
            study = fit_study(selection)
            report = compose(study, Source(book.name))
            reply["report"] = report_view(report)
            reply |= {"notes": study.notes, "formula": report.formula, "model": study.model.kind}
            self.selection = selection
        except XlregError as error:
            reply["failure"] = str(error)
        if selection:
            columns = columns_of(selection)
        else:
            columns = columns_to_choose_from(book, sheet, y, x, settings.get("range")) if book else []
        return reply | {
            "sheets": book.visible_sheets if book else [],
            "sheet": columns[0]["sheet"] if columns else sheet,
            "columns": columns,
            "several_y": settings.get("replicates") == "TRUE",
        }

    def download(self) -> dict[str, Any]:
        from xlreg.files.attach import attach_report  # the first answer need not wait for the writer

        if not (self.book and self.selection):
            raise XlregError("There is no report to download yet.")
        with spelled(in_a_formula):  # the sheet is read in a spreadsheet, where the page's controls are not
            study = fit_study(self.selection)
            report = compose(study, Source(self.book.name))
        result = attach_report(self.book, study, report)
        return {"name": f"{PurePath(self.book.name).stem}-report{result.suffix}", "file": result.content()}

    def _read(self, encoding: str | None) -> Book:
        if not self.book or encoding != self.encoding:
            self.book, self.encoding = Book(self.name, self.content, encoding, limits.BROWSER_CELLS), encoding
        return self.book


def _find(
    book: Book, sheet: str | None, y: Sequence[str], x: Sequence[str] | None, settings: Mapping[str, str]
) -> Selection:
    options = Options(**read_options(pair for pair in settings.items() if pair[0] in MODEL_OPTIONS))
    questions = {name: _question(name, text) for name, text in settings.items() if name in QUESTIONS}
    if x == [] and not (options.terms or "ahead" in questions):
        raise XlregError("Tick at least one column for x.")
    y_cells, x_cells = (
        Range(tuple(area for text in texts for area in book.range(text, sheet).areas)) for texts in (y, x or ())
    )
    return find_selection(
        book,
        options,
        y=y_cells if y else None,
        x=x_cells if x else (),
        sheet=sheet,
        range=settings.get("range"),
        questions=questions,
    )


def _question(name: str, text: str) -> str | list[list[float]]:
    if name in TYPED_VALUES and _NUMBERS.fullmatch(text):
        with suppress(ValueError):  # such as E5, which is an address
            return [[*map(float, row.replace(",", " ").split())] for row in text.split(";") if row.strip()]
    return text


_page = Page()
REQUESTS: dict[str, Callable[..., dict[str, Any]]] = {"open": _page.open, "fit": _page.fit, "download": _page.download}
