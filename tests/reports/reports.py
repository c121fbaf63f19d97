"""Reports of example data, and reading them back."""

from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
from lxml import etree

import xlreg
from xlreg.cells.area import Area
from xlreg.cells.arrays import as_range
from xlreg.files.new_workbook import zipped
from xlreg.options import Questions
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.job import Study, answered

AWKWARD_LEVELS = ["a,b", 'say "hi"', "*", "=1+1", "1-2", "z" * 300]


def columns(**named):
    """Rows, with the names first."""
    return [list(named), *map(list, zip(*(np.asarray(values).tolist() for values in named.values()), strict=True))]


def shop(rows=40, levels=("north", "south", "west")):
    random = np.random.default_rng(7)
    price, area, site = random.uniform(2, 9, rows), random.uniform(20, 80, rows), np.arange(rows) % len(levels)
    sales = 40 - 2 * price + 0.3 * area + 3 * site + random.normal(0, 2, rows)
    return columns(price=price, area=area, site=np.array(levels)[site], sales=sales)


def fitted(rows, date1904=False, **options):
    """As if the rows stood at A1 of the sheet Data, with y last."""
    *x, y = map(list, zip(*rows, strict=True))
    x, y = Area(x, 1, 1, "Data", date1904=date1904), Area([y], 1, len(x) + 1, "Data", date1904=date1904)
    return xlreg.fit(x, y, **options)


class Report:
    def __init__(self, model, source=Source("book.xlsx", "xlreg report book.xlsx"), **new):  # noqa: B008
        new = {name: as_range(cells) for name, cells in new.items()}
        self.content = zipped(
            render(
                compose(answered(Study(model.model, Questions(new.get("new_x"), new.get("new_y")))), source),
                "Regression",
            )
        )
        self.book = openpyxl.load_workbook(BytesIO(self.content), data_only=True)
        self.sheet = self.book["Regression"]
        self.rows = [list(row) for row in self.sheet.values]

    def row_of(self, label, after=0):
        """Not that of a link to it."""
        rows = (number for number, row in enumerate(self.rows, 1) if number > after and row[0] == label)
        return next(number for number in rows if not self.sheet.cell(number, 1).hyperlink)

    def table(self, heading, first_label, count):
        """The filled cells of so many rows, from a table's header on. The first screen has no heading."""
        top = self.row_of(first_label, after=self.row_of(heading) if heading else 0)
        return filled(self.rows[top - 1 : top - 1 + count])

    @property
    def text(self):
        return "\n".join(cell for row in self.rows for cell in row if isinstance(cell, str))

    def parts(self, prefix):
        with ZipFile(BytesIO(self.content)) as archive:
            return [etree.fromstring(archive.read(name)) for name in archive.namelist() if name.startswith(prefix)]

    @property
    def charts(self):
        return self.parts("xl/charts/")


def filled(rows):
    return [
        [cell if isinstance(cell, int | float) else str(cell) for cell in row if cell not in (None, "")] for row in rows
    ]
