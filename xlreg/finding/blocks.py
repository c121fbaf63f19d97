"""A sheet is parted into its separate blocks of cells."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Area
from xlreg.cells.contents import Kind, cell_kind
from xlreg.cells.scan import Mask, scan
from xlreg.cells.sheet_column import SheetColumn

Kinds: TypeAlias = NDArray[np.uint16]  # of each cell, by column and then by row

DATA = Kind.VALUES | Kind.ERROR  # an error stands where a number was meant
LONGEST_GAP = 100  # empty rows inside one table
SHARED_ROWS = 0.85  # of their span, that columns on either side of a spacer have in common


class Block(NamedTuple):
    columns: range
    rows: range

    def of(self, kinds: Kinds) -> Kinds:
        return kinds[self.columns.start : self.columns.stop, self.rows.start : self.rows.stop]


def cell_kinds(area: Area) -> Kinds:
    kinds = np.full((area.width, area.height), Kind.EMPTY, np.uint16)
    for column_kinds, column in zip(kinds, map(SheetColumn.of, area.columns), strict=True):
        column_kinds[~np.isnan(column.numbers)] = Kind.NUMBER
        if len(column.others) == 1:  # a lone header, for which a scan would be slow
            column_kinds[column.places] = cell_kind(column.others[0])
        elif column.others:
            column_kinds[column.places] = scan(column.others).kinds
    return kinds


def of_kind(kinds: Kinds, wanted: int) -> Mask:
    return (kinds & wanted).astype(bool)


def blocks(kinds: Kinds) -> Iterator[Block]:
    """Cut at empty columns, and at empty rows before a new header, until nothing can be cut."""
    pending = [Block(*map(range, kinds.shape))]
    while pending:
        block = pending.pop()
        cells = block.of(kinds)
        if np.count_nonzero(of_kind(cells, DATA | Kind.MEASURE)) < 2:
            continue
        pieces = [Block(block.columns[run], block.rows) for run in _column_runs(cells)]
        if pieces == [block]:
            pieces = [Block(block.columns, block.rows[run]) for run in _row_runs(cells)]
        if pieces == [block]:
            yield block
        else:
            pending += reversed(pieces)


def _column_runs(kinds: Kinds) -> list[slice]:
    edges = np.flatnonzero(np.diff((kinds != Kind.EMPTY).any(axis=1), prepend=False, append=False)).tolist()
    runs = [slice(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    joined = runs[:1]
    for left, right in pairwise(runs):
        if _belong_together(kinds[left], kinds[right]):
            joined[-1] = slice(joined[-1].start, right.stop)
        else:
            joined.append(right)
    return joined


def _belong_together(*sides: Kinds) -> bool:
    """A side with one column of numbers or none is no table, so it joins a neighbour that spans the same rows."""
    data = [of_kind(side, DATA) for side in sides]
    first = int((data[0].any(axis=0) | data[1].any(axis=0)).argmax())
    spans = [np.flatnonzero((side[:, first:] != Kind.EMPTY).any(axis=0)) for side in sides]
    if not all(map(len, spans)) or all(np.count_nonzero(side.sum(axis=1) > 1) > 1 for side in data):
        return False
    tops, bottoms = sorted(span[0] for span in spans), sorted(span[-1] + 1 for span in spans)
    return bool(bottoms[0] - tops[1] >= SHARED_ROWS * (bottoms[1] - tops[0]))


def _row_runs(kinds: Kinds) -> list[slice]:
    data_rows = np.flatnonzero(of_kind(kinds, DATA).any(axis=0))
    apart = np.flatnonzero(np.diff(data_rows) > 2)
    cuts = [
        cut
        for above, below in zip(data_rows[apart].tolist(), data_rows[apart + 1].tolist(), strict=True)
        if (cut := _cut(kinds, above, below))
    ]
    return [slice(*pair) for pair in pairwise([0, *cuts, kinds.shape[1]])]


def _cut(kinds: Kinds, above: int, below: int) -> int | None:
    """Return the empty row that ends a table, if there is one between these two rows of data."""
    between = kinds[:, above + 1 : below]
    empty = (between == Kind.EMPTY).all(axis=0)
    texts = of_kind(between, Kind.TEXT)
    headers = (texts.sum(axis=0) > 1) & texts[of_kind(kinds[:, below], DATA)].any(axis=0)
    if (headers & np.logical_or.accumulate(empty)).any() or empty.sum() > LONGEST_GAP:
        return above + 1 + int(empty.argmax())
    return None
