"""Cells that a regression wrote are no data, whether they are xlreg's reports or the Analysis ToolPak's output."""

from xlreg.cells.area import Area
from xlreg.cells.contents import Kind
from xlreg.cells.sheet_column import SheetColumn
from xlreg.cells.vocabulary import TOOLPAK_PROOF, TOOLPAK_TABLES
from xlreg.finding.blocks import Kinds

# The title and the signature stand at the two ends of a report's first row.
SIGNATURE = "xlreg report"
_BY_FIRST_LABEL = {labels[0]: labels for labels in TOOLPAK_TABLES}


def is_report(area: Area) -> bool:
    """Tell whether xlreg wrote this sheet. Only its first row is needed."""
    return area.height > 0 and any(column[0] == SIGNATURE for column in area.columns)


def without_toolpak_output(area: Area, kinds: Kinds) -> Kinds:
    """Return the kinds of the cells, with each table of that output empty. It often shares a sheet with its data."""
    columns = [SheetColumn.of(cells) for cells in area.columns]
    if all(TOOLPAK_PROOF.isdisjoint(column.others) for column in columns):
        return kinds
    cleared = kinds.copy()
    for number, column in enumerate(columns):
        for row, cell in zip(column.places.tolist(), column.others, strict=True):
            labels = _BY_FIRST_LABEL.get(cell, ()) if isinstance(cell, str) else ()
            if labels and tuple(column[row : row + len(labels)]) == labels:
                above, before, width = TOOLPAK_TABLES[labels]
                left = max(number - before, 0)
                bottom = row + 2  # an empty row may follow the title
                while bottom < area.height and kinds[left, bottom] != Kind.EMPTY:
                    bottom += 1
                cleared[left : left + width, max(row - above, 0) : bottom] = Kind.EMPTY
    return cleared
