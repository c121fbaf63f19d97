"""Installing into a real LibreOffice, and what happens when Python fails."""

import os
import signal
import time
import venv
from contextlib import suppress

import pytest

from tests.calc.office.driver import until, xlreg_command
from tests.calc.office.expected import expected, near
from xlreg.errors import VALUE

pytestmark = pytest.mark.system

RSQ = "=REG.RSQ(A1:B26;C1:C26)"


def test_install_doctor_and_uninstall(tmp_path, monkeypatch):
    venv.create(tmp_path / "active")  # a user's environment is first on the PATH, and has no uno
    monkeypatch.setenv("PATH", f"{tmp_path}/active/bin:{os.environ['PATH']}")

    def said(*arguments, status=0):
        run = xlreg_command(tmp_path, *arguments, "--calc")
        assert run.returncode == status, run.stdout + run.stderr
        return run.stdout + run.stderr

    assert "xlreg install --calc" in said("doctor", status=1)
    assert "Installed" in said("install")
    (settings,) = tmp_path.glob("**/uno_packages/**/settings.json")
    settings.write_text("{}")
    assert "another xlreg" in said("doctor", status=1)
    said("install")
    assert "OK  A formula in Calc" in said("doctor")
    assert "Removed" in said("uninstall")
    assert "nothing was removed" in said("uninstall")


def test_an_open_office_is_left_alone(office):
    for command in ("install", "uninstall"):
        run = xlreg_command(office.home, command, "--calc")
        assert run.returncode == 1 and "LibreOffice is open" in run.stderr
    assert "Self-check" in xlreg_command(office.home, "doctor", "--calc").stdout


def test_python_that_has_ended_is_started_again(office, window):
    window.enter("F1", RSQ)
    (server,) = office.servers()
    os.kill(server, signal.SIGKILL)
    until(lambda: not office.servers())
    assert window.enter("F2", RSQ) == near(expected("=REG.RSQ(A1:B26,C1:C26)")) and not window.has_bar("python")


def test_python_that_keeps_dying_is_told_of_once_and_the_formulas_recover(office, window, screen):
    window.enter("F1", RSQ)
    table = window.enter("F3", "=REG.COEF(A1:B26;C1:C26)")
    os.kill(*office.servers(), signal.SIGSTOP)  # so that it cannot answer before it is ended
    calculated = office.later(window.document.calculateAll)
    while not calculated.wait(0.01):
        with suppress(OSError):  # it has ended already
            for server in office.servers():
                os.kill(server, signal.SIGKILL)
    assert window.result("F1") == window.result("F3")[0][0] == VALUE
    assert window.has_bar("python")
    screen.picture("no-python")
    window.document.CurrentController.removeInfobar("xlreg.python")  # as the user closes it
    window.document.calculateAll()
    assert not window.has_bar("python")

    def has_recovered():
        window["H20"].Value = time.time()  # any change will do
        return window.result("F3") == table

    until(has_recovered)
    assert window.result("F1") != VALUE and not window.has_bar("python")
