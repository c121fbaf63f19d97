"""Draws calc.png and report-dialog.png in docs/images: .ci/calc python -m tests.calc.office.picture"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.calc.office.driver import running_office
from tests.calc.office.screen import Screen
from tests.needs import ROOT
from xlreg.examples import HELP_SHEET

FORMULAS = {"E1": "COEF", "E6": "ANOVA", "E11": "EXPLAIN"}
BOLD, RIGHT = 150, 3
WIDTHS = [1500, 1900, 1600, 600, 2700, *[2500] * 7, 3000]  # in hundredths of a millimetre

with TemporaryDirectory() as home, running_office(Path(home), "gtk3") as office:
    book, screen = office.open(rows=[row[:3] for row in HELP_SHEET], Hidden=False), Screen(office)
    screen.maximize(book)
    book.document.setTitle("Delivery times")
    book.sheet.CharFontName, book.sheet.CharHeight = "Carlito", 11
    for address, name in FORMULAS.items():
        book.enter(address, f"=REG.{name}(A1:B26;C1:C26)")
    for cells in ("A1:C1", "E1:M1", "E6:J6"):
        book[cells].CharWeight, book[cells].CellBackColor = BOLD, 0xE8F0F8
    for cells in ("A1:C1", "F1:M1", "F6:J6"):
        book[cells].HoriJustify = RIGHT
    figures = book.document.NumberFormats.addNew("[<0.0001]0.0E+00;0.0000", book.document.CharLocale)
    book["F2:M4"].NumberFormat = book["G7:J9"].NumberFormat = figures
    for column, width in enumerate(WIDTHS):
        book.sheet.Columns[column].Width = width
    book.document.CurrentController.select(book["E1"])
    (ROOT / "docs/images").mkdir(exist_ok=True)
    screen.picture("readme").save(ROOT / "docs/images/calc.png", optimize=True)

    book = office.open(rows=[row[:3] for row in HELP_SHEET], Hidden=False)
    done = screen.command(book, "report")
    screen.wait_for("Report")
    screen.picture("report-dialog").crop(screen.window_frame()).save(
        ROOT / "docs/images/report-dialog.png", optimize=True
    )
    screen.finish(done, "Escape")
