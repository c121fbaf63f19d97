"""Rebuilds the example workbooks beside this file: python -m workbook_templates.build [NAME...]

A file that Excel did not save cannot hold a live REG formula. So each formula stands as text, under a heading and above
the values that it gives, and the ribbon's Examples button enters it in their place.
"""

import sys
import textwrap
from importlib import import_module
from io import BytesIO
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.worksheet.table import Table, TableColumn
from openpyxl.xml.functions import tostring

from workbook_templates import contents
from workbook_templates.contents import CHECK_WIDTHS
from xlreg.actions.form import STATING
from xlreg.cells.address import column_letters
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.files.new_workbook import zipped
from xlreg.reports.xlsx import styles
from xlreg.reports.xlsx.measure import text_height
from xlreg.reports.xlsx.workbook import Settings, Workbook
from xlreg.results.formats import number_format

LINE_LENGTH = 125
FORMULA = styles.PLAIN.but(colour=styles.BLUE)

HOW_TO_READ = (
    "Below each formula are the values that it gives. With the xlreg add-in, open this workbook from Regression > "
    "Examples, and they are live. Every REG function takes x first and then y; Excel's SLOPE and LINEST take y first."
)


WORKBOOKS = {page.name: import_module(f"{contents.__name__}.{page.name}") for page in iter_modules(contents.__path__)}


def build(name: str) -> bytes:
    workbook = Workbook(title=WORKBOOKS[name].TITLE)
    for example in WORKBOOKS[name].SHEETS:
        _add_data(workbook, example)
    with TemporaryDirectory() as folder:
        path = Path(folder, "data.xlsx")
        path.write_bytes(zipped(workbook))
        data = open_book(path)
    for example in WORKBOOKS[name].SHEETS:
        _add_results(workbook.sheets[example.sheet], example, data)
    return _packed_alike(zipped(workbook))


def _add_data(workbook, example):
    sheet = workbook.add_sheet(example.sheet)
    for top, rows in ((1, example.rows), (len(example.rows) + 3, example.below)):
        for down, row in enumerate(rows):
            for column, value in enumerate(row, 1):
                if value is not None:
                    sheet.put(top + down, column, value, (styles.NUMBER if down else styles.HEADER).but(across="right"))
    if len(example.rows) > 1 and not example.is_plate:
        cells = f"A1:{column_letters(len(example.rows[0]))}{len(example.rows)}"
        columns = [TableColumn(number, name=name) for number, name in enumerate(example.rows[0], 1)]
        table = Table(len(workbook.sheets), example.sheet.replace(" ", "_"), cells, tableColumns=columns)
        sheet.tables.append(tostring(table.to_tree()))
    sheet.widths = [*_data_widths(example), *example.widths]
    sheet.settings = Settings(grid_lines=_is_blank(example), paper="landscape")


def _add_results(sheet, example, data):
    left = 1 + len(_data_widths(example))
    sheet.put(1, left, example.title, styles.TITLE.but(size=14))
    lines = [line for text in (example.about, HOW_TO_READ) for line in textwrap.wrap(text, LINE_LENGTH)]
    if example.options:
        pairs = ", ".join(f'"{name}", "{text}"' for name, text in example.options.items())
        lines.append(f"{STATING} {pairs}")
    for row, line in enumerate(lines, 2):
        sheet.put(row, left, line, styles.NOTE.but(wrap=False))
    row = len(lines) + 3
    for heading, formula in example.formulas.items():
        sheet.put(row, left, heading, styles.HEADING.but(size=11, line=None))
        sheet.put(row + 1, left, f"={formula}", FORMULA)
        result = [] if _is_blank(example) else evaluate(data, formula, example.sheet)
        rows = result if isinstance(result, list) else [[result]]
        for down, values in enumerate(rows):
            _add_row(sheet, row + 2 + down, left, values, _is_header(rows, down), example.widths)
        row += len(rows) + 3


def _data_widths(example):
    """With a narrow gap before the results."""
    columns = max([3, *map(len, example.rows[:1]), *map(len, example.below[:1])])
    return [8] * columns + [3] if example.is_plate else [14, *[12] * (columns - 1), 3] if example.rows else []


def _is_blank(example):
    return len(example.rows) == 1


def _is_header(rows, down):
    """Text in several columns, at the top or after a gap."""
    is_text = all(isinstance(value, str) for value in rows[down]) and any(rows[down][1:])
    return is_text and (down == 0 or not any(rows[down - 1]))


def _add_row(sheet, row, left, values, is_header, widths):
    """No cell is merged, because a formula cannot spill into one."""
    for across, value in enumerate(values):
        style = styles.HEADER if is_header else styles.PLAIN
        if isinstance(value, float):
            style = style.but(number_format=number_format(value))
        if widths is CHECK_WIDTHS and across:
            style = style.but(wrap=True, across="left", indent=1)
            sheet.heights[row] = max(sheet.heights.get(row, 0), text_height(value, style, widths[across]))
        elif across:
            is_remark = isinstance(value, str) and not is_header
            style = style.but(wrap=False, across="left" if is_remark else "right", indent=int(is_remark))
        if value != "":
            sheet.put(row, left + across, value, style)


def _packed_alike(content):
    """With zlib, since isal's bytes may differ from one processor to another."""
    result = BytesIO()
    with ZipFile(BytesIO(content)) as source, ZipFile(result, "w") as archive:
        for name in source.namelist():
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, source.read(name), ZIP_DEFLATED)
    return result.getvalue()


if __name__ == "__main__":
    for name in sys.argv[1:] or WORKBOOKS:
        Path(__file__).with_name(f"{name}.xlsx").write_bytes(build(name))
