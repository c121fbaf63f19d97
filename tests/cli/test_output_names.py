from pathlib import Path

import pytest

from xlreg import XlregError
from xlreg.files.request import Request
from xlreg.hosts.cli.command_text import on_the_command_line
from xlreg.hosts.cli.paths import plan
from xlreg.spelling import spelled


def outputs(inputs, output=None, summary=None, **choices):
    with spelled(on_the_command_line):
        jobs = plan([*map(Path, inputs.split())], Request(**choices), output, summary and Path(summary))
    return " ".join(job.output.as_posix() for job in jobs)


@pytest.mark.parametrize(
    ("inputs", "choices", "expected"),
    [
        ("in/a.xlsx in/b.XLSM c.v2.xls", {}, "in/a-report.xlsx in/b-report.xlsm c.v2-report.xlsx"),
        ("a.csv a.xlsx", {}, "a-csv-report.xlsx a-report.xlsx"),
        ("a.xlsx A.xlsx", {}, "a-report.xlsx A-2-report.xlsx"),
        ("é.xlsx e\u0301.xlsx", {}, "é-report.xlsx e\u0301-2-report.xlsx"),
        ("a.xlsx a-report.xlsx", {}, "a-2-report.xlsx a-report-report.xlsx"),
        ("may/a.xlsx june/a.xlsx", {"output": "out"}, "out/a-report.xlsx out/a-2-report.xlsx"),
        ("a.csv", {"output": "v1.2/"}, "v1.2/a-report.xlsx"),
        ("a.csv", {"output": "b.xlsx"}, "b.xlsx"),
        ("a.csv", {"into": Path("house.xltm")}, "a-report.xlsm"),
        ("a.xlsx b.xlsx", {"in_place": True}, "a.xlsx b.xlsx"),
        ("a.csv", {"in_place": True, "into": Path("house.xlsx")}, "house.xlsx"),
    ],
)
def test_names(inputs, choices, expected):
    assert outputs(inputs, **choices) == expected


@pytest.mark.parametrize(
    ("inputs", "choices", "message"),
    [
        ("a.xlsx", {"output": "sub/../A.xlsx", "force": True}, "use --in-place"),
        ("a.csv", {"output": "house.xlsx", "into": Path("house.xlsx")}, "use --in-place"),
        ("a.csv b.csv", {"output": "c.xlsx"}, "Give -o a folder"),
        ("a.csv", {"output": "c.pdf"}, r"ends in \.xlsx"),
        ("a.xlsx", {"output": "c.xlsx", "in_place": True}, "one of the two"),
        ("a.xlsx", {"summary": "a.xlsx", "force": True}, "--summary would replace"),
        ("a.xlsx", {"summary": "c.xlsx", "output": "c.xlsx"}, "--summary would replace"),
        ("a.xlsx", {"summary": "c.csv"}, r"ends in \.xlsx"),
    ],
)
def test_refusals(inputs, choices, message):
    with pytest.raises(XlregError, match=message):
        outputs(inputs, **choices)
