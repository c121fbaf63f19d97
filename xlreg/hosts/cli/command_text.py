"""Options and whole commands are spelt as they would be typed in a terminal."""

import re
import shlex
import sys
from pathlib import Path

from xlreg.files.request import Request
from xlreg.spelling import Setting

REPEATED = ("x", "exclude")  # the options that may be given more than once
SWITCHES = ("in_place", "force", "dry_run")  # those that take no value
_SHORT = {"x": "-x", "y": "-y", "output": "-o"}
# What PowerShell or the Command Prompt would act on. Other systems' shells also act on ! and on any backslash.
_ACTIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`“”„]|%.*%|' + (r"\\$" if sys.platform == "win32" else r"[\\!]"))


def flag(name: str) -> str:
    return _SHORT.get(name, "--" + name.replace("_", "-"))


def on_the_command_line(name: str, value: Setting) -> str:
    if value is None or name in SWITCHES:
        return flag(name)
    return flag(name) + ("=" if str(value).startswith("-") else " ") + _word(str(value))


def command_text(request: Request, path: Path) -> str:
    """Return the command that makes this report again, if any could. It names no folder."""
    data = dict.fromkeys(("y", "x", "sheet", "range")) | {"encoding": request.encoding}  # these come first
    words = ["xlreg", "report", _word(f"./{path.name}" if path.name.startswith("-") else path.name)]
    for name, given in {**data, **request.asked}.items():
        for value in given if name in REPEATED and isinstance(given, list | tuple) else [given]:
            if not isinstance(value, str | int | float | None) or (name == "exclude" and isinstance(value, bool)):
                return ""
            if value is not None:
                words.append(on_the_command_line(name, value))
    return " ".join(words)


def _word(text: str) -> str:
    """Use double quotes where they are safe, because Windows' command prompt knows no others."""
    if re.fullmatch(r"[\w./:+-]+", text):
        return text
    return shlex.quote(text) if _ACTIVE_IN_DOUBLE_QUOTES.search(text) else f'"{text}"'
