"""A report is laid out on a worksheet from the top down, and ends with its working and its recipe."""

import math
from collections.abc import Iterable

from xlreg import limits
from xlreg.cells.address import Address
from xlreg.finding.past_output import SIGNATURE
from xlreg.numerics.precise import quiet
from xlreg.reports.xlsx import front
from xlreg.reports.xlsx.charts import Placed, add_charts, least_height
from xlreg.reports.xlsx.fingerprint import fingerprint_of
from xlreg.reports.xlsx.markup import CELL_TEXT
from xlreg.reports.xlsx.page import NUMBER_WIDTH, ROW_HEIGHT, Page, Piece, SheetWorking
from xlreg.reports.xlsx.styles import HEADING, LABEL, LINK, NOTE, REMARK, TEXT, TITLE
from xlreg.reports.xlsx.table_layout import add_long_table, add_table
from xlreg.reports.xlsx.what_if import WhatIfCells
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results import glossary, recipe
from xlreg.results.plot import Plot
from xlreg.results.recipe import Recipe
from xlreg.results.report import MOST_SHORT_ROWS, Block, Charts, Definitions, Paragraph, Report, RowTable
from xlreg.results.table import Table
from xlreg.results.what_if import WhatIf

# Labels, numbers and notes, which fit a screen of 1,280 pixels. The first five columns are half of the page.
WIDTHS = (30, *[NUMBER_WIDTH] * 9, 18)
CHART_ROWS = 16
FRONT_CHART_ROWS = 13  # below the first picture, so that both fit a laptop's screen
MOST_ABOVE_THE_CARD = 14  # rows; more would push it off page one
MOST_ON_THE_SHEET = 2_000  # rows of an answer; a longer one gets a sheet of its own
LAST_LONG_ROW = limits.SHEET_ROWS - 40_000  # leaves room for the notes and the working rows
FURTHER_SHEET_ROWS = limits.SHEET_ROWS - 2


@quiet
def render(report: Report, name: str, taken: Iterable[str] = ()) -> Workbook:
    """Lay out the sheet `name`. Tables too long for it go on in sheets called "NAME (...)", unless `taken`."""
    return _ReportSheet(report, name, taken).laid_out()


class _ReportSheet:
    def __init__(self, report: Report, name: str, taken: Iterable[str]) -> None:
        self.report, self.workbook = report, Workbook(report.date1904, taken=list(taken))
        self.page = Page(self.workbook, name, WIDTHS)
        self.charts: list[Placed] = []
        self.what_ifs: list[WhatIfCells] = []

    def laid_out(self) -> Workbook:
        page, report = self.page, self.report
        front.add_title(page, report)
        links_row = page.row
        page.space(18)
        page.space(6)
        self.charts.append(front.add_summary(page, report))
        is_brief = sum(map(_rows_of, report.summary.below)) <= MOST_ABOVE_THE_CARD
        if not is_brief:
            front.add_card(page, report.card)
        for block in report.summary.below:
            self._add(block, "results", after_another=True, chart_rows=FRONT_CHART_ROWS)
        if is_brief:
            front.add_card(page, report.card)
        else:
            page.keep_on_page_one()
        end_of_answer = page.row
        for title, blocks, is_answer in report.sections:
            page.heading(title.label)
            for place, block in enumerate(blocks):
                self._add(block, title.label.lower(), place > 0 and not isinstance(blocks[place - 1], Paragraph))
            end_of_answer = page.row if is_answer else end_of_answer
        front.add_links(page, links_row)
        page.end_printing(end_of_answer)
        for subject, form in report.forms.items():
            sheet = Page(self.workbook, f"{page.name} ({subject})", [NUMBER_WIDTH] * len(form.fields))
            add_table(sheet, form, report.formats)
        recipe_row = self._add_working()
        if report.recipe:
            self._add_recipe(report.recipe, recipe_row)
        return self.workbook

    def _add(self, block: Block, subject: str, after_another: bool, chart_rows: int = CHART_ROWS) -> None:
        page = self.page
        if after_another and not (isinstance(block, Paragraph) and block.is_note):
            page.space(9)
            page.start_part()
        match block:
            case Table() if len(block) <= MOST_SHORT_ROWS:
                add_table(page, block, self.report.formats)
            case Table() if len(block) <= MOST_ON_THE_SHEET and len(block.fields) <= len(page.widths):
                add_long_table(page, block, slice(None), self.report.formats)
                page.notes(block.notes)
            case Table():
                self._add_further_sheets(block, 0, subject)
                page.notes(block.notes)
            case RowTable(table):
                page.notes(table.notes)
                room = LAST_LONG_ROW - page.row
                self._add_further_sheets(table, room, subject)
                add_long_table(page, table, slice(room), self.report.formats)
            case Paragraph(text, is_note):
                page.text(text, NOTE if is_note else TEXT)
            case Definitions(texts):
                for label, text in texts.items():
                    page.line([Piece(label, LABEL), Piece(text, REMARK, len(page.widths) - 1)])
            case Charts(plots):
                self._leave_room_for(plots, chart_rows)
            case WhatIf():
                self.what_ifs.append(WhatIfCells(page, block))

    def _leave_room_for(self, plots: tuple[Plot, ...], least_rows: int) -> None:
        """They go two abreast."""
        page = self.page
        halves = (1, front.LEFT_HALF), (front.LEFT_HALF + 1, len(page.widths))
        for first in range(0, len(plots), 2):
            if first:
                page.start_part()
            pair, top = plots[first : first + 2], page.row
            page.row += max(least_rows, math.ceil(max(map(least_height, pair)) / ROW_HEIGHT))
            for plot, (left, right) in zip(pair, halves, strict=False):
                self.charts.append(Placed(plot, Address(top, left, page.row - 1, right), page.height_from(top)))

    def _add_further_sheets(self, table: Table, start: int, subject: str) -> None:
        """Add sheets for the table's rows from `start` on, each with a link from the report."""
        widths = [*[NUMBER_WIDTH] * (len(table.fields) - 1), 70 if table.fields[-1] == glossary.NOTE else NUMBER_WIDTH]
        for number, first in enumerate(range(start, len(table), FURTHER_SHEET_ROWS), 1):
            suffix = subject if number == 1 else f"{subject} {number}"
            page = Page(self.workbook, f"{self.page.name} ({suffix})", widths)
            title = Piece(subject.capitalize(), TITLE, len(widths) - 1)
            page.line([title, Piece(SIGNATURE, NOTE.but(across="right"))])
            add_long_table(page, table, slice(first, first + FURTHER_SHEET_ROWS), self.report.formats)
            label = f"{table.header[0]} {table.columns[0][first]}"
            self.page.text(f'From {label} on, the table is in the sheet "{page.name}".', LINK)
            self.page.sheet.link(self.page.row - 1, 1, page.name)

    def _add_working(self) -> int:
        """Return the row that is kept for the recipe."""
        page = self.page
        page.line([Piece("Working", HEADING, len(page.widths))], least=33)
        page.notes(["These rows hold what Refresh, the charts and the what-if block draw on."])
        recipe_row = page.row
        page.line([Piece(recipe.LABEL if self.report.recipe else None, NOTE)])
        working = SheetWorking(page)
        add_charts(page.sheet, self.charts, working, self.report.date1904)
        for cells in self.what_ifs:
            cells.connect(working)
        working.finish()
        return recipe_row

    def _add_recipe(self, made_by: Recipe, row: int) -> None:
        """It comes last, since it holds the fingerprint of all the rest."""
        own, *further = self.workbook.sheets.values()
        inputs = [row for cells in self.what_ifs for row in cells.rows.values()]
        prints = {each.name: fingerprint_of(each) for each in further}
        prints[""] = fingerprint_of(own, ignored=[(row, 2) for row in inputs])
        text = made_by._replace(inputs=inputs, fingerprints=prints).text()
        if len(text) <= CELL_TEXT:
            own.put(row, 2, text, NOTE.but(wrap=False), len(self.page.widths) - 1)


def _rows_of(block: Block) -> int:
    return len(block) if isinstance(block, Table) else FRONT_CHART_ROWS if isinstance(block, Charts) else 1
