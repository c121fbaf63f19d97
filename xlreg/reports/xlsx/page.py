"""A page is a sheet that is written from the top down. Its rows fit their text, and it breaks between its parts."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from xlreg.cells.address import Address, column_letters
from xlreg.reports.xlsx.measure import POINTS_PER_CHARACTER, text_height
from xlreg.reports.xlsx.rows import Content, Contents, LongColumns
from xlreg.reports.xlsx.styles import HEADER, HEADING, LINK, NOTE, PLAIN, TEXT, Style
from xlreg.reports.xlsx.workbook import Settings, Workbook
from xlreg.results.plot_colours import GREY
from xlreg.results.what_if import Strip

ROW_HEIGHT = 15.75
NUMBER_WIDTH = 12  # also that of the columns to the right of the page
SETTINGS = Settings(grid_lines=False, row_height=ROW_HEIGHT, column_width=NUMBER_WIDTH, paper="landscape")
_WORKING_CELL = TEXT.but(size=8, colour=GREY, down="top")
_WORKING_NAME = HEADER.but(size=8, down="top")
USUAL_PAGES, MOST_PAGES, MOST_PRINTED_ROWS = 2, 3, 400
PAPER_SHAPES = {"landscape": 0.7, "portrait": 1.4}  # height over width inside the margins, for both A4 and Letter


class Piece(NamedTuple):
    content: Content
    style: Style
    span: int = 1


class Page:
    def __init__(self, workbook: Workbook, name: str, widths: Sequence[float]) -> None:
        self.sheet = workbook.add_sheet(name)
        self.sheet.settings, self.sheet.widths = SETTINGS, widths
        self.name, self.widths, self.heights = self.sheet.name, widths, self.sheet.heights
        self.row = 1  # the next to be written
        self.headings: dict[str, int] = {}
        self._part_tops = [1]

    def line(self, pieces: Iterable[tuple[Content, Style, int]], left: int = 1, least: float = ROW_HEIGHT) -> None:
        """Write one row."""
        for content, style, span in pieces:
            self.sheet.put(self.row, left, content, style, span)
            if isinstance(content, str) or style.size > PLAIN.size:
                height = text_height(str(content), style, sum(self.widths[left - 1 : left - 1 + span]) or NUMBER_WIDTH)
                least = height if height > least else least
            left += span
        self.space(least)

    def space(self, height: float) -> None:
        if height != ROW_HEIGHT:
            self.heights[self.row] = height
        self.row += 1

    def height_from(self, top: int) -> float:
        """Add up the heights of the rows from that one on, in points."""
        return sum(self.heights.get(row, ROW_HEIGHT) for row in range(top, self.row))

    def text(self, text: str, style: Style = TEXT) -> None:
        """Write a paragraph across the page."""
        self.line([Piece(text, style, len(self.widths))])

    def notes(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.text(note, NOTE)

    def heading(self, title: str) -> None:
        """Start a section, with a link back to the top."""
        self.start_part()
        self.headings[title] = self.row
        back = LINK.but(line=HEADING.line, across="right", down="bottom", size=9, underlined=False)
        self.line([Piece(title, HEADING, len(self.widths) - 1), Piece("↑ Top", back)], least=33)
        self.sheet.link(self.row - 1, len(self.widths), self.name)

    def start_part(self) -> None:
        """What is written from here to the next part is printed on one page, if one can hold it."""
        self._part_tops.append(self.row)

    def keep_on_page_one(self) -> None:
        """The paper is turned upright if what has been written, such as all of a plate's samples, needs that."""
        if self._page_tops():
            self.sheet.settings = SETTINGS._replace(paper="portrait")

    def end_printing(self, end_of_answer: int) -> None:
        """Two pages are printed, or three if the answer, which ends above that row, needs them."""
        tops = self._page_tops()
        pages = min(max(USUAL_PAGES, 1 + sum(top < end_of_answer for top in tops)), MOST_PAGES)
        bottom = [*tops, *[self.row] * pages][pages - 1] - 1
        self.sheet.print_area = Address(1, 1, bottom, len(self.widths))
        self.sheet.page_tops = tops[: pages - 1]
        if bottom + 1 < end_of_answer:
            self.sheet.footnote = "The answer goes on. To print it all, clear the print area."

    def _page_tops(self) -> list[int]:
        """Return the first rows of the pages after page one, as far as any could be printed."""
        room = PAPER_SHAPES[self.sheet.settings.paper] * sum(self.widths) * POINTS_PER_CHARACTER
        tops: list[int] = []
        used = 0.0
        for top, end in pairwise([*self._part_tops, self.row]):
            heights = [self.heights.get(row, ROW_HEIGHT) for row in range(top, min(end, top + MOST_PRINTED_ROWS))]
            # A part that no page can hold starts at once, if there is room for its heading and a few rows.
            needed = sum(heights) if sum(heights) <= room else sum(heights[:5])
            for row, height in enumerate(heights, top):
                if used and used + (needed if row == top else height) > room:
                    tops.append(row)
                    used = 0
                used += height
            if len(tops) >= MOST_PAGES:
                break
        return tops


class SheetWorking:
    """The rows at the foot of a report hold the numbers behind its charts and its what-if block.

    They are on the report's own sheet so that they go wherever it is copied. They are not printed, but neither are they
    hidden: what a report holds, its reader can see. When the page's columns are full, a further band begins.
    """

    def __init__(self, page: Page) -> None:
        self._sheet, self._width = page.sheet, len(page.widths)
        self._top = page.row
        self._names: list[list[str]] = []
        self._columns: list[Contents] = []

    def add(self, name: str, contents: Contents) -> Strip:
        if len(self._columns) == self._width:
            self.finish()
        self._names.append([name])
        self._columns.append(contents)
        return Strip(column_letters(len(self._columns)), self._top + 1, len(contents))

    def finish(self) -> None:
        """Write the band that is open. It is never empty, since every report has a chart."""
        names, cells = ([style] * len(self._columns) for style in (_WORKING_NAME, _WORKING_CELL))
        band = LongColumns(self._top + 1, self._columns, cells, blank=True)
        self._sheet.blocks += [LongColumns(self._top, self._names, names), band]
        self._top, self._names, self._columns = band.top + band.height, [], []
