"""The Windows half, for real: Windows Python, the wheel, xlwings' DLL and its COM server, under Wine."""

import shutil

import pytest

from tests.excel.wine import USER, windows, windows_path
from tests.needs import ROOT
from xlreg.files.book import open_book

pytestmark = pytest.mark.system


def refusal(done):
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stderr


def test_from_install_to_uninstall():
    """One test, because setting Windows up takes longer than all that follows."""
    with windows() as system:
        assert 'python.exe" -m xlreg install' in refusal(system.xlreg("doctor", check=False))
        system.xlreg("install")
        (addin,) = system.installed()
        content = addin.read_bytes()
        assert USER in addin.parts

        addin.write_bytes(b"an older add-in")
        assert "another xlreg" in refusal(system.xlreg("doctor", check=False))
        system.xlreg("install")
        assert [path.read_bytes() for path in system.installed()] == [content]
        assert "the slope of the study hours is 3.6228" in system.xlreg("doctor").stdout

        # Excel's current folder is often a workbook's. Nothing in it may be imported.
        shutil.copytree(system.folder / "tests", system.folder / "script" / "tests")
        for name in ("xlwings.py", "numpy.py"):
            (system.folder / name).write_text("raise SystemExit('imported from the current folder')")
        script = (
            "import runpy, sys; sys.path[0] = 'script'; runpy.run_module('tests.excel.under_wine', None, '__main__')"
        )
        assert system.python("-c", script).stdout.count("passed") == 7

        _makes_reports(system)
        _refuses_what_excel_could_not_start(system)
        assert [path.read_bytes() for path in system.installed()] == [content]

        in_the_users_folder = _moved(system, USER)
        in_the_users_folder("install")
        assert "the slope of the study hours is 3.6228" in in_the_users_folder("doctor").stdout
        system.xlreg("uninstall")
        assert system.installed() == []


def _makes_reports(system):
    template, batch = ROOT / "workbook_templates" / "delivery_time.xlsx", system.folder / "batch"
    batch.mkdir()
    copies = [shutil.copy(template, batch / name) for name in ("a.xlsx", "b.xlsx")]
    assert "1.61591*cases" in system.xlreg("report", "batch/a.xlsx", "-o", "report.xlsx").stdout
    system.xlreg("report", "batch", "--in-place", "--jobs", "2")
    for path in (system.folder / "report.xlsx", *copies):
        assert "Regression" in open_book(path).sheet_names


def _moved(system, name):
    """The command, from a copy of the environment in a folder of that name."""
    folder = shutil.copytree(system.scripts.parent, system.folder / name)
    return lambda *words: system.wine(folder / "Scripts" / "python.exe", "-I", "-m", "xlreg", *words, check=False)


def _refuses_what_excel_could_not_start(system):
    assert "a character in its path" in refusal(_moved(system, "$(HOME)")("install"))

    packages = windows_path(system.scripts.parent / "Lib" / "site-packages")
    script = "import runpy, sys; sys.path.append(sys.argv.pop()); runpy.run_module('xlreg', None, '__main__')"
    assert "pip install --user" in refusal(
        system.wine(system.base, "-I", "-c", script, "install", packages, check=False)
    )
