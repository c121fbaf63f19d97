import csv
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import xlreg
from tests.files.grafting import run_xlreg, write_book
from tests.reports.reports import shop
from xlreg.examples import DELIVERY
from xlreg.hosts.cli.main import main
from xlreg.options import MODEL_OPTIONS, QUESTIONS


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit status, the output and the errors of a command, in a folder that holds data.xlsx."""

    def run(command):
        try:
            status = main(shlex.split(command))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    write_book(tmp_path / "data.xlsx")
    return run


def test_report_says_what_it_took_what_it_found_and_where_it_went(run):
    status, out, err = run("report data.xlsx")
    assert (status, err) == (0, "")
    for expected in (
        "y: time (Data!C1:C26)",
        "x: cases (Data!A1:A26), distance (Data!B1:B26)",
        "Rows: 25 used",
        "time = 2.34123 + 1.61591*cases + 0.0143848*distance",
        "R-squared 0.959594",
        "Checks: Problem",
        "Report: data-report.xlsx, sheet Regression",
    ):
        assert expected in out


def test_json_has_null_for_what_is_undefined(run):
    Path("exact.csv").write_text("x,y\n1,3\n2,5\n3,7\n4,9\n")
    status, out, _ = run("report exact.csv --json --dry-run")
    line = json.loads(out)
    assert (status, line["input"], line["error"], "predictions" in line) == (0, "exact.csv", None, False)
    assert (line["output"], line["coefficients"], line["stats"]["F"]) == (None, {"Intercept": 1, "x": 2}, None)
    (point,) = json.loads(run("report exact.csv --json --predict A3")[1])["predictions"]
    assert point["Fitted"] == 5


def test_json_says_as_much_as_the_summary(run):
    rows = "".join(f"{n},{a},{2 * a},{'$' if n == 9 else ''}{y}\n" for n, (a, _, y) in enumerate(DELIVERY[1:], 1))
    Path("untidy.csv").write_text(f"No,cases,twice,time\n{rows}26,5,10,\n")
    command = "report untidy.csv --exclude 4:6 --dry-run"
    line, printed = json.loads(run(f"{command} --json")[1]), run(command)[1]
    assert (line["y"], line["x"], line["dropped"]) == ("time", ["cases", "twice"], ["twice"])
    assert (line["rows_used"], sorted(line["left_out"].values())) == (22, [[4, 5, 6], [27]])
    assert list(line["passed_over"]) == ["No"]
    assert line["worst_check"] in [check["Result"] for check in line["card"]]
    assert "determine them: twice" in printed
    for sentence in [*line["notes"], line["converted"][0], line["equation"], line["finding"]]:
        assert sentence in printed


def test_the_summary_says_what_the_report_says_when_a_job_leads(run):
    noise = [0.3, -0.2, 0.1, -0.4, 0.2, 0.0, -0.1, 0.4, -0.3, 0.1, -0.2, 0.2]
    rows = [f"{site},{x},{slope * x + e}\n" for site, slope in (("a", 1), ("b", 9)) for x, e in enumerate(noise)]
    Path("sites.csv").write_text("site,x,y\n" + "".join(rows))
    command = "report sites.csv -y y -x x"
    pooled = json.loads(run(f"{command} --json --dry-run")[1])
    for question in ("--group site", "--agreement"):
        line = json.loads(run(f"{command} {question} --json --summary all.xlsx")[1])
        printed = run(f"{command} {question} --dry-run")[1]
        cells = {cell for row in openpyxl.load_workbook(line["output"])["Regression"].values for cell in row}
        flagged = [check["Evidence"] for check in line["card"] if check["Result"] in ("Caution", "Problem")]
        assert {line["headline"], *line["sentences"], *flagged} <= cells
        assert line["card"] != pooled["card"]
        assert (line["headline"] in printed, pooled["equation"] in printed) == (True, False)
        assert line["headline"] in list(openpyxl.load_workbook("all.xlsx").active.values)[1]
    assert (line["equation"], line["coefficients"]) == ("", {})  # a comparison of methods shows no such fit


def test_a_linear_report_loads_nothing_that_it_does_not_use(tmp_path):
    listing = "import atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    book = write_book(tmp_path / "plain.xlsx", [row[:2] + row[3:] for row in shop(levels=["one"])])
    loaded = run_xlreg("report", book, first=listing).stderr.split()
    unused = (
        r"scipy\.(stats|optimize|linalg)|openpyxl|chardet|olefile|tqdm|multiprocessing|xlreg\.(api|actions|functions|examples"
        r"|hosts\.(excel|calc|browser|cli\.summary)|models\.(curve|generalized)|numerics\.(nonlinear|likelihood)"
        r"|files\.(evaluate|readers\.(ods|xls|xlsb|text)$)|tasks\.(?!explain|compare)\w+\.report)"
    )
    assert "xlreg.models.linear" in loaded
    assert [name for name in loaded if re.match(unused, name)] == []


def test_the_answer_to_any_question_is_printed_and_summed_up(run):
    line = json.loads(run("report data.xlsx --validate 5 --json --summary all.xlsx")[1])
    assert line["validation"][0] == {"Statistic": "Observations", "Fitted rows": 20, "Test rows": 5}
    assert ["Observations", "20", "5"] in map(str.split, run("report data.xlsx --validate 5")[1].splitlines())
    assert list(openpyxl.load_workbook("all.xlsx")["Validation"].values)[1] == ("data.xlsx", "Observations", 20, 5)


def test_python_is_advised_in_its_own_words(run):
    with pytest.raises(xlreg.XlregError, match="errors='newey-west'"):
        xlreg.report("data.xlsx", lags=2)


@pytest.mark.skipif(sys.platform == "win32", reason="there it installs the add-in")
def test_install_says_what_there_is_without_excel(run):
    status, _, err = run("install")
    assert (status, "xlreg install --calc" in err, "xlreg web" in err) == (1, True, True)


def test_the_command_in_a_report_makes_the_same_fit(run):
    options = {"terms": "cases + distance^2", "weights": "1/y", "level": 0.99, "intercept": False, "exclude": [10, 23]}
    outcome = xlreg.report("data.xlsx", y="time", **options)
    cells = (str(cell) for row in openpyxl.load_workbook(outcome.output)["Regression"].values for cell in row)
    (command,) = (cell.removeprefix("xlreg ") for cell in cells if cell.startswith("xlreg report data.xlsx"))
    line = json.loads(run(f"{command} --json")[1])
    assert (line["coefficients"], line["stats"]["Observations"]) == (outcome.coefficients, 23)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("report missing.xlsx", 1, "missing.xlsx: There is no such file"),
        ("report *.csv", 1, "*.csv: There is no file to read"),
        ("report data.xlsx -y tme", 1, 'Did you mean "time"?'),
        ("report data.xlsx --range A1:C3", 1, "rows"),
        ("report data.xlsx --into missing.xlsx", 1, "--into missing.xlsx"),
        ("report data.xlsx -o data.xlsx/out.xlsx", 1, "could not be written"),
        ("eval missing.xlsx REG.HELP()", 1, "missing.xlsx: There is no such file"),
        ("eval data.xlsx 'REG.COEF(A1:B26, C1:C20)'", 1, "26"),
        ("eval data.xlsx 'REG.RSQ(A1:C26, \"tme\")'", 1, 'Did you mean "time"?'),
        ("", 2, "COMMAND"),
        ("report data.xlsx --level 0.05", 2, "confidence level"),
        ("report data.xlsx --lags 2", 2, "--errors newey-west"),
        ("report data.xlsx --jobs 0", 2, "--jobs must be"),
        ("report data.xlsx -o data.xlsx --force", 2, "--in-place"),
        ("report data.xlsx -y cases -y time", 2, "-y is given twice"),
        ("report data.xlsx --level 0.9 --level 0.99", 2, "--level is given twice"),
        ("report data.xlsx --ahead soon", 2, "ahead must be"),
        ("eval data.xlsx 'REG.COEF(A1:B26, C1:C26, \"lags\", 2)'", 1, '"errors", "newey-west"'),
        ("report data.xlsx --in", 2, "unrecognized"),
    ],
)
def test_failures(run, command, status, message):
    before = Path("data.xlsx").read_bytes()
    result = run(command)
    assert result[:2] == (status, "")
    assert message in result[2]
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"data.xlsx": before}


def test_a_fault_of_xlreg_is_named_without_a_traceback(run, monkeypatch):
    monkeypatch.setattr("xlreg.files.attach.render", lambda *given, **named: 1 / 0)
    status, _, err = run("report data.xlsx")
    assert (status, err.count("\n"), "ZeroDivisionError" in err) == (1, 1, True)


def test_an_edited_summary_stops_the_run_before_it_starts(run):
    write_book(Path("all.xlsx"), titles=["Summary"])
    status, _, err = run("report . --summary all.xlsx")
    assert (status, "--force" in err, Path("data-report.xlsx").exists()) == (1, True, False)
    assert run("report . --summary all.xlsx --force")[0] == run("report . --summary all.xlsx")[0] == 0
    assert sorted(os.listdir()) == ["all.xlsx", "data-report.xlsx", "data.xlsx"]  # noqa: PTH208


def test_eval_formats(run):
    rows = xlreg.call("REG.ANOVA", DELIVERY, "time")
    command = "eval data.xlsx '=REG.ANOVA(A1:B26, C1:C26)'"
    assert run(command)[1].splitlines()[1].split()[:5] == ["Model", "2", "5550.81", "2775.41", "261.235"]
    assert json.loads(run(f"{command} --format json")[1]) == rows
    assert list(csv.reader(run(f"{command} --format csv")[1].splitlines())) == [list(map(str, row)) for row in rows]
    for name in ("csv", "json"):
        assert float(run(f"eval data.xlsx 'REG.RSQ(A1:B26, C1:C26)' --format {name}")[1]) == pytest.approx(
            rows[1][2] / rows[3][2], rel=1e-14
        )


def test_csv_text_stays_text(run):
    lines = (f"{-a},{b},{a * b},{time}\n" for a, b, time in DELIVERY[1:])
    Path("odd.csv").write_text('=1+1,@x,"a""b\x1b",y\n' + "".join(lines))
    rows = list(csv.reader(run("eval odd.csv 'REG.COEF(A1:C26, D1:D26)' --format csv")[1].splitlines()))
    assert [row[0].strip() for row in rows[2:]] == ["'=1+1", "'@x", 'a"b']
    assert float(rows[2][1]) < 0


def test_install_builds_the_add_in(run):
    status, out, _ = run("install --to built")
    assert (status, "xlreg.xlam" in out, Path("built/xlreg.xlam").exists()) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--help"], ["eval"]),
        (["--version"], [xlreg.__version__]),
        (["report", "-h"], [f"--{n}" for n in [*MODEL_OPTIONS, *QUESTIONS]]),
    ],
)
def test_help_needs_no_numpy(arguments, expected):
    result = run_xlreg(*arguments, first="sys.modules['numpy'] = None")
    assert (result.returncode, [word for word in expected if word not in result.stdout]) == (0, [])


def test_a_console_that_lacks_a_letter(tmp_path):
    book = write_book(tmp_path / "a.xlsx", [["cases", "Δ", "時間"], *DELIVERY[1:]])
    result = run_xlreg("report", book, "--dry-run", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (result.returncode, result.stderr, r"\u0394" in result.stdout) == (0, "", True)


def test_a_closed_pipe_ends_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"capture_output": False, "stdout": writer, "stderr": subprocess.PIPE}
    result = run_xlreg("eval", write_book(tmp_path / "a.xlsx"), "REG.HELP()", **streams)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, "")
