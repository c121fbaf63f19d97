"""The add-in as a file."""

import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from lxml import etree
from pyopenvba import ExcelFile
from pyopenvba.cfb import CFB
from vbalidator import precheck

from tests.excel.host import Excel
from tests.office import validator_errors
from xlreg import XlregError
from xlreg.actions.buttons import BUTTONS
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel import install
from xlreg.hosts.excel.build import FORM, PROJECT_PART, RIBBON_PART, build
from xlreg.hosts.excel.doctor import doctor
from xlreg.hosts.excel.modules import modules, parameters

SOURCES = modules(install.server_command(), install.dll_folder())
ODD_PATH = 'C:\\Users\\Zoë O\'Neil\\统计 𝛽\\"): Shell ("calc\n' + "é" * 300

# The reserved identifiers of MS-VBAL. One of them as a parameter would keep the whole add-in from compiling.
RESERVED = re.compile(
    "abs|addressof|and|any|array|as|attribute|boolean|byref|byte|byval|call|case|circle|close|const|currency|date|debug|"
    "decimal|declare|dim|do|doevents|double|each|else|elseif|empty|end|endif|enum|eqv|erase|event|exit|false|fix|for|"
    "friend|function|get|global|gosub|goto|if|imp|implements|in|input|int|integer|is|lbound|len|let|like|lock|long|loop|"
    "lset|me|mod|new|next|not|nothing|null|on|open|option|optional|or|paramarray|preserve|print|private|pset|public|put|"
    "raiseevent|redim|rem|resume|return|rset|scale|seek|select|set|sgn|shared|single|spc|static|stop|string|sub|tab|"
    "then|to|true|type|typeof|ubound|unlock|until|variant|wend|while|with|withevents|write|xor",
    re.IGNORECASE,
)


def part(addin, name):
    with ZipFile(addin) as archive:
        return archive.read(name)


def problems(folder, sources, **defines):
    for name, source in (sources | {f"{FORM}.cls": "Option Explicit"}).items():
        (folder / name).write_text(f'Attribute VB_Name = "{Path(name).stem}"\n{source}')
    ours = set(re.findall(r"(?:Function|Sub) (\w+)", "".join(sources.values())))
    # The checker's model of Excel takes every optional argument for a required one.
    too_few = re.compile(r"Argument count mismatch for '(\w+)': Expected at least")
    messages = [issue["message"] for issue in precheck(folder, host="excel", defines=defines).issues]
    return [text for text in messages if not (found := too_few.match(text)) or found[1] in ours]


def test_another_process_builds_the_same_bytes(addin, tmp_path):
    subprocess.run([sys.executable, "-m", "xlreg", "install", "--to", tmp_path / "new folder"], check=True)
    assert [path.read_bytes() for path in (tmp_path / "new folder").iterdir()] == [addin.read_bytes()]


@pytest.mark.parametrize("is_64_bit", [True, False])
def test_the_vba_passes_a_static_check(tmp_path, is_64_bit):
    assert all("\nOption Explicit\n" in f"\n{source}" for source in SOURCES.values())
    assert problems(tmp_path, SOURCES, WIN64=is_64_bit) == []


def test_the_static_check_finds_slips(tmp_path):
    slips = SOURCES["Wire.bas"].replace("block.Rows.Count", "block.Rowz.Count").replace("half As Long, ", "")
    found = " ".join(problems(tmp_path, SOURCES | {"Wire.bas": slips}))
    assert "Rowz" in found and "half" in found


def test_the_vba_keeps_to_the_languages_limits():
    for source in modules(ODD_PATH, Path(ODD_PATH)).values():
        assert source.isascii() and max(map(len, source.splitlines())) < 1024
    declared = re.findall(
        r"(\w+)(?:\(\))? As (?!New)|(?:Function|Sub) (\w+)\(", re.sub("'.*|Attribute .*", "", "".join(SOURCES.values()))
    )
    assert [name for pair in declared for name in pair if RESERVED.fullmatch(name)] == []
    public = [name.upper() for name in re.findall(r"Public (?:Function|Sub|Const) (\w+)", "".join(SOURCES.values()))]
    public += (Path(name).stem.upper() for name in SOURCES)
    assert len(public) == len(set(public))


def test_a_formula_can_reach_nothing_that_starts_a_program_or_acts_on_a_workbook():
    """Excel lets a cell call any function of a standard module."""
    standard = "".join(source for name, source in SOURCES.items() if name.endswith(".bas"))
    functions = "".join(re.findall(r"(?s)Function \w+\(.*?End Function", standard))
    assert set(re.findall(r"\bPython\.(\w+)", functions)) == {"Answer"}
    assert not re.search(r"\b(Declare|Dll|Steps|Converse|Workbooks|Shell)\b", functions) and "Declare" not in standard


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_second_reader_extracts_the_same_source(addin):
    from oletools.olevba import VBA_Parser  # here, because importing it warns

    extracted = {name: code for *_, name, code in VBA_Parser(str(addin)).extract_macros()}
    for name, source in SOURCES.items():
        assert extracted[name].replace("\r\n", "\n").endswith(source)
    with ExcelFile(addin) as file:
        assert (file.validate(), file.vba_project().name) == ([], "xlregAddin")


def test_the_project_claims_no_compiled_code(addin):
    stream = CFB.from_bytes(part(addin, PROJECT_PART)).get_stream_in_storage("VBA", "_VBA_PROJECT")
    assert (stream[2:4], len(stream)) == (b"\xff\xff", 7)


def test_the_package_and_the_ribbon_pass_the_validator(addin, tmp_path):
    assert validator_errors(addin) == []
    with ZipFile(addin) as source, ZipFile(tmp_path / "bad.xlam", "w") as bad:
        for name in source.namelist():
            bad.writestr(name, source.read(name).replace(b"supertip=", b"supertop=", 1))
    assert validator_errors(tmp_path / "bad.xlam")


def test_the_ribbon_is_complete_and_each_callback_exists(addin):
    ribbon = etree.fromstring(part(addin, RIBBON_PART))
    callbacks = ribbon.xpath("//@*[starts-with(name(), 'on') or starts-with(name(), 'get')]")
    assert set(callbacks) == set(re.findall(r"Public Sub (\w+)", SOURCES["Ribbon.bas"]))
    ids = ribbon.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {*(f"insert_{name}" for name in CATALOGUE), *BUTTONS} <= set(ids)


def test_the_function_wizard_has_help_for_each_argument(addin):
    stored = etree.fromstring(part(addin, "xl/workbook.xml")).iterfind(".//{*}definedName")
    helps = {name.get("name"): [text.text for text in name[0]] for name in stored}
    for name, function in CATALOGUE.items():
        assert helps[f"REG_{name}"][0] == function.arguments[0].help
        assert len(helps[f"REG_{name}"]) == len(parameters(function))
        assert f'Attribute REG_{name}.VB_Description = "{function.summary[:20]}' in SOURCES["Twins.bas"]


def test_any_path_reaches_the_vba_as_text(tmp_path):
    (tmp_path / "xlreg.xlam").write_bytes(build(ODD_PATH, Path("dlls")))
    units = Excel(tmp_path / "xlreg.xlam").run("ServerCommand")
    assert units.encode("utf-16", "surrogatepass").decode("utf-16") == ODD_PATH


def test_a_folder_that_cannot_be_written_gets_a_message(tmp_path):
    (tmp_path / "xlreg.xlam").mkdir()
    with pytest.raises(XlregError, match="could not be changed"):
        list(install.install(tmp_path))
    assert [path.name for path in tmp_path.iterdir()] == ["xlreg.xlam"]


@pytest.mark.skipif(install.ON_WINDOWS, reason="it is about other systems")
def test_elsewhere_the_commands_say_what_works():
    assert "xlreg eval" in list(doctor())[-1]
    for lines in (install.install(None), install.uninstall()):
        with pytest.raises(XlregError, match="need Excel for Windows"):
            list(lines)
