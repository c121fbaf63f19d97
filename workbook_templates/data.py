"""The templates' made-up and simulated data, which tests use too. Each is a list of rows, header first."""

import math
from collections.abc import Iterator
from random import Random

from xlreg.examples import Example

# Simulated: men are paid 1.5% more than women of the same grade and service, and are more often in the higher grades.
PAY: Example = [
    ["grade", "sex", "years", "pay"],
    ["Analyst", "Female", 8, 49100],
    ["Lead", "Male", 14, 79700],
    ["Analyst", "Female", 4, 48700],
    ["Lead", "Male", 14, 85700],
    ["Senior", "Female", 5, 59800],
    ["Analyst", "Male", 4, 48700],
    ["Lead", "Female", 8, 76600],
    ["Lead", "Male", 13, 82800],
    ["Senior", "Female", 10, 66800],
    ["Senior", "Male", 12, 66200],
    ["Lead", "Female", 14, 88600],
    ["Lead", "Male", 11, 86900],
    ["Analyst", "Female", 8, 50600],
    ["Senior", "Male", 12, 65000],
    ["Senior", "Female", 7, 64300],
    ["Lead", "Male", 11, 76200],
    ["Analyst", "Female", 8, 50200],
    ["Lead", "Male", 11, 85100],
    ["Analyst", "Female", 8, 52200],
    ["Analyst", "Male", 8, 48500],
    ["Analyst", "Female", 2, 48900],
    ["Senior", "Male", 5, 65000],
    ["Analyst", "Female", 6, 47700],
    ["Lead", "Male", 14, 87800],
    ["Analyst", "Female", 6, 48400],
    ["Analyst", "Male", 2, 48500],
    ["Analyst", "Female", 4, 50700],
    ["Lead", "Male", 8, 76300],
    ["Senior", "Female", 6, 60300],
    ["Lead", "Male", 14, 82300],
    ["Analyst", "Female", 1, 46700],
    ["Analyst", "Male", 2, 47800],
    ["Lead", "Female", 8, 86700],
    ["Lead", "Male", 8, 81400],
    ["Analyst", "Female", 2, 48700],
    ["Senior", "Male", 8, 64600],
]

# Simulated, in coded units, from 48 + 4.2 temp + 2.6 pressure - 2.1 temp pressure + 1.5 gate, with a scatter of 0.7.
MOULDING: Example = [
    ["temp", "pressure", "cooling", "gate", "strength"],
    [195, 60, 15, 2.0, 37.6],
    [225, 60, 15, 2.0, 50.9],
    [195, 80, 15, 2.0, 47.5],
    [225, 80, 15, 2.0, 51.7],
    [195, 60, 25, 2.0, 38.7],
    [225, 60, 25, 2.0, 49.4],
    [195, 80, 25, 2.0, 46.6],
    [225, 80, 25, 2.0, 50.3],
    [195, 60, 15, 3.0, 40.5],
    [225, 60, 15, 3.0, 53.9],
    [195, 80, 15, 3.0, 50.0],
    [225, 80, 15, 3.0, 54.5],
    [195, 60, 25, 3.0, 39.3],
    [225, 60, 25, 3.0, 53.3],
    [195, 80, 25, 3.0, 49.4],
    [225, 80, 25, 3.0, 55.4],
]

# A central composite design, simulated from a surface that peaks at a temp of 223 and a pressure of 76.4.
MOULDING_SURFACE: Example = [
    ["temp", "pressure", "strength"],
    [210, 70, 50.5],
    [230, 70, 54.3],
    [210, 80, 53.1],
    [230, 80, 54.7],
    [206, 75, 50.6],
    [234, 75, 54.0],
    [220, 68, 52.6],
    [220, 82, 54.9],
    [220, 75, 55.8],
    [220, 75, 55.9],
    [220, 75, 55.9],
    [220, 75, 55.8],
    [220, 75, 56.2],
]

# The same runs with a second response, simulated from a plane: heat shrinks the part, and pressure holds it out.
_SHRINKAGE = [1.5, 2.0, 1.22, 1.7, 1.23, 1.96, 1.85, 1.42, 1.58, 1.56, 1.58, 1.6, 1.53]
MOULDING_LIMITS: Example = [
    [*MOULDING_SURFACE[0], "shrinkage"],
    *([*row, shrinkage] for row, shrinkage in zip(MOULDING_SURFACE[1:], _SHRINKAGE, strict=True)),
]


CONTRACTS = {"Monthly": 0.0, "One year": -1.1, "Two year": -2.6}  # what each adds to the log of the odds of leaving


def _customers(count: int) -> Iterator[list[float | str]]:
    draw = Random(7).random  # the one method whose sequence Python promises to keep
    for _ in range(count):
        contract = [*CONTRACTS][int(3 * draw() ** 1.5)]
        months, bill, calls = 1 + int(60 * draw()), 20 + int(80 * draw()), int(6 * draw() ** 2)
        log_odds = -0.9 + CONTRACTS[contract] - 0.035 * months + 0.015 * bill + 0.3 * calls
        yield [contract, months, bill, calls, "Yes" if draw() < 1 / (1 + math.exp(-log_odds)) else "No"]


CHURN: Example = [["contract", "months", "bill", "calls", "churn"], *_customers(400)]

# fmt: off
# Made up: housings that were dropped from each height, in centimetres, and how many of them cracked.
DROP_TEST: Example = [
    ["height", "dropped", "cracked"],
    [40, 30, 0], [60, 30, 2], [80, 30, 3], [100, 30, 9], [120, 30, 14], [140, 30, 22], [160, 30, 27], [180, 30, 29],
]

# Made up: the defects that were found on three lines, and the hours for which each ran.
DEFECTS: Example = [
    ["line", "hours", "defects"],
    ["A", 120, 5], ["A", 160, 9], ["A", 80, 2], ["A", 200, 8], ["A", 150, 7],
    ["B", 100, 11], ["B", 140, 12], ["B", 180, 21], ["B", 90, 6], ["B", 160, 17],
    ["C", 60, 4], ["C", 110, 3], ["C", 130, 8], ["C", 170, 7], ["C", 140, 9],
]
# fmt: on


def _monthly(first_year: int, **columns: list[int]) -> Example:
    table: Example = [["Month", *columns]]
    for month, values in enumerate(zip(*columns.values(), strict=True)):
        table.append([f"{first_year + month // 12}-{month % 12 + 1:02}-01", *values])
    return table


# fmt: off
_SALES = [
    1009, 1076, 1220, 1214, 1304, 1381, 1405, 1305, 1277, 1182, 1379, 1595,
    1129, 1141, 1290, 1369, 1476, 1532, 1519, 1464, 1350, 1312, 1474, 1730,
    1164, 1235, 1416, 1446, 1533, 1696, 1716, 1575, 1491, 1515, 1636, 1923,
    1363, 1424, 1569, 1606, 1767, 1877, 1899, 1688, 1645, 1617, 1693, 2139,
]
_TEMPERATURES = [  # degrees Fahrenheit
    33, 33, 46, 56, 67, 74, 78, 70, 67, 56, 39, 36,
    31, 37, 42, 54, 66, 71, 77, 73, 66, 53, 46, 36,
    32, 37, 46, 58, 61, 75, 77, 73, 62, 57, 40, 36,
]
_ENERGY = [  # the third year was made a tenth lower
    16410, 15540, 12550, 9650, 9910, 13230, 15070, 10570, 9670, 10250, 14930, 15370,
    16320, 15070, 13680, 10500, 9200, 11640, 14130, 12330, 9350, 10430, 12490, 15600,
    14600, 13090, 11740, 8710, 8670, 11900, 12510, 10730, 8460, 9500, 12560, 13540,
]
# fmt: on


def _stores(count: int, years: range) -> Iterator[list[float | str]]:
    """Each dollar on the price costs 12 sales, but stores in better places both charge more and sell more."""
    draw = Random(3).random  # the one method whose sequence Python promises to keep
    for store in range(1, count + 1):
        place = draw()
        for year in years:
            price = round(8 + 6 * place + 2 * draw(), 2)
            sales = 300 + 200 * place + 6 * (year - years[0]) - 12 * price + 15 * (draw() + draw() + draw())
            yield [f"Store {store}", year, price, round(sales)]


SALES: Example = _monthly(2022, Sales=_SALES)
ENERGY: Example = _monthly(2023, Temp=_TEMPERATURES, kWh=_ENERGY)
STORES: Example = [["Store", "Year", "Price", "Sales"], *_stores(40, range(2022, 2026))]
