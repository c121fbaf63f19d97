"""New sheets are plain values. They become XML only as they join a file, whose styles they then share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import NamedTuple

from xlreg.cells.address import Address
from xlreg.reports.xlsx.markup import on_sheet
from xlreg.reports.xlsx.rows import Content, LongColumns
from xlreg.reports.xlsx.styles import PLAIN, Style

LONGEST_SHEET_NAME = 31


class Part(NamedTuple):
    """A part is one file of a workbook's zip, before it has a name there."""

    kind: str  # worksheet, drawing, chart or table
    xml: Iterable[bytes]  # a piece at a time, since a sheet may have a million rows
    links: Sequence["Part | str"] = ()  # other parts, and addresses of other files


def link_id(position: int) -> str:
    """Return what a part's XML calls the link at this position, from 0."""
    return f"rId{position + 1}"


class Link(NamedTuple):
    row: int
    column: int
    location: str
    file: str | None


class Highlight(NamedTuple):
    """The cell's text turns bold, in this colour, while the condition is true."""

    cell: str
    condition: str
    colour: str


class Settings(NamedTuple):
    """These say how a sheet is shown and printed."""

    grid_lines: bool = True
    row_height: float | None = None  # without one, rows fit their text
    column_width: float = 9.14  # of the columns that have none of their own; this is Excel's usual one
    frozen_headers: bool = False  # the first row and the first column
    paper: str = ""  # portrait or landscape, to print one page wide with numbered pages


@dataclass
class Sheet:
    name: str
    settings: Settings = Settings()  # noqa: RUF009  # it is frozen
    widths: Sequence[float] = ()  # of the first columns
    hidden_columns: Sequence[int] = ()
    heights: dict[int, float] = field(default_factory=dict)  # of the rows that differ from the rest
    cells: dict[int, dict[int, tuple[Content, Style]]] = field(default_factory=lambda: defaultdict(dict))
    blocks: list[LongColumns] = field(default_factory=list)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # a row, and its first and last column
    links: list[Link] = field(default_factory=list)
    choices: dict[str, str] = field(default_factory=dict)  # for a cell with a drop-down list, the cells that it lists
    highlights: list[Highlight] = field(default_factory=list)
    tables: list[bytes] = field(default_factory=list)  # the XML of each Excel table
    drawing: Part | None = None
    chart_features: Sequence[str | float] = ()  # by which Refresh knows the charts again
    filtered: Address | None = None  # cells whose header has filter buttons
    print_area: Address | None = None
    page_tops: Sequence[int] = ()  # the rows that start a printed page
    footnote: str = ""  # on each printed page

    def put(self, row: int, column: int, content: Content, style: Style = PLAIN, span: int = 1) -> None:
        """Write a cell, merged with those to its right if it spans several."""
        cells = self.cells[row]
        if span > 1:
            self.merged.append((row, column, column + span - 1))
            if style.line or style.fill:
                cells.update(dict.fromkeys(range(column + 1, column + span), (None, style)))
        looks_like_a_formula = isinstance(content, str) and content.startswith(("=", "+", "-", "@"))
        cells[column] = content, style.but(quoted=True) if looks_like_a_formula else style

    def link(self, row: int, column: int, to_sheet: str, to_row: int = 1, file: str | None = None) -> None:
        self.links.append(Link(row, column, on_sheet(to_sheet, f"A{to_row}"), file))


@dataclass
class Workbook:
    date1904: bool = False
    title: str | None = None
    sheets: dict[str, Sheet] = field(default_factory=dict)
    taken: Sequence[str] = ()  # the names of the sheets that these will join

    def add_sheet(self, name: str) -> Sheet:
        """The sheet goes under the nearest name that Excel takes."""
        name = re.sub(r"[\\*?:/\[\]]", "_", name)[:LONGEST_SHEET_NAME]
        taken = {each.casefold() for each in (*self.taken, *self.sheets)}
        numbered = (f"{name[: LONGEST_SHEET_NAME - 3]}{number}" for number in count(1))
        name = next(each for each in chain([name], numbered) if each.casefold() not in taken)
        return self.sheets.setdefault(name, Sheet(name))
