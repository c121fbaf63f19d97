"""A workbook knows things that calamine does not show, and its size tells what memory calamine would take."""

from collections.abc import Iterator

from xlreg import limits
from xlreg.cells.address import Address
from xlreg.cells.references import ExcelTable
from xlreg.errors import XlregError

HARMLESS_CELLS = 4 * limits.SHEET_ROWS  # 134 MB
CELLS_PER_FILLED = 20  # an emptier rectangle than this is a stray cell's doing
REPEATED_LETTERS = 200_000_000  # calamine and Python each copy a text for every cell that shows it


class SheetFacts:
    """Rows and columns are the worksheet's, counted from 1."""

    def __init__(self) -> None:
        self.hidden_rows: list[int] = []
        self.hidden_columns: set[int] = set()
        self.number_formats: dict[int, str] = {}
        self.merged: list[Address] = []
        self.uncalculated: list[Address] = []

    def hide_columns(self, first: int, last: int) -> None:
        self.hidden_columns.update(range(first, min(last, limits.SHEET_COLUMNS) + 1))


class BookFacts:
    date1904 = False
    names: dict[tuple[str | None, str], str] | None = None  # by sheet and name; None where they are not read

    def tables(self) -> Iterator[ExcelTable]:
        return iter(())

    def scan(self, sheet: str, position: int) -> SheetFacts:
        """The position counts every kind of sheet, from 0."""
        raise NotImplementedError


class Extent:
    """An extent is how far the cells reach. calamine takes 32 bytes for each cell of that rectangle, filled or not."""

    def __init__(self, sheet: str | None, most_cells: int) -> None:
        self.sheet, self.most_cells, self.top = sheet, most_cells, 0
        self.lowest = self.widest = (0, 0)  # a cell's row and column

    def add(self, row: int, column: int) -> None:
        self.top = self.top or row
        self.lowest = max(self.lowest, (row, column))
        if column > self.widest[1]:
            self.widest = row, column

    def check(self, filled: int) -> None:
        cells = (self.lowest[0] - self.top + 1) * self.widest[1]
        if cells <= min(self.most_cells, max(HARMLESS_CELLS, CELLS_PER_FILLED * filled)):
            return
        corners = " and ".join(str(Address(*cell, *cell, self.sheet)) for cell in sorted({self.lowest, self.widest}))
        if cells > CELLS_PER_FILLED * filled:
            raise XlregError(
                f"The sheet reaches {corners}, and nearly all of its {cells:,} cells are empty. "
                "Delete the stray cell with its row, and save."
            )
        raise XlregError(
            f"The sheet reaches {corners}: {cells:,} cells, and the limit is {self.most_cells:,}. "
            "Copy the columns you need into a workbook of their own."
        )


def check_repeated_text(letters: int) -> None:
    """A file stores a text once, however many cells show it, so a small file can hold a great deal."""
    if letters > REPEATED_LETTERS:
        raise XlregError(
            f"The cells hold {letters:,} characters of text; the limit for this kind of file is {REPEATED_LETTERS:,}. "
            "Save it as xlsx, or delete the columns of long text."
        )
