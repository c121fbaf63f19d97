"""`xlreg report`, as a whole process."""

import compileall
import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import xlsxwriter

from tests.benchmarks.hosts import peers
from tests.benchmarks.timing import RACE_HEADER, measurements, race, shown, timed
from tests.needs import ROOT

XLREG = [sys.executable, "-m", "xlreg"]


def workbooks(folder, rows, count=1):
    folder = Path(mkdtemp(dir=folder))
    for number in range(count):
        with xlsxwriter.Workbook(folder / f"{number:03}.xlsx", {"constant_memory": rows > 100_000}) as book:
            sheet = book.add_worksheet("Data")
            for place, row in enumerate([[*"abcdey"], *measurements(rows, 6).tolist()]):
                sheet.write_row(place, 0, row)
    return sorted(folder.iterdir())


def printed(*command):
    return map(json.loads, subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines())


def ours(paths):
    return [list(line["coefficients"].values()) for line in printed(*XLREG, "report", "--json", *paths)]


def theirs(name, paths):
    return list(printed(sys.executable, peers.__file__, name, *paths))


IMPORTS = "import numpy, scipy.special, openpyxl, python_calamine"


def against_the_imports(folder, rounds=21):
    """This peer gives no answer to compare. Its ratio should be at least 1/1.3."""
    own, bare = [], []
    for _ in range(rounds):
        own.append(timed(ours, workbooks(folder, 25))[0])
        bare.append(timed(printed, sys.executable, "-c", IMPORTS)[0])
    own, bare = median(own), median(bare)
    return ["One report, 25 × 6", "imports alone", shown(own), shown(bare), f"{bare / own:.2f}×"]


def run():
    compileall.compile_dir(ROOT / "xlreg", quiet=1)  # as pip does for the peers, and for an installed xlreg
    yield RACE_HEADER
    usual, tuned = ({name: partial(theirs, name)} for name in ("usual", "tuned"))
    with TemporaryDirectory() as folder:
        yield against_the_imports(folder)
        for rows, rounds in [(25, 11), (10_000, 5), (100_000, 3)]:
            yield from race(f"One report, {rows:,} × 6", partial(workbooks, folder, rows), ours, usual | tuned, rounds)
        yield from race("200 workbooks of 200 × 6", partial(workbooks, folder, 200, 200), ours, usual | tuned, 3)


def growth():
    yield ["Rows × 6", "Time", "Peak memory"]
    with TemporaryDirectory() as folder:
        for rows in (10_000, 100_000, 1_000_000):
            # A child starts with its parent's peak, so a small process stands between.
            command = [sys.executable, "-c", PEAK, *XLREG, "report", *workbooks(folder, rows)]
            seconds, (kilobytes,) = timed(printed, *command)
            yield [f"{rows:,}", shown(seconds), f"{kilobytes / 1024:,.0f} MB"]


PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (1024 if sys.platform == "darwin" else 1))
"""
