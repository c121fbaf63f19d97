"""A recipe stores a user's choices, so that they can be made again for the data as it is now."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from zlib import crc32

from xlreg.cells.address import Address
from xlreg.cells.area import Range
from xlreg.cells.contents import cell_text
from xlreg.cells.references import parse_address, split_sheet, split_union
from xlreg.cells.sheet_column import crop
from xlreg.errors import XlregError
from xlreg.finding.book import Book
from xlreg.finding.find import Asked
from xlreg.finding.selection import Selection
from xlreg.options import MODEL_OPTIONS, QUESTIONS
from xlreg.reading.dataset import Dataset
from xlreg.results.recipe import Recipe

PLACES = ("y", "x", "range", *(name for name, option in (MODEL_OPTIONS | QUESTIONS).items() if option.takes_cells))


def remembering(selection: Selection, book: Book, asked: Asked) -> Selection:
    """Add the user's choices, unless one is a Python object that no cell can hold."""
    stored = {name: _storable(value) for name, value in {**asked, **(selection.asked or {})}.items()}
    if None in stored.values():
        return selection
    boxes = {name: list(_boxes(stored.get(name), _sheet_of(selection), book)) for name in PLACES}
    growing = [name for name, own in boxes.items() if own and not any(_goes_on(book, box) for box in own)]
    return replace(selection, asked=stored, growing=tuple(growing))


def recipe_of(selection: Selection, datasets: list[Dataset]) -> Recipe | None:
    if selection.asked is None:
        return None
    y, x = headers(datasets)
    excluded = _excluded_checksum(datasets[0], [*y, *x])
    return Recipe(selection.asked, _sheet_of(selection), list(selection.growing), y, x, len(datasets[0].rows), excluded)


def _excluded_checksum(data: Dataset, names: list[str]) -> int:
    """Rows that are left out by their numbers or addresses must still hold the same when the report is made again."""
    if not (data.account and (rows := data.excluded_by_place)):
        return 0
    cells = (column.cells[row] for column in data.account.layout.columns if column.name in names for row in rows)
    # A spreadsheet that saves the file may round a number's last digits. NaN is an empty cell.
    texts = (f"{cell:.12g}" if isinstance(cell, float | int) else cell_text(cell) for cell in cells if cell == cell)
    return crc32("".join(texts).encode(errors="replace"))


def _sheet_of(selection: Selection) -> str:
    cells = selection.y if isinstance(selection.y, Range) else selection.x
    return cells.areas[0].sheet or ""


def headers(datasets: list[Dataset]) -> tuple[list[str], list[str]]:
    """Return the headers of y, and those of x."""
    y = [name for data in datasets if data.y for name in data.replicate_names or [data.y.name]]
    return y, list(datasets[0].x_columns)


def asked_again(book: Book, recipe: Recipe) -> dict[str, Any]:
    """An address that reached the foot of the data takes in the rows that have been added below it."""
    asked = {name: value for name, value in recipe.asked.items() if name in (*PLACES, *MODEL_OPTIONS, *QUESTIONS)}
    if recipe.sheet in book.sheet_names:
        asked["sheet"] = recipe.sheet
    boxes = {name: list(_boxes(asked.get(name), recipe.sheet, book)) for name in recipe.growing}
    everything = [box for own in boxes.values() for box in own]

    def grown(box: Address) -> str:
        level = [other for other in everything if (other.sheet, other.bottom) == (box.sheet, box.bottom)]
        return str(box._replace(bottom=_last_row(book, level)))

    for name, own in boxes.items():
        if own:
            asked[name] = list(map(grown, own)) if name == "x" else ",".join(map(grown, own))
    return asked


def _storable(value: Any) -> Any:
    if isinstance(value, Range):
        if all(area.address for area in value.areas):
            return ",".join(str(area.address) for area in value.areas)
        return _storable(list(zip(*value.headed_columns(), strict=False)))
    if isinstance(value, list | tuple):
        items = ["" if item is None else _storable(item) for item in value]
        return None if None in items else items
    return value if isinstance(value, str | int | float) else None


def _boxes(value: Any, sheet: str, book: Book) -> Iterator[Address]:
    """Return the addresses in a choice, if it holds nothing else. A table or a defined name grows by itself."""
    texts = [value] if isinstance(value, str) else value if isinstance(value, list) else []
    try:
        references = [split_sheet(each) for text in texts if isinstance(text, str) for each in split_union(text)]
    except XlregError:  # a header, or a rule such as 1/x
        return
    boxes = [(own or sheet, parse_address(cells) if ":" in cells else None) for own, cells in references]
    if all(box and box.bottom and box.right and name in book.sheet_names for name, box in boxes):
        yield from (box.on(name) for name, box in boxes if box)


def _goes_on(book: Book, box: Address) -> bool:
    return _last_row(book, [box], most=1) > box.bottom


def _last_row(book: Book, boxes: list[Address], most: int | None = None) -> int:
    """Find the end of the run of rows below these boxes in which any of their columns is filled."""
    area, bottom = book.sheet(boxes[0].sheet or ""), boxes[0].bottom
    first, left = bottom + 1 - area.top, area.left or 1
    rows = range(first, first + most if most else max(area.height, first))
    below = [crop(area, rows, range(box.left - left, box.right + 1 - left)) for box in boxes]
    for row in zip(*(cells for part in below for cells in part.columns), strict=True):
        if not any(cell == cell and cell_text(cell) for cell in row):  # NaN is an empty cell
            break
        bottom += 1
    return bottom
