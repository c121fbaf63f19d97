"""Help, templates and tests share these small data sets. Each is a list of rows, header first."""

from collections.abc import Sequence
from typing import TypeAlias

Example: TypeAlias = list[list[float | str]]


def _table(**columns: Sequence[float]) -> Example:
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


# A classroom example: hours of study, and the marks that followed.
STUDY_HOURS = _table(hours=[2, 3, 5, 7, 8, 10], marks=[62, 74, 71, 88, 82, 95])

# fmt: off
# Montgomery, Peck and Vining, Introduction to Linear Regression Analysis: minutes to service a vending machine, by the
# cases stocked and the feet walked.
DELIVERY = _table(
    cases=[7, 3, 3, 4, 6, 7, 2, 7, 30, 5, 16, 10, 4, 6, 9, 10, 6, 7, 3, 17, 10, 26, 9, 8, 4],
    distance=[560, 220, 340, 80, 150, 330, 110, 210, 1460, 605, 688, 215, 255, 462, 448, 776, 200, 132, 36, 770, 140,
              810, 450, 635, 150],
    time=[16.68, 11.5, 12.03, 14.88, 13.75, 18.11, 8, 17.83, 79.24, 21.5, 40.33, 21, 13.5, 19.75, 24, 29, 15.35, 19,
          9.5, 35.1, 17.9, 52.32, 18.75, 19.83, 10.75],
)

# Anscombe (1973), Graphs in Statistical Analysis, The American Statistician 27(1).
_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    _table(x=_X, y=[8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    _table(x=_X, y=[9.14, 8.14, 8.74, 8.77, 9.26, 8.1, 6.13, 3.1, 9.13, 7.26, 4.74]),
    _table(x=_X, y=[7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    _table(x=[8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8], y=[6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]),
]

# Made up: six standards, each measured twice.
CALIBRATION = _table(
    concentration=[1, 1, 2, 2, 5, 5, 10, 10, 20, 20, 50, 50],
    absorbance=[0.0231, 0.0238, 0.0447, 0.0434, 0.1049, 0.1071, 0.2112, 0.2068, 0.4121, 0.4203, 1.0412, 1.0237],
)
# fmt: on

# Each function's example formula refers to this, placed at A1: the deliveries, and whether the walk was under 400 feet.
HELP_SHEET: Example = [
    [*DELIVERY[0], "walk"],
    *([*row, "short" if float(row[1]) < 400 else "long"] for row in DELIVERY[1:]),
]
