"""A number's format is chosen to suit its size. The number itself is stored in full."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from xlreg.wording import number

P_VALUE = '[<0.0001]"< 0.0001";0.0000'
PERCENT = '0.0"%"'  # for a number that is in percent already
SCIENTIFIC = "0.000E+00"
DATE, DATE_AND_TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm"
DIGITS = 9  # with a sign and separators, at most 12 characters: what a column of width 12 can show


def number_format(value: float, significant: int = 5) -> str:
    return shared_format([value], significant) or SCIENTIFIC


def shared_format(values: Iterable[float], significant: int = 5) -> str | None:
    """Choose one format that lines up the numbers' decimal points, unless their sizes are too far apart for that."""
    sizes = [abs(value) for value in values if value and math.isfinite(value)]
    if all(size == int(size) for size in sizes):
        return _fixed(max(sizes, default=0), 0)
    if max(sizes) < 1e-3:
        return SCIENTIFIC
    decimals = max(_decimals(max(sizes), significant), _decimals(min(sizes), significant - 1))
    return _fixed(max(sizes), decimals) if min(sizes) >= 1e-4 else None


def column_format(values: NDArray[np.float64], significant: int = 3) -> str:
    """Choose one format for a long column, with digits enough to show how its values differ."""
    finite = values[np.isfinite(values)]
    if not len(finite) or finite.min() == finite.max():
        return number_format(finite[0] if len(finite) else 0)
    largest, typical = np.abs(finite).max(), np.abs(finite - finite[0]).mean()
    decimals = 0 if (finite == finite.round()).all() else _decimals(typical, significant)
    decimals = min(decimals, _decimals(max(largest, 1), DIGITS))
    return (_fixed(largest, decimals) if largest >= 1e-3 else None) or SCIENTIFIC


def ratio_format(values: Iterable[float], decimals: int) -> str | None:
    """This is for numbers with no units, such as t, which are read to the same decimals whatever their size."""
    return _fixed(max((abs(value) for value in values if math.isfinite(value)), default=0), decimals)


@lru_cache(maxsize=256)
def signs_of(cell_format: str | None) -> tuple[str, str]:
    """Return what a cell's format shows before and after a positive number, such as a currency or a percent sign."""
    positive = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', (cell_format or "").partition(";")[0])
    pieces = re.findall(r'"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]|([0#?][0#?,.]*(?:E[+-]0+)?)|(.)', positive)
    digits = [place for place, piece in enumerate(pieces) if piece[2]]
    if not digits:
        return "", ""
    before, after = ("".join(map("".join, side)) for side in (pieces[: digits[0]], pieces[digits[-1] + 1 :]))
    return before.lstrip(), after.rstrip()


@lru_cache(maxsize=256)
def is_percentage(cell_format: str | None) -> bool:
    """Return whether it shows a hundred times the number. A percent sign in quotes does not."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", cell_format or "")


@lru_cache(maxsize=256)
def in_cell_format(plain: str, cell_format: str | None) -> str:
    """Return a plain format, such as 0.000, with the signs of a cell's."""
    if is_percentage(cell_format) and "E" not in plain:
        whole, _, decimals = plain.partition(".")
        return f"{whole}.{decimals[2:]}".removesuffix(".") + "%"
    before, after = (f'"{sign}"' if sign else "" for sign in signs_of(cell_format))
    if any(category(letter) == "Sc" for letter in before + after):  # money has its commas, and never just one decimal
        plain = re.sub(r"^0(?=\.0+$|$)", "#,##0", plain)
        if plain.endswith(".0"):
            plain += "0"
    return plain if ";" in plain or is_percentage(cell_format) else before + plain + after


def amount_text(value: float, cell_format: str | None, digits: int = 3, is_change: bool = False) -> str:
    """Write an amount with the signs of a cell's format: $1,250, 4.5%, or for a change 4.5 percentage points."""
    if is_percentage(cell_format):
        text = number(100 * value, digits)
        if not is_change:
            return f"{text}%"
        return "1 percentage point" if text == "1" else f"{text} percentage points"
    (before, after), text = signs_of(cell_format), number(abs(value), digits)
    if 1000 <= abs(value) < 10 ** (digits - 1):
        text = f"{abs(value):,.{digits}g}"
    elif before and re.fullmatch(r"\d+\.\d", text):  # money has both its decimals
        text = f"{abs(value):.2f}"
    sign = "-" if value < 0 else ""
    return f"{sign}{before}{text}{after}"


def date_format(serials: NDArray[np.float64]) -> str:
    return DATE if (serials == serials.round()).all() else DATE_AND_TIME


def _decimals(size: float, significant: int) -> int:
    return max(0, significant - 1 - math.floor(math.log10(size)))


def _fixed(largest: float, decimals: int) -> str | None:
    if len(f"{largest:.{decimals}f}".replace(".", "")) > DIGITS:
        return None
    return ("#,##0" if largest >= 10_000 else "0") + ("." + "0" * decimals if decimals else "")
