"""Run by test_wine.py, with Windows Python: the installed add-in's VBA, through the real DLL and COM server."""

import os
import signal
import tempfile
import time
from pathlib import Path

from pyopenvba.exceptions import VBARuntimeError

import xlreg
from tests.actions.user import more
from tests.excel.host import Excel
from tests.excel.marshalling import ThroughCom
from xlreg.errors import NA, VALUE, CellError
from xlreg.examples import HELP_SHEET
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel import entry
from xlreg.hosts.excel.install import installed_path


def asked(server, function, arguments=()):
    """What a function of the module os gives in the server."""
    dispatch = server.server._dispatch

    def ask(method, *arguments):
        return dispatch.Invoke(dispatch.GetIDsOfNames(method), 0, 1, True, *arguments)

    return ask("Var", ask("Call", ask("Module", "os"), function, *[arguments] * bool(arguments)))


def formulas(excel):
    book = open_book(excel.save(Path(tempfile.mkdtemp(), "book.xlsx")))
    for function in CATALOGUE.values():
        assert excel.formula(function.example) == evaluate(book, function.example, longest_text=255), function.name


def errors_and_text(excel):
    assert excel.formula("=REG.COEF({1,2,3,4}, {3,5,#N/A,9})")[1][3] == NA
    assert excel.formula("=REG.ANOVA()") == xlreg.call("REG.ANOVA")
    excel.put("F1", [["'=温度 𝛽"], [1], [2], [4], [CellError("#DIV/0!")]])
    assert "=温度 𝛽" in excel.formula("=REG.EQUATION(F1:F4, C1:C4)")
    ((shown, cause),) = excel.formula("=REG.COEF(F1:F5, C1:C5)")
    assert shown == VALUE and "#DIV/0!" in cause


def python_exception(excel):
    """The VBA tells it from a dead server by its number."""
    try:
        excel.do('Python.Ask "formula", Array("0", "COEF", Array())')
    except VBARuntimeError as failure:
        assert "xlreg install" in str(failure)
    else:
        raise AssertionError("no exception came through")
    assert len(excel.servers) == 1


def restart(excel):
    (server,) = excel.servers.values()
    assert asked(server, "getpid") != os.getpid()
    os.kill(asked(server, "getpid"), signal.SIGTERM)
    time.sleep(0.5)
    assert round(excel.formula('=REG.VALUE(A1:B26, C1:C26, "F")'), 2) == 261.24
    assert len(excel.servers) == 2


def one_thread(excel):
    *_, server = excel.servers.values()
    assert asked(server, "getenv", ["OPENBLAS_NUM_THREADS"]) == "1" and "OPENBLAS_NUM_THREADS" not in os.environ


def report(excel):
    assert excel.click("report", *more(level="99%"), {"y": "C1:C26", "x": "A1:B26"}) == []
    assert any("Upper 99%" in row for row in excel.sheet("Regression").rows())


def example(excel):
    assert excel.click("example/calibration") == []
    assert excel.click("insert/RSQ", {"Put the result at": "A30"}) == []
    assert 0.999 < excel.shown("A30") < 1


if __name__ == "__main__":
    assert "site-packages" in entry.__file__
    excel = Excel(installed_path(), ThroughCom).new(HELP_SHEET)
    for check in (formulas, errors_and_text, python_exception, restart, one_thread, report, example):
        check(excel)
        print("passed", check.__name__)
