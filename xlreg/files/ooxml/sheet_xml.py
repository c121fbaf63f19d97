"""A sheet becomes a part of a workbook. Its elements come in the order that the file format demands."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby

from xlreg.cells import address
from xlreg.files.ooxml.styles import MergedStyles
from xlreg.limits import SHEET_COLUMNS
from xlreg.reports.xlsx.markup import LINKS, MAIN, element, escaped, group
from xlreg.reports.xlsx.rows import cell_xml, height_xml
from xlreg.reports.xlsx.styles import NORMAL
from xlreg.reports.xlsx.workbook import Part, Sheet, link_id

WIDEST_COLUMN = 255
_FROZEN_HEADERS = (
    element("pane", xSplit=1, ySplit=1, topLeftCell="B2", activePane="bottomRight", state="frozen"),
    element("selection", pane="bottomRight"),
)
_letters = cache(address.column_letters)


def sheet_part(sheet: Sheet, styles: MergedStyles) -> Part:
    links: list[Part | str] = []
    head = f'<worksheet xmlns="{MAIN}" xmlns:r="{LINKS}">{"".join(_before_the_cells(sheet, styles))}<sheetData>'
    tail = f"</sheetData>{''.join(_after_the_cells(sheet, styles, links))}</worksheet>"
    return Part("worksheet", chain([head.encode()], _rows(sheet, styles), [tail.encode()]), links)


def _before_the_cells(sheet: Sheet, styles: MergedStyles) -> Iterator[str]:
    """No tab is selected: with two selected, typing changes both sheets."""
    settings = sheet.settings
    right = max([1, *map(max, sheet.cells.values()), *(len(block.columns) for block in sheet.blocks)])
    bottom = max([1, *sheet.cells, *(block.top + block.height - 1 for block in sheet.blocks)])
    panes = _FROZEN_HEADERS if settings.frozen_headers else ()
    yield element("sheetPr", element("pageSetUpPr", fitToPage=bool(settings.paper)))
    yield element("dimension", ref=f"A1:{_letters(right)}{bottom}")
    yield element("sheetViews", element("sheetView", *panes, showGridLines=settings.grid_lines, workbookViewId=0))
    yield element("sheetFormatPr", defaultRowHeight=settings.row_height or 15, customHeight=bool(settings.row_height))
    yield element("cols", *_columns(sheet, styles))


def _columns(sheet: Sheet, styles: MergedStyles) -> Iterator[str]:
    """Every column is described, so that no empty cell takes the workbook's own default style."""
    hidden, usual = set(sheet.hidden_columns), sheet.settings.column_width
    widths = [*sheet.widths, *[usual] * (max(hidden, default=0) - len(sheet.widths))]
    spans = [(number, number, width) for number, width in enumerate(widths, 1)]
    if len(widths) < SHEET_COLUMNS:
        spans.append((len(widths) + 1, SHEET_COLUMNS, usual))
    for first, last, width in spans:
        scaled = round(min(width * styles.width_scale, WIDEST_COLUMN), 4)
        yield element(
            "col", min=first, max=last, width=scaled, customWidth=1, style=styles[NORMAL], hidden=first in hidden
        )


def _rows(sheet: Sheet, styles: MergedStyles) -> Iterator[bytes]:
    def row_xml(row: int) -> str:
        cells = [
            cell_xml(content, f' r="{_letters(column)}{row}" s="{styles[style]}"')
            for column, (content, style) in sorted(sheet.cells.get(row, {}).items())
        ]
        return f'<row r="{row}"{height_xml(sheet.heights.get(row))}>{"".join(cells)}</row>'

    blocks = {block.top: block for block in sheet.blocks if block.height}
    for is_block, rows in groupby(sorted({*sheet.cells, *sheet.heights, *blocks}), blocks.__contains__):
        if is_block:
            yield from chain.from_iterable(blocks[top].xml(styles) for top in rows)
        else:
            yield "".join(map(row_xml, rows)).encode()


def _after_the_cells(sheet: Sheet, styles: MergedStyles, links: list[Part | str]) -> Iterator[str]:
    """Whatever the XML refers to is added to `links`."""

    def linked(target: Part | str) -> dict[str, str]:
        links.append(target)
        return {"r:id": link_id(len(links) - 1)}

    if sheet.filtered:
        yield element("autoFilter", ref=str(sheet.filtered))
    merged = [f'<mergeCell ref="{_letters(left)}{row}:{_letters(right)}{row}"/>' for row, left, right in sheet.merged]
    yield group("mergeCells", *merged)
    for priority, (cell, condition, colour) in enumerate(sheet.highlights, 1):
        formula, style = element("formula", escaped(condition)), styles.highlight_id(colour)
        rule = element("cfRule", formula, type="expression", priority=priority, dxfId=style)
        yield element("conditionalFormatting", rule, sqref=cell)
    yield group("dataValidations", *map(_drop_down_list, sheet.choices, sheet.choices.values()))
    hyperlinks = (
        element("hyperlink", ref=f"{_letters(column)}{row}", location=location, **(linked(file) if file else {}))
        for row, column, location, file in sheet.links
    )
    yield group("hyperlinks", *hyperlinks)
    if sheet.settings.paper:
        yield element("pageMargins", left=0.8, right=0.8, top=0.45, bottom=0.6, header=0.2, footer=0.3)
        yield element("pageSetup", orientation=sheet.settings.paper, fitToWidth=1, fitToHeight=0)
        yield element("headerFooter", element("oddFooter", escaped(f"&L{sheet.footnote}&C&A, page &P of &N")))
    if breaks := [element("brk", id=top - 1, min=0, max=SHEET_COLUMNS - 1, man=1) for top in sheet.page_tops]:
        yield element("rowBreaks", *breaks, count=len(breaks), manualBreakCount=len(breaks))
    if sheet.drawing:
        yield element("drawing", **linked(sheet.drawing))
    yield group("tableParts", *(element("tablePart", **linked(Part("table", [xml]))) for xml in sheet.tables))


def _drop_down_list(cell: str, levels: str) -> str:
    error = "Pick a level from the list."
    return element(
        "dataValidation", element("formula1", levels), sqref=cell, type="list", showErrorMessage=1, error=error
    )
