"""A Windows of our own: a fresh Wine prefix, and the checkout's wheel installed there by pip."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.needs import ROOT, program

ENVIRONMENT = "Zoë's R&D (1) 100%"  # a folder's name that a careless command would trip on
USER = "统计"  # outside the code page, as the folders for temporary files and settings then are


def run(*command, check=True, **options):
    """With the scripts of this Python's environment, such as uv, on the PATH."""
    env = options.pop("env", os.environ) | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    done = subprocess.run(command, env=env, input="", capture_output=True, errors="replace", timeout=240, **options)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def build_wheel(folder):
    run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", folder, ROOT)
    (wheel,) = Path(folder).glob("*.whl")
    return wheel


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder):
        self.folder, self.scripts = folder, folder / ENVIRONMENT / "Scripts"
        inherited = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
        self.env = inherited | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;ucrtbase=n,b",  # numpy crashes on Wine's own ucrtbase
            "LC_ALL": "C.UTF-8",
            "PYTHONUTF8": "1",
            "PYTHONPATH": "",
            "USER": USER,
        }

    def set_up(self):
        self.base = Path(run(ROOT / ".ci" / "wine").stdout.strip(), "python.exe")
        self.wine("winecfg", "-v", "win10")
        self._hold_the_desktop()
        self.wine(self.base, "-m", "venv", "--system-site-packages", "--without-pip", windows_path(self.scripts.parent))
        wheel = windows_path(build_wheel(self.folder))
        (pip,) = self.base.parent.glob("Lib/ensurepip/_bundled/pip-*.whl")
        self.python(windows_path(pip / "pip"), "--isolated", "install", "--no-deps", "--no-index", wheel)
        # Only the tests are copied, so that xlreg comes from the wheel.
        shutil.copytree(ROOT / "tests", self.folder / "tests", ignore=shutil.ignore_patterns("__pycache__"))

    def _hold_the_desktop(self):
        """Wine starts its desktop on demand, with the caller's pipes. Whoever reads those may then wait for ever."""
        script = "import ctypes, time; ctypes.windll.user32.GetDesktopWindow(); open('held', 'w'); time.sleep(3600)"
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        self.holder = subprocess.Popen(
            [program("wine"), self.base, "-c", script], env=self.env, cwd=self.folder, **nowhere
        )
        while not (self.folder / "held").exists():
            assert self.holder.poll() is None
            time.sleep(0.1)

    def wine(self, *command, **options):
        return run(program("wine"), *command, env=self.env, cwd=self.folder, **options)

    def python(self, *arguments, **options):
        return self.wine(self.scripts / "python.exe", *arguments, **options)

    def xlreg(self, *arguments, **options):
        return self.wine(self.scripts / "xlreg.exe", *arguments, **options)

    def installed(self):
        return list(self.folder.glob("prefix/drive_c/users/*/AppData/Roaming/Microsoft/Excel/XLSTART/*"))


@contextmanager
def windows():
    program("wine"), program("micromamba")
    with TemporaryDirectory() as folder:
        system = Windows(Path(folder))
        try:
            system.set_up()
            yield system
        finally:
            for flag in ("-k", "-w"):  # of this prefix alone
                run(program("wineserver"), flag, env=system.env, check=False)
