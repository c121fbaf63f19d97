"""One type stands for a rectangle of cells, and writes its text."""

import re
from typing import NamedTuple


class Address(NamedTuple):
    """An address is a rectangle of cells, counted from 1, both ends included. As text it is 'My data'!A1:C26, or B4."""

    top: int
    left: int
    bottom: int
    right: int
    sheet: str | None = None

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.height * self.width

    def on(self, sheet: str | None) -> "Address":
        return self._replace(sheet=sheet)

    def __str__(self) -> str:
        first, last = f"{column_letters(self.left)}{self.top}", f"{column_letters(self.right)}{self.bottom}"
        return _sheet_prefix(self.sheet) + (first if first == last else f"{first}:{last}")


def column_letters(number: int) -> str:
    """Return A for 1, and AA for 27."""
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def column_number(letters: str) -> int:
    return column_number(letters[:-1]) * 26 + ord(letters[-1]) - ord("A") + 1 if letters else 0


def _sheet_prefix(sheet: str | None) -> str:
    if not sheet:
        return ""
    like_a_cell = re.fullmatch(r"[A-Z]{1,3}\d+|R\d*(C\d*)?|C\d*|TRUE|FALSE", sheet.upper())
    plain = re.fullmatch(r"[^\W\d]\w*", sheet) and not like_a_cell
    return f"{sheet}!" if plain else "'" + sheet.replace("'", "''") + "'!"
