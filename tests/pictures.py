"""Rebuilds the pictures in docs/images: python -m tests.pictures [NAME...]

A report's picture is its first printed page, as LibreOffice draws it, and needs the extra `pictures`. `calc` and `web`
are screenshots, which need what .ci/calc and .ci/browser install.
"""

import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import load_workbook
from PIL import Image, ImageOps

from tests.needs import ROOT, program
from tests.office import converted
from xlreg.hosts.cli import main as cli

# Each picture's template, and the options of its report.
REPORTS = {
    "report": "delivery_time.xlsx",
    "explain": "study_hours.xlsx",
    "yes-no": "churn.xlsx",
    "compare": "pay_study.xlsx --between sex",
    "predict": "pay_study.xlsx --task predict",
    "forecast": "forecasting.xlsx --sheet Sales --task forecast",
    "savings": "forecasting.xlsx --sheet Energy --task savings",
    "curve": "dose_response.xlsx --task curve",
    "calibrate": "calibration.xlsx --task calibrate",
    "agreement": "two_methods.xlsx --task agreement",
    "shelf-life": "stability.xlsx --limit 95",
    "experiment": "experiment.xlsx --sheet Factorial --task experiment",
}
RECRUITS = [["Analyst", "Female", 1], ["Senior", "Male", 6]]  # the rows that the guide to predicting adds
# The command that takes each screenshot, and the pictures that it writes.
SCREENSHOTS = {
    "calc": ([ROOT / ".ci/calc", "python", "-m", "tests.calc.office.picture"], ["calc", "report-dialog"]),
    "web": ([sys.executable, "-m", "tests.browser.page.screenshot"], ["web"]),
}
IMAGES = ROOT / "docs/images"
DOTS_PER_INCH, MARGIN, COLOURS = 110, 12, 256
FOOTER_INCHES = 0.55


def draw_reports(names):
    with TemporaryDirectory() as folder:
        books = [Path(folder, f"{name}.xlsx") for name in names]
        for book in books:
            template, *options = REPORTS[book.stem].split()
            data = ROOT / "workbook_templates" / template
            if book.stem == "predict":
                data = _with_recruits(data, Path(folder))
            assert cli.main(["report", str(data), "-o", str(book), *options]) == 0
        for pdf in converted(books, "pdf", folder):
            _save(_cropped(_first_page_of_report(pdf)), pdf.stem)


def take_screenshots(command, names):
    subprocess.run(command, cwd=ROOT, check=True)
    for name in names:
        _save(Image.open(IMAGES / f"{name}.png").convert("RGB"), name)


def _save(picture, name):
    """Keep few colours, for a small file. The default method would turn a rare colour, such as one marker's, grey."""
    small = picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def _with_recruits(template, folder):
    book = load_workbook(template, data_only=True)
    for row, recruit in enumerate(RECRUITS, 38):
        for column, value in enumerate(recruit, 1):
            book.active.cell(row, column, value)
    book.save(folder / template.name)
    return folder / template.name


def _first_page_of_report(pdf):
    """Return the report's first page, which comes after the template's own sheets."""
    pages = subprocess.check_output([program("pdftotext"), pdf, "-"], text=True).split("\f")
    page = str(next(number for number, text in enumerate(pages, 1) if "y: " in text and " rows used, " in text))
    command = [program("pdftoppm"), "-png", "-r", str(DOTS_PER_INCH), "-f", page, "-l", page, pdf]
    return Image.open(BytesIO(subprocess.check_output(command))).convert("RGB")


def _cropped(page):
    """Cut off the footer and the blank paper."""
    body = page.crop((0, 0, page.width, page.height - round(FOOTER_INCHES * DOTS_PER_INCH)))
    return ImageOps.expand(body.crop(ImageOps.invert(body).getbbox()), MARGIN, "white")


if __name__ == "__main__":
    chosen = sys.argv[1:] or [*REPORTS, *SCREENSHOTS]
    if reports := [name for name in chosen if name not in SCREENSHOTS]:
        draw_reports(reports)
    for name in SCREENSHOTS.keys() & chosen:
        take_screenshots(*SCREENSHOTS[name])
