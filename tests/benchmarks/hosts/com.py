"""Formulas through COM. As a script, this is the half that runs under Wine.

The arguments are those that the add-in's own VBA packs. Its interpreter is slow, so only the call through COM is timed.
"""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from pyopenvba.interpreter._values import VBAArray

from tests.excel.host import Excel
from tests.excel.marshalling import ThroughCom, as_variant, from_vba
from xlreg import __version__
from xlreg.examples import HELP_SHEET
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel import entry, install
from xlreg.hosts.excel.build import FILE_NAME

REPEATS = 25
TWENTY = ("RSQ", "STEYX", "INTERCEPT", "SLOPE", "EQUATION", "COEF", "ANOVA", "STATS", "VIF", "PRESS") * 2


def through_com():
    """Seconds, by what was timed. The data of each timed call, or of each twenty, is new to the cache."""
    from tests.excel.wine import windows  # needs pytest, which Windows Python here has not

    with windows() as system:
        system.xlreg("install")
        return json.loads(system.python("-m", "tests.benchmarks.hosts.com").stdout)


def own_share():
    """Seconds for REG.COEF on 25 rows, new and then in the cache, and for a statsmodels fit with its errors."""
    import statsmodels.api as sm

    with TemporaryDirectory() as folder:
        list(install.install(Path(folder)))
        excel = Excel(Path(folder, FILE_NAME)).new()
    calls = [(_fill(excel, 25, 3), from_vba(_sent(excel, "COEF", "A1:B26", "C1:C26"))) for _ in range(4 * REPEATS)]
    new, cached, theirs = [], [], []
    for data, arguments in calls:
        for times in (new, cached):
            times.append(_seconds(entry.formula, *arguments))
        theirs.append(_seconds(lambda d: sm.OLS(d[:, 2], sm.add_constant(d[:, :2])).fit().bse, data))
    return {"xlreg": median(new), "xlreg, cached": median(cached), "statsmodels": median(theirs)}


class _Timed(ThroughCom):
    """Keeps the time of the last call."""

    def call(self, module, function, arguments):
        start = perf_counter()
        result = super().call(module, function, arguments)
        self.seconds = perf_counter() - start
        return result


def _under_wine():
    excel = Excel(install.installed_path(), _Timed).new()
    _fill(excel, 25, 3)
    times = {"A first call": _seconds(excel.formula, "=REG.COEF(A1:B26, C1:C26)")}
    (server,) = excel.servers.values()
    excel.range("AA1").ClearContents()

    def timed(sent):
        _, rows, _ = server.call(entry.__name__, "formula", as_variant(sent))
        assert rows[0][0] != "", rows  # where an error would stand
        return server.seconds

    warm = []
    for _ in range(REPEATS):
        _fill(excel, 25, 3)
        warm.append(timed(_sent(excel, "COEF", "A1:B26", "C1:C26")))
    times["A warm call on 25 rows"] = median(warm)

    excel.new(HELP_SHEET)
    for name, function in CATALOGUE.items():
        excel.formula(function.example)  # for what it imports
        excel.range("AA1").ClearContents()
        excel.put("C2", [[16 + np.random.default_rng().random()]])
        excel.formula(function.example)
        times[f"REG.{name}"] = server.seconds

    _fill(excel.new(), 10_000, 6)
    arguments = _sent(excel, "", "A1:E10001", "F1:F10001").items[2]
    times["Twenty formulas on 10,000 rows of 6 columns"] = sum(timed(_array(__version__, n, arguments)) for n in TWENTY)
    return times


def _fill(excel, rows, columns):
    data = np.random.default_rng().normal(size=(rows, columns)).round(4)
    excel.put("A1", [[f"c{column}" for column in range(columns)], *data.tolist()])
    return data


def _sent(excel, name, *addresses):
    ranges = (excel.interpreter.run("Packed", [excel.range(address)]) for address in addresses)
    return _array(__version__, name, _array(*ranges))


def _array(*items):
    return VBAArray([(0, len(items) - 1)], items=list(items))


def _seconds(function, *arguments):
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


if __name__ == "__main__":
    print(json.dumps(_under_wine()))
