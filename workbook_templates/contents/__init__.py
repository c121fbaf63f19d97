"""What each template holds: a module for each workbook, with its TITLE and its SHEETS."""

from typing import NamedTuple

from xlreg import examples

TABLE_WIDTHS = (28, *[14] * 9)
CHECK_WIDTHS = (14, 13, 52, 44)


class Example(NamedTuple):
    sheet: str
    title: str
    about: str
    rows: examples.Example
    formulas: dict[str, str]  # by their headings
    below: examples.Example | tuple[()] = ()  # more cells, under the table
    widths: tuple[int, ...] = TABLE_WIDTHS
    options: dict[str, str] | None = None  # what Report needs, and the cells cannot tell
    is_plate: bool = False  # its rows are a grid of wells, and no Excel table
