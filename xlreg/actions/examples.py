"""The example workbooks are listed by their titles, and each opens with its formulas live."""

import re
from pathlib import Path

from xlreg.actions.host import Host, cells_for
from xlreg.actions.steps import Clear, Enter, NewBook, Steps
from xlreg.cells.address import Address
from xlreg.errors import XlregError
from xlreg.files.book import Book, open_book
from xlreg.files.evaluate import evaluate
from xlreg.files.ooxml.parts import ZippedParts

_CALL_AS_X = re.compile(r"=REG\.\w+\((REG\.\w+\([^()]*\))")


def examples() -> dict[str, str]:
    """Return the title of each, by its name, in the order of a menu."""
    paths = _folder().glob("[!~.]*.xlsx")  # ~ and . mark an editor's lock files
    titles = {path.stem: _title(path) for path in paths if not path.stem.endswith("-report")}  # a report on an example
    return dict(sorted(titles.items(), key=lambda pair: pair[1].casefold()))


def example_path(name: str) -> Path:
    return _folder() / f"{name}.xlsx"


def open_example(host: Host, name: str) -> Steps[None]:
    """A template shows each formula as text, above the values that it gives."""
    path = example_path(name)
    template = open_book(path)
    book = yield from NewBook(name, path.read_bytes())
    for sheet in template.sheet_names:
        area, inner_cells = template.sheet(sheet), dict[str, Address]()
        free = (area.left or 1) + area.width + 1
        for column, cells in enumerate(area.columns, area.left or 1):
            for row, text in enumerate(cells, area.top):
                if isinstance(text, str) and text.startswith("=REG."):
                    below = Address(row + 1, column, row + 1, column, sheet)
                    yield from Clear(book, _filled(template, text, below, None))
                    filled = _filled(template, text, below, host.longest_text)
                    # Where x must be cells, the table that a call makes for it goes to the right of everything else.
                    if not host.takes_arrays and (inner := _CALL_AS_X.match(text)):
                        if (call := inner[1]) not in inner_cells:
                            inner_cells[call] = _filled(template, f"={call}", Address(1, free, 1, free, sheet), None)
                            free = inner_cells[call].right + 2
                            yield from Enter(book, inner_cells[call], f"={call}")
                        text = text.replace(call, str(inner_cells[call].on(None)))
                    yield from Enter(book, filled, text)


def _filled(template: Book, formula: str, first: Address, longest_text: int | None) -> Address:
    try:
        return cells_for(evaluate(template, formula, first.sheet, longest_text=longest_text), first)
    except XlregError:  # the blank template has no data yet, so it shows an error and its cause
        return first._replace(right=first.left + 1)


def _folder() -> Path:
    """The folder is inside the package when that came from a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "workbook_templates").is_dir() else package.parent) / "workbook_templates"


def _title(path: Path) -> str:
    parts = ZippedParts(path.read_bytes())
    titles = (parts.xml(part).findtext("{*}title") for part in parts.related("", "core-properties"))
    return next(titles, None) or path.stem.replace("_", " ").capitalize()
