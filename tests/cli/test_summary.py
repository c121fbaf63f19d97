from pathlib import Path

import openpyxl

from xlreg.files.request import Answer, Outcome
from xlreg.hosts.cli.summary import save_summary


def test_a_row_for_each_input(tmp_path):
    rows = [{"Point": 1, "Fitted": 3.5, "Note": ""}, {"Point": 2, "Fitted": None, "Note": "@x"}]
    line = Outcome(
        Path("=a.csv"),
        output=tmp_path / "out" / "50% #1 é-report.xlsx",
        sheet="Regression 2",
        coefficients={"Intercept": 0.1 + 0.2, "p": 2.0},
        stats={"p": 0.001, "PRESS": None},
        worst_check="Caution",
        std_errors={"Intercept": 0.5, "p": 0.25},
        p_values={"Intercept": 0.6, "p": 1e-9},
        answers={"predictions": Answer("Predictions", rows, {"Prediction 1": 3.5, "Prediction 2": None})},
    )
    other = Outcome(Path("c.csv"), coefficients={"Intercept": 1.0, "z\x07": 4.0}, worst_check="OK")
    save_summary(
        tmp_path / "all" / "summary.xlsx", [line, Outcome(Path("b.csv"), error="=bad"), other], [tmp_path], force=False
    )

    book = openpyxl.load_workbook(tmp_path / "all" / "summary.xlsx")
    assert {column[0]: column[1:] for column in book["Summary"].iter_cols(values_only=True)} == {
        "Input": ("=a.csv", "b.csv", "c.csv"),
        "Report": ("50% #1 é-report.xlsx", None, None),
        "Error": (None, "=bad", None),
        "Worst check": ("Caution", None, "OK"),
        "Finding": (None, None, None),
        "Equation": (None, None, None),
        "Coefficient: Intercept": (0.1 + 0.2, None, 1),
        "Coefficient: p": (2, None, None),
        "Coefficient: z ": (None, None, 4),
        "Std error: Intercept": (0.5, None, "#N/A"),
        "Std error: p": (0.25, None, None),
        "Std error: z ": (None, None, "#N/A"),
        "p: Intercept": (0.6, None, "#N/A"),
        "p: p": (1e-9, None, None),
        "p: z ": (None, None, "#N/A"),
        "p": (0.001, None, None),
        "PRESS": ("#N/A", None, None),
        "Prediction 1": (3.5, None, None),
        "Prediction 2": ("#N/A", None, None),
    }
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}
    link = book["Summary"]["B2"].hyperlink
    assert (link.target, link.location) == ("../out/50%25%20%231%20é-report.xlsx", "'Regression 2'!A1")
    points = [("Input", "Point", "Fitted", "Note"), ("=a.csv", 1, 3.5, None), ("=a.csv", 2, "#N/A", "@x")]
    assert list(book["Predictions"].values) == points
