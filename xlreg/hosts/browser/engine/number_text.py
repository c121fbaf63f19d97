"""A value is written as a cell would show it, in the number formats that xlreg's reports use."""

import re
from datetime import datetime, timedelta

from xlreg.actions.areas import LAST_DATE
from xlreg.results.formats import is_percentage, signs_of
from xlreg.results.table import Value

MINUS = "−"
DATE_PARTS = {
    "yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", ":mm": ":%M", "mm": "%m",
    "dddd": "%A", "ddd": "%a", "dd": "%d", "d": "%d", "hh": "%H", "ss": "%S",
}  # fmt: skip
_DATE_PART = re.compile("|".join(DATE_PARTS))
_LITERAL = r'"[^"]*"|\\.'


def number_text(value: Value, number_format: str | None, date1904: bool = False) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return str(value)
    number_format = number_format or "General"
    if _DATE_PART.search(re.sub(_LITERAL, "", number_format)):
        return _date_text(value, number_format, date1904)
    if floor := re.fullmatch(r'\[<([\d.]+)\]"([^"]*)";(.*)', number_format):
        return floor[2] if value < float(floor[1]) else number_text(value, floor[3])
    positive, *others = re.findall(r'(?:"[^"]*"|[^;])+', number_format)
    if value == 0 and len(others) == 2:  # the third part of a format is for zero
        return "0"
    digits = re.search(r"(#,##)?0(?:\.(0+))?(E\+)?", re.sub(r'"[^"]*"', "", positive))
    spec = f"{',' if digits[1] else ''}.{len(digits[2] or '')}{'E' if digits[3] else 'f'}" if digits else ".10g"
    (before, after), scale = signs_of(positive), 100 if is_percentage(positive) else 1
    text = format(abs(value) * scale, spec)
    sign = MINUS if value < 0 and text.strip("0.,") else ""
    return sign + before + text + after


def _date_text(serial: float, number_format: str, date1904: bool) -> str:
    if not 0 <= serial <= LAST_DATE:
        return f"{serial:.10g}"
    epoch = datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)
    moment = epoch + timedelta(seconds=round(serial * 86_400))
    pieces = re.split(f"({_LITERAL})", number_format)
    return "".join(
        piece.strip('"\\') if place % 2 else _DATE_PART.sub(lambda part: moment.strftime(DATE_PARTS[part[0]]), piece)
        for place, piece in enumerate(pieces)
    )
