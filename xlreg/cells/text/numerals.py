"""Numbers that were typed as text, such as 1.234,5 or ($3), are read here."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SPACES = " \t\r\n\u00a0\u2007\u2009\u202f\u200b\u200e\u200f\ufeff"
DASHES = "−–"
CURRENCY = r"[A-Z]{0,2}\$|[£€¥₹₩₽₺₪₫₱฿￥]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr|zł|Kč"

_FULL_WIDTH = {chr(ord(sign) + 0xFEE0): sign for sign in "0123456789.,+-"}  # as East Asian keyboards type them
_NARROW = str.maketrans(_FULL_WIDTH | dict.fromkeys(DASHES, "-"))
_TIDY = _NARROW | str.maketrans(dict.fromkeys(SPACES, " ") | {"’": "'"})
_PARTS = r"([^0-9.,]*)([0-9.,' ]*[0-9][.,]?)([eE][+-]?[0-9]+)?([^0-9]*)"
_UNIT = f"{CURRENCY}|%"
WHOLE_CODE = re.compile(r" *(0[0-9]+|[0-9]{16,}) *")  # a number has no first zero, and only 15 digits
_DOTTED = re.compile(r"([1-9][0-9]*)(?:\.|,(?![0-9]{3}))([0-9]+)")  # 1,100 may be thousands
_SIGNS = ("#", "+#", "-#", "(#)")
_DIGITS = {  # by decimal mark: no groups, groups of three, or India's 1,23,456
    ".": r"(\d*|[1-9]\d{0,2}([,' ])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?",
    ",": r"(\d*|[1-9]\d{0,2}([.' ])\d{3}(\2\d{3})*)(,\d*)?",
}
_ACCOUNTING_ZERO = rf" *(?:({CURRENCY}) *-|- *({CURRENCY})) *| +-  +"


class Numeral(NamedTuple):
    marks: str  # the decimal marks under which it can be read
    unit: str = ""  # % or a currency
    ambiguous: bool = False  # its value depends on the mark, as in 1,234
    dash: bool = False  # the accounting format's zero


@lru_cache(maxsize=1024)
def numeral(text: str) -> Numeral | None:
    """Return how the text writes its number, or None if it is no number."""
    text = text.translate(_TIDY)
    if zero := re.fullmatch(_ACCOUNTING_ZERO, text):
        return Numeral(".,", zero[1] or zero[2] or "", dash=True)
    if not (parts := re.fullmatch(_PARTS, text.strip(" "))):
        return None
    before, digits, exponent, after = parts.groups("")
    frame = f"{before}#{after}".replace(" ", "")
    unit = found[0] if (found := re.search(_UNIT, frame)) else ""
    if frame.replace(unit, "", 1) not in _SIGNS or (unit == "%" and (exponent or "%" in before)):
        return None
    marks = "".join(mark for mark, pattern in _DIGITS.items() if re.fullmatch(pattern, digits))
    return Numeral(marks, unit, ambiguous=len(marks) == 2 and bool(set(digits) & set(marks))) if marks else None


def codes_among(texts: Collection[str]) -> set[str]:
    """Return the numerals that would lose their meaning as numbers: 02130, an ID of 16 digits, or 1.10 beside 1.9."""
    dotted = [found for found in map(_DOTTED.fullmatch, texts) if found]
    fewest = {found[1]: len(found[2]) for found in sorted(dotted, key=lambda found: -len(found[2]))}
    padded = {found[0] for found in dotted if found[2][-1] == "0" != found[2][0] and len(found[2]) > fewest[found[1]]}
    return padded | set(filter(WHOLE_CODE.fullmatch, texts))


def numeral_values(texts: Sequence[str], mark: str, units: Iterable[str]) -> NDArray[np.float64]:
    """Read numerals that fit this decimal mark. They are cleaned as one text, which is far quicker than one by one."""
    joined = "\0".join(texts)
    for unit in sorted(filter(None, units), key=len, reverse=True):
        joined = joined.replace(unit, "e-2" if unit == "%" else "")  # an exponent rounds once; a division, twice
    for code, sign in _NARROW.items() if not joined.isascii() else ():
        joined = joined.replace(chr(code), sign)
    noise = b" \t\r\n')" + (b"," if mark == "." else b".")
    plain = joined.encode("ascii", "ignore").translate(bytes.maketrans(b",(", b".-"), noise)
    return np.fromiter(map(float, plain.split(b"\0")), np.float64, len(texts))
