"""Dates and times, whether objects or text, become Excel's serial days."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise
from math import isnan, nan

from xlreg.cells.vocabulary import MONTHS

DAY = timedelta(days=1)
EPOCH = datetime(1899, 12, 30)  # day 0, as Excel counts from March 1900 on
DAYS_TO_1904 = 1462
ORDERS = ("dmy", "mdy")

_FILLER = r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b[., ]*|(?<=\d)(st|nd|rd|th)\b| (of|de)\b"
_CLOCK = r"(?:^|(?<=[ ,])|(?<=\dt))(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc)?$"
_D, _M, _Y, _YEAR, _NAME = r"(?P<d>\d\d?)", r"(?P<m>\d\d?)", r"(?P<y>\d\d|\d{4})", r"(?P<y>\d{4})", r"(?P<m>[^\W\d]+)"
_RECENT = r"(?P<y>19\d\d|20\d\d|1111)"  # 1001-02 is a code. 1111 is how a scan shows every year.
_EITHER_ORDER = rf"{_D}(?P<gap>[-/]|\. ?){_M}(?P=gap){_Y}"
_SHORT = r"(\d{4}|\d\d?[-/.]\d\d?|[^\W\d]+\.?)[-/.]\d\d"
_ONE_ORDER = (
    rf"{_YEAR}[-/.年] ?{_M}[-/.月] ?{_D}[.日]?",
    rf"{_D}[-/. ]*{_NAME}[-/., ]*{_Y}",
    rf"{_NAME}[-/. ]+{_D}[-/, ]+{_Y}",
    rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_D}",
    rf"{_RECENT}[-/](?P<m>\d\d)",
    rf"{_M}/{_RECENT}",
    rf"{_NAME}[-., ]+{_RECENT}",
    rf"(?!set|out|gen){_NAME}\.?-(?P<y>\d\d)",  # Excel's own mmm-yy; but Set-01 is more often a label
)


def serial(moment: date | time | timedelta) -> float:
    """Return days from the epoch for a date; days, or a fraction of one, for a time."""
    if isinstance(moment, timedelta):
        return moment / DAY
    if isinstance(moment, time):
        return serial(datetime.combine(EPOCH, moment, tzinfo=None))
    if not isinstance(moment, datetime):
        return moment.toordinal() - EPOCH.toordinal()
    return (moment - (EPOCH if moment.utcoffset() is None else EPOCH.replace(tzinfo=UTC))) / DAY


def date_text(days: float, date1904: bool = False) -> str:
    """Write serial days as 2024-03-02, with the time if there is one."""
    try:
        moment = EPOCH + timedelta(seconds=round((days + DAYS_TO_1904 if date1904 else days) * 86400))
    except OverflowError:
        return f"{days:.15g}"
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def time_value(text: str) -> float:
    """Read text such as 13:30 or 1:30:05 PM as days, or as NaN if it is no time."""
    clock = re.match(_CLOCK, _tidy(text))
    return _clock_value(clock) if clock else nan


def date_values(text: str) -> tuple[float, float]:
    """Return the serial day under each of ORDERS; NaN where the text is then no date."""
    if text[4:5] == "-" == text[7:8]:
        with suppress(ValueError):  # it is not strictly ISO 8601, but it may be a date still
            return (days := serial(datetime.fromisoformat(text.strip()))), days
    text, fraction = _tidy(text), 0.0
    if clock := re.search(_CLOCK, text):
        text, fraction = text[: clock.start()].removesuffix("t"), _clock_value(clock)
    day_first, month_first = _whole_days(text)
    return day_first + fraction, month_first + fraction


def is_date(text: str) -> bool:
    return not all(map(isnan, date_values(text)))


def doubtful_years(texts: Sequence[str]) -> str | None:
    """Return what else these different dates may be, if it is the supposed year that steps from each to the next."""
    if len(texts) < 3 or not re.fullmatch(_SHORT, texts[0].strip()):
        return None
    parts = [re.split("[-/.]+", text.strip()) for text in texts]
    if all(len(part) == 2 and part[0].isdecimal() and f"{int(part[0]) + 1}"[2:] == part[1] for part in parts):
        return "a span of two years"
    steps = sum(one[:-1] == other[:-1] for one, other in pairwise(parts))
    if 2 * steps < len(texts) or not all(part[-1].isdecimal() and 0 < int(part[-1]) <= 31 for part in parts):
        return None
    if all(re.fullmatch(r"[12]\d\W(0\d|1[0-2])\W\d\d", text.strip()) for text in texts):
        return "the year, the month and then the day"
    return "a month and a day" if parts[0][0].isalpha() else None


def swapped(days: float) -> float:
    """Return the date with its day and month exchanged; NaN if there is none."""
    try:
        moment = EPOCH + days * DAY
        return serial(moment.replace(day=moment.month, month=moment.day))
    except (ValueError, OverflowError):
        return nan


@lru_cache(maxsize=64)  # readings through the day share it
def _whole_days(text: str) -> tuple[float, float]:
    text = re.sub(_FILLER, "", text).rstrip(", ")
    if found := re.fullmatch(_EITHER_ORDER, text):
        year, first, second = found.group("y", "d", "m")
        return day_of(year, second, first), day_of(year, first, second)
    for pattern in _ONE_ORDER:
        if found := re.fullmatch(pattern, text):
            return (days := day_of(found["y"], found["m"], found.groupdict().get("d", "1"))), days
    return nan, nan


def _tidy(text: str) -> str:
    return " ".join(text.lower().split())


def _clock_value(clock: re.Match[str]) -> float:
    hours, minutes, seconds, half = clock.groups("")
    hour = int(hours) % 12 + (12 if half == "p" else 0) if half else int(hours)
    return (hour * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".") or 0)) / 86400


def day_of(year: str, month: str, day: str) -> float:
    century = 0 if len(year) == 4 else 2000 if int(year) < 30 else 1900  # as Excel reads two digits
    try:
        return serial(date(century + int(year), MONTHS.get(month) or int(month), int(day)))
    except ValueError:
        return nan
