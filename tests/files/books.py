"""Small files to read, and what xlreg takes from them."""

import csv
import zipfile
from io import BytesIO

import xlsxwriter

from xlreg.examples import DELIVERY
from xlreg.files.book import open_book
from xlreg.finding.find import find
from xlreg.reading.rules import read_dataset

HEADER, *BODY = DELIVERY
CLEAN = {name: [float(row[position]) for row in BODY] for position, name in enumerate(HEADER)}
SHEET_PART = "xl/worksheets/sheet1.xml"


def workbook(path, change=None, **sheets):
    """Each sheet is a list of rows. `change(book, first_sheet)` may add more."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in (sheets or {"Data": DELIVERY}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if change:
            change(book, book.worksheets()[0])
    return path


def text_file(path, rows=DELIVERY, encoding="utf-8", decimal=".", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(
            [str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row] for row in rows
        )
    return path


def edited(path, part, change):
    """Rewrite one part of a zip, with `change(bytes)`."""
    with zipfile.ZipFile(BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return path


def chosen(path, y=None, **choices):
    return find(open_book(path), {"y": y, **choices})


def dataset(path, **choices):
    choice = chosen(path, **choices)
    return read_dataset(choice.x, choice.y, choice.options)


def values(data):
    """The predictors and then y, by name."""
    return {variable.name: variable.values.tolist() for variable in [*data.predictors.values(), data.y]}
