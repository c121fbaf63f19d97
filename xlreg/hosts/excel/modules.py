"""The add-in's VBA consists of the modules in vba/, and of those that are written here from the catalogue."""

import re
from importlib.metadata import version
from pathlib import Path

from xlreg import limits
from xlreg.actions import buttons
from xlreg.functions import CATALOGUE, Function
from xlreg.hosts.excel.requirements import STORE_REFUSAL, typed_command
from xlreg.version import __version__

HELP_LENGTH = 255  # the most that the Function Wizard takes
TWIN_PREFIX = "REG_"
RESERVED = ("function",)  # of the arguments' names, those that VBA keeps for itself. A test has its whole list.


def modules(command: str, dll_folder: Path) -> dict[str, str]:
    """Return each module's source, by its file's name: .bas for a standard module, and .cls for a class."""
    written = {path.name: path.read_text("ascii") for path in sorted(Path(__file__).with_name("vba").iterdir())}
    return written | {
        "Dll.cls": written["Dll.cls"].replace("{xlwings}", version("xlwings")),
        "Settings.bas": _settings(command, dll_folder),
        # A name in VBA has no dots, but a formula can name the module. Being private, it keeps bare ANOVA off the list.
        "REG.bas": "Option Explicit\nOption Private Module\n" + "".join(_wrapper(f, "") for f in CATALOGUE.values()),
        "Twins.bas": "Option Explicit\n" + "".join(_wrapper(f, TWIN_PREFIX) for f in CATALOGUE.values()),
    }


def parameters(function: Function) -> dict[str, str]:
    """Return the names of a wrapper's parameters, with their help."""
    helps = buttons.parameters(function).items()
    return {f"the_{name}" if name in RESERVED else name: text[:HELP_LENGTH] for name, text in helps}


def literal(text: str) -> str:
    """Return a VBA expression for the text. It is all ASCII, so it means the same in every code page."""
    units = "".join(map(chr, memoryview(text.encode("utf-16-le")).cast("H")))
    pieces = re.findall(r"([ -~]+)|(.)", units, re.DOTALL)
    return " & ".join(_quoted(plain) if plain else f"ChrW({ord(other)})" for plain, other in pieces) or '""'


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _wrapper(function: Function, prefix: str) -> str:
    """Every parameter is optional, because a call with no arguments gives help."""
    name, names = prefix + function.name, parameters(function)
    return f"""
Public Function {name}({", ".join(f"Optional {parameter} As Variant" for parameter in names)}) As Variant
Attribute {name}.VB_Description = {_quoted(function.summary[:HELP_LENGTH])}
    {name} = Python.Answer("{function.name}", Array({", ".join(names)}))
End Function
"""


def _settings(command: str, dll_folder: Path) -> str:
    texts = {
        "ServerCommand": command,
        "DllFolder": str(dll_folder),
        "DoctorCommand": typed_command("xlreg doctor"),
        "StoreRefusal": STORE_REFUSAL,
    }
    return f"""' Fixed when the add-in is built, so that no workbook can choose what it runs.
Option Explicit
Option Private Module

Public Const XLREG_VERSION As String = "{__version__}"
Public Const MOST_CELLS As Long = {limits.SHEET_CELLS}
{"".join(map(_text_function, texts, texts.values()))}"""


def _text_function(name: str, text: str) -> str:
    """Write a piece at a time, because a line of VBA ends at 1,023 characters."""
    lines = (f"    {name} = {name} & {literal(text[start : start + 30])}\n" for start in range(0, len(text), 30))
    return f"\nPublic Function {name}() As String\n{''.join(lines)}End Function\n"
