"""The factors of a planned experiment are read from cells, or from a line of text."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from xlreg import limits
from xlreg.cells.arrays import as_range
from xlreg.cells.contents import cell_text
from xlreg.errors import XlregError, name_key, quoted
from xlreg.options.readers import single

HEADERS = {"", "factor", "factors", "name", "variable", "parameter"}
EXAMPLE = '"Temp: 150 to 200; Catalyst: A or B"'


class Factor(NamedTuple):
    name: str
    low: float | str
    high: float | str

    @property
    def is_number(self) -> bool:
        return not isinstance(self.low, str)

    def setting(self, coded: float) -> float | str:
        """Turn a coded setting, where -1 is low and 1 is high, into the factor's own units."""
        if isinstance(self.low, str) or isinstance(self.high, str) or abs(coded) == 1:
            return self.low if coded < 0 else self.high
        return float(f"{self.low / 2 * (1 - coded) + self.high / 2 * (1 + coded):.14g}")


def read_factors(given: Any) -> tuple[Factor, ...]:
    """Read rows of a name, a low setting and a high one, or text such as `EXAMPLE`."""
    rows = _typed_rows(text) if isinstance(text := single(given), str) else _cell_rows(given)
    if not 2 <= len(rows) <= limits.PLANNED_FACTORS:
        raise XlregError(f"A plan takes 2 to {limits.PLANNED_FACTORS} factors, not {len(rows):,}.")
    factors = tuple(_factor(*row) for row in rows)
    check_names([factor.name for factor in factors])
    return factors


def check_names(names: Sequence[str]) -> None:
    """Each must be able to head a column of the run sheet."""
    taken = {"run", "block", "note"}
    for name in names:
        if name_key(name) in taken:
            raise XlregError(f"The run sheet would have two columns called {quoted(name)}. Choose another name.")
        taken.add(name_key(name))


def _typed_rows(text: str) -> list[Sequence[Any]]:
    rows: list[Sequence[Any]] = []
    for line in filter(str.strip, re.split(r"[;\n]", text)):
        name, _, settings = line.replace("=", ":", ":" not in line).partition(":")
        if len(ends := re.split(r"\s(?:to|or)\s", settings)) != 2:
            raise XlregError(f"{quoted(line.strip())} is not a factor with two settings. Write them as {EXAMPLE}.")
        rows.append((name, *ends))
    return rows


def _cell_rows(given: Any) -> list[Sequence[Any]]:
    columns = [column for area in as_range(given).areas for column in area.columns]
    if len(columns) != 3:
        raise XlregError(f"factors must have three columns, of name, low and high, or be text such as {EXAMPLE}.")
    rows: list[Sequence[Any]] = [row for row in zip_longest(*columns) if any(map(cell_text, row))]
    has_header = rows and name_key(cell_text(rows[0][0])) in HEADERS and _number(rows[0][1]) is None
    return rows[1:] if has_header else rows


def _factor(label: Any, *ends: Any) -> Factor:
    name, (low, high), (least, most) = cell_text(label), map(cell_text, ends), map(_number, ends)
    if not name:
        raise XlregError(f"The factor from {quoted(low)} to {quoted(high)} needs a name.")
    if not (low and high) or name_key(low) == name_key(high) or (least is not None and least == most):
        raise XlregError(f"{quoted(name)} needs two different settings, a low one and a high one.")
    if least is not None and most is not None:
        return Factor(name, min(least, most), max(least, most))
    if all(re.match(r"[-+]?[.,]?\d", end) for end in (low, high)) and (least, most) != (None, None):
        raise XlregError(
            f"Of {quoted(low)} and {quoted(high)}, only one is a number. Write decimals with a point, and put any "
            f"unit in the name, as in {quoted(name + ' (kg)')}."
        )
    return Factor(name, low, high)


def _number(cell: Any) -> float | None:
    is_number = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", cell_text(cell))
    return float(cell) if is_number else None
