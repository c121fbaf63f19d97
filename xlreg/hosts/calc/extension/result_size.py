"""Calc does not spill: a result fills the cells that its formula was entered in, whatever its own size."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple, Sequence, Tuple

from . import formula_text

NO_ROOM = "#SPILL!"
NOT_AVAILABLE = 0x7FFF  # Calc's code for #N/A

# These give a cell for each cell of a table, as brackets and arithmetic do. What others give, there is no telling.
CELL_BY_CELL = {"", "IF", "IFERROR", "IFNA", "ROUND", "TEXT", "ABS", "EXP", "LN", "LOG10", "SQRT", "TRANSPOSE"}

Shape = Tuple[int, int]  # the height and the width


class Need(NamedTuple):
    """This is the room that a call's result needs."""

    shape: Shape
    has_failed: bool


class Room(NamedTuple):
    """This is the room that a formula has to show a call's result."""

    shape: Shape
    is_bare: bool  # the formula is that call, and no more
    is_turned: bool

    def right_shape(self, need: Need) -> Shape:
        """A table keeps its cells while it shows an error. A formula that does more may need more than the table."""
        if not self.is_bare and need.has_failed:
            return self.shape
        height, width = need.shape[::-1] if self.is_turned else need.shape
        if self.is_bare and not need.has_failed:
            return height, width
        return max(height, self.shape[0]), max(width, self.shape[1])

    def holds(self, need: Need) -> bool:
        height, width = self.right_shape(need)
        return height <= self.shape[0] and width <= self.shape[1]


def room_of(formula: str, shape: Shape, call: formula_text.Call) -> Room | None:
    """Return None for a call within INDEX, SUM or the like."""
    if not (formula[1 : call.start].strip() or formula[call.end :].strip()):
        return Room(shape, True, False)
    around = formula_text.around(formula, call)
    return Room(shape, False, around.count("TRANSPOSE") % 2 == 1) if set(around) <= CELL_BY_CELL else None


def fitted(rows: Sequence[tuple[Any, ...]], need: Need, rooms: Sequence[Room | None]) -> tuple[Any, ...]:
    """Return what to give a caller that has one of these rooms. No part of a table may pass for the whole."""
    known = [room for room in rooms if room]
    if not known or len(known) < len(rooms):
        return tuple(rows)
    filler: Any = ""
    if not need.has_failed and not any(room.holds(need) for room in known):
        rows, filler = [(f"{NO_ROOM} The result needs {size_text(need.shape)}.",)], error_value(NOT_AVAILABLE)
    elif not all(room.is_bare for room in known):
        return tuple(rows)
    # Else Calc would repeat a single row or column, and fill the rest with #N/A.
    height, width = map(max, zip((len(rows), len(rows[0])), *(room.shape for room in known)))
    if width > len(rows[0]):
        rows = [row + (filler,) * (width - len(row)) for row in rows]
    return (*rows, *[(filler,) * width] * (height - len(rows)))


def size_text(shape: Shape) -> str:
    counts = zip(shape, ("row", "column"))
    return " and ".join(f"1 {noun}" if count == 1 else f"{count:,} {noun}s" for count, noun in counts)


def error_value(code: int) -> float:
    """Among results, Calc takes an error as a NaN that carries its code."""
    return float(struct.unpack("d", struct.pack("Q", 0x7FF8_0000_0000_0000 | code))[0])
