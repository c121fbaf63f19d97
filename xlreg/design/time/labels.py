"""Labels such as Jan, 2021 Q1 and Week 12 stand for periods."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlreg.cells import vocabulary
from xlreg.cells.text.dates import date_values
from xlreg.design.time.steps import MONDAY
from xlreg.numerics.precise import Array

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
QUARTERS = ("Q1", "Q2", "Q3", "Q4")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
WEEKS = tuple(f"W{week:02}" for week in range(1, 53))
HOURS = tuple(f"{hour:02}:00" for hour in range(24))
SEASON_LEVELS = {"month": MONTHS, "quarter": QUARTERS, "weekday": WEEKDAYS, "week": WEEKS, "hour": HOURS}
SAMPLE = 24  # labels that settle the kind, so that a column of names is passed over quickly

_GAP = r"[-/_. ']*"
_YEAR = r"(?:fy ?)?(?P<year>\d{4}|\d\d)"
_PARTS = {  # of a year; T is for trimestre, and K for kwartaal
    "quarter": (r"(?:q|qtr|quarter|quartal|t|k)[. ]*(?P<part>[1-4])", r"(?P<part>[1-4]) ?q"),
    "month": (r"(?:m|month ?)(?P<part>0?[1-9]|1[0-2])", r"(?P<part>[^\W\d]{3,})"),
    "week": (r"(?:w|wk|week|kw|cw) ?(?P<part>0?[1-9]|[1-4]\d|5[0-3])",),
}
_WITH_YEAR = {
    unit: [pattern for part in parts for pattern in (_YEAR + _GAP + part, part + _GAP + _YEAR)]
    for unit, parts in _PARTS.items()
}
# Week 12, FY2021 or 2021/22
_COUNTED = r"(?P<prefix>\D*)(?P<count>\d{4}(?=[-/])|\d{1,9})(?:(?<=\d{4})[-/](?:\d\d|\d{4}))?"

CODED = {"quarter": (10, 4), "month": (100, 12), "week": (100, 52)}  # what the year is multiplied by, and its parts
CODED_YEARS = (1900, 2100)


class Periods(NamedTuple):
    kind: str  # a key of SEASON_LEVELS, or count
    values: Array  # for each label
    dated: bool  # the values are serial days; if not, they are places in the season, or counts
    prefix: str = ""  # of counts


def read_labels(labels: Sequence[str]) -> Periods | None:
    """Return None unless most of the labels are periods of one kind. Any other label is then NaN."""
    texts = [" ".join(label.casefold().split()) for label in labels]
    for kind, place in (("month", _month), ("quarter", _quarter), ("weekday", _weekday)):
        if _most(np.array([place(text) for text in texts[:SAMPLE]])):
            return Periods(kind, np.array([place(text) for text in texts]), False)
    for kind in _WITH_YEAR:
        if _most(np.array([_first_day(kind, text) for text in texts[:SAMPLE]])):
            return Periods(kind, np.array([_first_day(kind, text) for text in texts]), True)
    if not any(re.fullmatch(_COUNTED, label.strip()) for label in labels[:SAMPLE]):
        return None
    found = [re.fullmatch(_COUNTED, label.strip()) for label in labels]
    prefix = next((each["prefix"] for each in found if each), "")
    values = np.array([float(f["count"]) if f and f["prefix"].lower() == prefix.lower() else np.nan for f in found])
    return Periods("count", values, False, prefix) if _most(values) else None


def coded_kind(numbers: Array) -> str:
    """Return the part of a year that numbers such as 20214, 2021.4 or 202112 stand for; or "".

    They must jump from the last part of one year to the first of the next, as no count or measurement does.
    """
    for kind, (base, last) in CODED.items():
        if not len(numbers) or np.isnan(_codes(kind, numbers[:SAMPLE])).any():
            continue
        codes = _codes(kind, np.unique(numbers))
        turns = (codes[:-1] % base >= last) & (codes[1:] == (codes[:-1] // base + 1) * base + 1)
        if turns.any() and not np.isnan(codes).any():
            return kind
    return ""


def coded_days(kind: str, numbers: Array) -> Array:
    """Return the first day of each such period; NaN for a number that is none."""
    (codes, which), base = np.unique(_codes(kind, numbers), return_inverse=True), CODED[kind][0]
    labels = (f"{code // base:.0f} {kind[0]}{code % base:.0f}" for code in codes.tolist())
    return np.array([_first_day(kind, label) for label in labels])[which]


def _codes(kind: str, numbers: Array) -> Array:
    base, last = CODED[kind]
    codes = np.round(np.where(numbers < CODED_YEARS[1], numbers * base, numbers), 6)
    is_part = np.isin(codes % base, np.arange(last + (kind == "week")) + 1)  # some years have a 53rd week
    return np.where(is_part & (codes // base >= CODED_YEARS[0]) & (codes // base < CODED_YEARS[1]), codes, np.nan)


def _most(values: Array) -> bool:
    return 2 * int(np.isnan(values).sum()) < len(values)


def _month(text: str) -> float:
    return vocabulary.MONTHS.get(text.rstrip("."), math.nan) - 1


def _quarter(text: str) -> float:
    found = re.fullmatch(_PARTS["quarter"][0].replace("|t|k", ""), text)  # with no year, T1 is as often a treatment
    return int(found["part"]) - 1 if found else math.nan


def _weekday(text: str) -> float:
    """Return the first serial day that falls on it."""
    return vocabulary.WEEKDAYS.get(text.rstrip("."), math.nan) - 1 + MONDAY


def _first_day(kind: str, text: str) -> float:
    for found in filter(None, (re.fullmatch(pattern, text) for pattern in _WITH_YEAR[kind])):
        if not found["part"].isdecimal() and len(found["year"]) == 2:  # Jan 21 is as likely a day
            continue
        part = int(found["part"]) - 1 if found["part"].isdecimal() else _month(found["part"])
        if math.isnan(part):
            continue
        if kind != "week":
            return date_values(f"1/{int(part) * (3 if kind == 'quarter' else 1) + 1}/{found['year']}")[0]
        fourth = date_values(f"4/1/{found['year']}")[0]  # by ISO 8601, the first week holds 4 January
        return fourth - (fourth - MONDAY) % 7 + 7 * part
    return math.nan
