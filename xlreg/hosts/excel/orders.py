"""What vba/Steps.cls can be told to do, and how Excel writes the address of cells in any open workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from uuid import uuid4

from xlreg.actions.steps import Step, Steps
from xlreg.cells.address import Address
from xlreg.cells.references import parse_address
from xlreg.limits import SHEET_COLUMNS, SHEET_ROWS


@dataclass(frozen=True)
class Order(Step[Any]):
    """One case of `Performed` in Steps.cls. The reply is whatever COM makes of its result."""

    name: str
    arguments: tuple[Any, ...]


def vba(name: str, *arguments: Any) -> Steps[Any]:
    return (yield from Order(name, arguments))


def external(book: str, cells: Address) -> str:
    """Write an address such as '[Book1]Sheet1'!A1:C26."""
    sheet = cells.sheet or ""
    return str(cells if sheet.startswith("[") else cells.on(f"[{book}]{sheet}"))


def internal(book: str, text: str) -> Address:
    """The inverse of `external`. The sheet of another workbook keeps that workbook's name, as it does in a formula."""
    sheet, _, corners = text.rpartition("!")
    sheet = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
    top, left, bottom, right, _ = cast(Address, parse_address(corners))
    return Address(top, left, bottom or SHEET_ROWS, right or SHEET_COLUMNS, sheet.removeprefix(f"[{book}]"))


@contextmanager
def temporary(xlsx: bytes, title: str = "") -> Iterator[str]:
    """The workbook as a file. Excel cannot open two of one name, so by default it has a name of its own."""
    with TemporaryDirectory(prefix="xlreg-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"{title or 'xlreg-' + uuid4().hex[:8]}.xlsx")
        path.write_bytes(xlsx)
        yield str(path)
