"""Formulas in a real LibreOffice Calc, beside its own LINEST: .ci/calc python -m tests.benchmarks.hosts.calc

A time runs from the change of one cell of the data to the last of the new results, and includes asking Calc for both.
"""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import RACE_HEADER, RNG, measurements, race, timed
from tests.needs import missing
from xlreg.cells.address import Address

# The rows and columns of the data, the formulas that each fit data of their own, and the rounds.
SIZES = [(25, 3, 1, 200), (25, 3, 20, 30), (10_000, 6, 1, 9), (100_000, 6, 1, 5)]


def run():
    if not find_spec("uno"):
        missing("needs LibreOffice's uno module: run it with .ci/calc")
    from tests.calc.office.driver import running_office

    yield RACE_HEADER
    with TemporaryDirectory() as home, running_office(Path(home)) as office:
        for size in SIZES:
            yield from _race(office, *size)
            for book in office.books():
                book.close()


def _race(office, rows, columns, formulas, rounds):
    data = [measurements(rows, columns).tolist() for _ in range(formulas)]
    ours = _refitter(office, data, "=REG.STEYX({x};{y})")
    peer = _refitter(office, data, "=INDEX(LINEST({y};{x};1;1);3;2)")

    def measure(refit, value):
        office.rest()
        seconds, results = timed(refit, value)
        return seconds / formulas, results

    job = f"{rows:,} × {columns}, " + (f"each of {formulas} formulas" if formulas > 1 else "one formula")
    return race(job, lambda: RNG.normal(50, 10), ours, {"Calc's LINEST": peer}, rounds, measure)


def _refitter(office, tables, formula):
    """The tables stand one below the other, and the first cell of each follows one cell."""
    book, height, width = office.open(), len(tables[0]), len(tables[0][0])
    changing, results = book["L1"], book[f"J1:J{len(tables)}"]
    for number, table in enumerate(tables):
        top, bottom = number * height + 1, (number + 1) * height
        book.put(f"A{top}", table)
        book[f"A{top}"].Formula = "=L1"
        x, y = Address(top, 1, bottom, width - 1), Address(top, width, bottom, width)
        book[f"J{number + 1}"].Formula = formula.format(x=x, y=y)
    results.getDataArray()

    def refit(value):
        changing.setValue(value)
        return results.getDataArray()

    return refit


if __name__ == "__main__":
    for row in run():
        print("|", " | ".join(row), "|", flush=True)
