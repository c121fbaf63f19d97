"""Esc and End, an Excel that cannot work, and workbooks that were saved elsewhere."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula
from pyopenvba.apps.excel import _model as model
from pyopenvba.interpreter._values import error

import xlreg
from tests.excel.host import Excel
from tests.excel.marshalling import cannot_start
from xlreg.errors import NA, VALUE, CellError, XlregError
from xlreg.examples import DELIVERY, HELP_SHEET
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel import install, requirements
from xlreg.hosts.excel.modules import parameters

X, Y = [row[:2] for row in DELIVERY], [row[2] for row in DELIVERY]
ESC, DISABLED, TRAPPED = 18, 0, 2

# The functions of 0.1.0, by their arguments. Its Dotted names pass these on by position, then 8 options.
RELEASED = {
    "x y": (
        "SLOPE INTERCEPT RSQ STEYX CORREL EQUATION COEF ANOVA STATS VIF PRESS SUMMARY RESIDUALS BYHAND DATA CHECK "
        "EXPLAIN EFFECTS ASSUMPTIONS UNUSUAL CURVES SUBSETS STEPWISE BOXCOX STANDARDS "
    ),
    "x y new_x": "FORECAST PREDICT",
    "x y name": "VALUE",
    "function": "HELP",
    "x y terms_1 terms_2": "COMPARE",
    "x y text": "HYPOTHESIS",
    "x y new_y": "CALIBRATE",
    "x y group": "GROUPS",
    "x y window": "ROLLING",
}


def status(excel):
    excel.event("app_AfterCalculate")
    return excel.application.status_bar


def test_events_are_heard_again_after_end(excel):
    excel.event("Workbook_Open")
    excel.end_macros()
    assert not excel.is_listening()
    excel.formula("=REG.RSQ(A1:B26, C1:C26)")
    assert excel.is_listening()


def test_esc_stops_a_button_and_excel_is_put_back(excel, monkeypatch):
    def press_esc(*_):
        assert excel.cancel_key == TRAPPED and not excel.application.enable_events
        raise error(ESC)

    monkeypatch.setattr(model.Range._vba_members["clearcontents"], "getter", press_esc)
    assert excel.click("check") == []
    assert excel.application.enable_events and excel.application.screen_updating and excel.cancel_key == DISABLED
    assert len(excel.workbooks()) == 1


def test_esc_in_a_formula_does_not_end_python(excel):
    excel.formula("=REG.RSQ(A1:B26, C1:C26)")
    (server,) = excel.servers.values()
    server.failure = ESC
    assert excel.formula("=REG.SLOPE(A1:A26, C1:C26)") == NA
    assert "Ctrl+Alt+F9" in status(excel) and len(excel.servers) == 1


def test_the_command_in_the_status_bar_runs_with_no_path(addin):
    excel = Excel(addin, cannot_start).new(HELP_SHEET)
    excel.formula("=REG.RSQ(A1:B26, C1:C26)")
    command = status(excel).partition("run: ")[2].partition("   ")[0]
    done = subprocess.run(command, shell=True, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert f"xlreg {xlreg.__version__}, Python" in done.stdout


def test_a_path_that_the_command_prompt_would_split_is_quoted(monkeypatch):
    monkeypatch.setattr(requirements, "python_path", lambda: r"C:\R&D\python.exe")
    assert requirements.typed_command("xlreg doctor") == r'"C:\R&D\python.exe" -m xlreg doctor'


def test_excel_from_the_store_is_told_so_at_once(excel):
    excel.program_folder = r"C:\Program Files\WindowsApps\Microsoft.Office.Desktop.Excel_16051_x86__8wekyb3d8bbwe"
    assert excel.formula("=REG.RSQ(A1:B26, C1:C26)") == VALUE
    assert "Microsoft Store" in status(excel) and "Microsoft Store" in excel.click("report")[0] and not excel.servers


@pytest.mark.parametrize(
    ("platform", "has_dlls", "message"),
    [("win-amd64", False, "force-reinstall"), ("win-arm64", False, "64-bit"), ("win-amd64", True, "Microsoft Store")],
)
def test_install_writes_nothing_where_the_addin_cannot_work(tmp_path, monkeypatch, platform, has_dlls, message):
    for bits in (32, 64) if has_dlls else ():
        requirements.dll_path(tmp_path, bits).touch()
    monkeypatch.setattr(install, "ON_WINDOWS", True)
    monkeypatch.setattr(install, "check_python", lambda: None)
    monkeypatch.setattr(requirements, "dll_folder", lambda: tmp_path)
    monkeypatch.setattr(requirements, "_is_installed", lambda family: True)
    monkeypatch.setattr("sysconfig.get_platform", lambda: platform)
    with pytest.raises(XlregError, match=message):
        list(install.install(tmp_path / "addin"))
    assert not (tmp_path / "addin").exists()


def test_the_server_has_one_thread_set_before_numpy_loads(tmp_path):
    Path(tmp_path, "xlwings.py").write_text(
        "import os, sys\nassert 'numpy' not in sys.modules\ndef serve(id): print(os.environ['OPENBLAS_NUM_THREADS'])"
    )
    script = shlex.split(requirements.server_command())[-1]
    env = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env).strip() == b"1"


@pytest.mark.parametrize("event", ["app_WorkbookDeactivate", "app_WorkbookActivate"])
def test_a_link_that_cannot_be_changed_is_explained_while_that_matters(excel, event):
    excel.workbook.links = ["https://example.org/xlreg.xlam"]
    excel.do("ActiveSheet.Protect")
    excel.event("Workbook_Open")
    assert "Unprotect" in status(excel)
    excel.do("ActiveSheet.Unprotect")
    excel.event(event, excel.workbook)
    assert excel.application.status_bar is False


def test_another_programs_status_is_left(excel):
    excel.application.status_bar = "Solver: trial 3"
    excel.event("app_WorkbookActivate", excel.workbook)
    assert status(excel) == "Solver: trial 3"


def opened(addin, path, formulas):
    """Until they are entered again, Excel knows no function in a workbook that has no link to the add-in."""
    workbook = openpyxl.Workbook()
    for row in DELIVERY:
        workbook.active.append(row)
    for cells, text in formulas.items():
        workbook.active[cells.partition(":")[0]] = ArrayFormula(cells, text) if ":" in cells else text
    workbook.save(path)
    excel = Excel(addin)
    excel.knows_dotted_names = False
    excel.open_workbook(path)
    excel.do("ActiveSheet.UsedRange.Calculate")
    excel.knows_dotted_names = True
    excel.event("app_WorkbookOpen", excel.workbook)
    excel.event("app_WorkbookActivate", excel.workbook)
    return excel


def test_a_workbook_from_calc_is_entered_again_when_it_opens(addin, tmp_path):
    formulas = {"E1:J4": "=REG.ANOVA(A1:B26,C1:C26)", "E9": "=2*REG.RSQ(A1:B26,C1:C26)", "E10:E11": "=A2:A3"}
    excel = opened(addin, tmp_path / "calc.xlsx", formulas)
    assert [text for _, text, *_ in excel.dialogs] == ["REG formulas entered again: 2."]
    assert excel.shown("E1") == xlreg.call("REG.ANOVA", X, Y) and excel.range("E1").vba_get("HasSpill")
    assert excel.shown("E9") == 2 * xlreg.call("REG.RSQ", X, Y) and excel.range("E10").vba_get("HasArray")


def test_a_workbook_with_other_errors_starts_no_python(addin, tmp_path):
    excel = opened(addin, tmp_path / "other.xlsx", {"E1": "=1/0", "E2": "=UNKNOWN(1)"})
    assert excel.shown("E2") == CellError("#NAME?") and not excel.servers


def test_a_workbook_with_another_add_ins_functions_opens_without_a_word(addin, tmp_path):
    excel = opened(addin, tmp_path / "other.xlsx", {"E2": "=FREG.RSQ(1)", "E3": "=REG_OTHER(1)"})
    assert excel.shown("E2") == CellError("#NAME?") and not excel.dialogs


def test_an_array_that_cannot_be_entered_again_is_kept(excel, monkeypatch):
    def refuse(cells, text):
        raise error(1004, "No.")

    excel.do('Range("F1:K4").FormulaArray = "=REG.ANOVA(A1:B26,C1:C26)"')
    monkeypatch.setattr(model.Range._vba_members["formula2"], "setter", refuse)
    assert "Left as they were: 1" in excel.click("again")[0]
    assert excel.range("K4").vba_get("FormulaArray") == "=REG.ANOVA(A1:B26,C1:C26)"


def test_formulas_and_dotted_names_that_the_first_release_saved_still_fit_the_wrappers():
    for name, arguments in ((name, key.split()) for key, names in RELEASED.items() for name in names.split()):
        now = [argument.name for argument in CATALOGUE[name].arguments]
        assert now[: len(arguments)] == arguments
        assert len(parameters(CATALOGUE[name])) >= len(arguments) + 16 * (name != "HELP")
