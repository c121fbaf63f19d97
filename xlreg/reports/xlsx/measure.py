"""Excel fits no row to a merged cell, so the room that text takes is measured here and written into the file."""

from functools import cache, lru_cache
from unicodedata import east_asian_width

from xlreg.reports.xlsx.styles import Style

TALLEST_ROW = 409  # points; Excel's limit
POINTS_PER_CHARACTER = 5.25  # the unit of a column's width, in Calibri 11
MARGIN = 1.04  # Excel draws text a little wider on screen than on paper


@cache
def _ems(letter: str) -> float:
    """Return roughly a letter's width in Calibri."""
    for letters, width in (" ijlI.,:;'", 0.24), ("frtJ()[]-!", 0.33), ("cszx", 0.42), ("mwMW%@…", 0.82):
        if letter in letters:
            return width
    if east_asian_width(letter) in "WF":
        return 1.05
    return 0.61 if letter.isupper() else 0.51


@lru_cache(maxsize=1024)
def text_width(text: str, style: Style) -> float:
    """Return the width of a column that holds the text on one line."""
    return _letters(text, style) + _padding(style)


@lru_cache(maxsize=2048)
def text_height(text: str, style: Style, width: float) -> float:
    """Return the height of a row that shows all the text, in points."""
    room = width - _padding(style)
    lines = sum(_lines(part, style, room) for part in text.split("\n")) if style.wrap else 1
    return min(TALLEST_ROW, 0.75 * round((lines * style.size * 1.3 + 3) / 0.75))  # whole pixels


def _letters(text: str, style: Style) -> float:
    return sum(map(_ems, text)) * style.size * MARGIN * (1.04 if style.bold else 1) / POINTS_PER_CHARACTER


def _padding(style: Style) -> float:
    return 0.8 + 1.4 * style.indent


def _lines(text: str, style: Style, room: float) -> int:
    if _letters(text, style) <= room:
        return 1
    lines, used, space = 1, 0.0, _letters(" ", style)
    for word in text.split(" "):
        length = _letters(word, style)
        if used and used + length > room:
            lines, used = lines + 1, 0
        broken, rest = divmod(length, room)
        lines, used = lines + int(broken), used + rest + space
    return lines
