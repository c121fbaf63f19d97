"""The commands that name this Python by its path: the one that starts the server, and those that advice gives."""

import re
import sys
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"


def python_path() -> Path:
    return Path(sys.executable).with_name("python.exe") if ON_WINDOWS else Path(sys.executable)


def server_python() -> Path:
    """The DLL takes its command as ANSI text. A folder's short name, where the disk keeps one, is all ASCII."""
    if not ON_WINDOWS:
        return python_path()
    import win32api  # type: ignore[import-untyped,import-not-found,unused-ignore]

    return Path(win32api.GetShortPathName(str(python_path().parent)), "pythonw.exe")


def server_command() -> str:
    """The DLL fills in $(CLSID). With -I, neither the current folder nor a variable can add to Python's path."""
    script = "from xlreg.hosts.excel.server import serve; serve('$(CLSID)')"
    return f'"{server_python()}" -I -c "{script}"'


def typed_command(words: str) -> str:
    """Spell `python -m WORDS` for the Command Prompt. An environment's programs are not on the PATH."""
    python = str(python_path())
    return (python if re.fullmatch(r"[\w:\\/.-]+", python) else f'"{python}"') + f" -m {words}"
