"""A sheet as a part of a workbook. Its elements come in the order that the file format demands."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Protocol

from openpyxl.formatting.formatting import ConditionalFormatting
from openpyxl.formatting.rule import Rule
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.pagebreak import Break, RowBreak
from openpyxl.worksheet.related import Related
from openpyxl.xml.constants import SHEET_MAIN_NS

from xlreg.cells import address
from xlreg.limits import SHEET_COLUMNS
from xlreg.reports.xlsx.rows import StyleIds, cell_xml, height_xml
from xlreg.reports.xlsx.settings import before_the_cells, on_paper
from xlreg.reports.xlsx.stencil import Stencil, xml_of
from xlreg.reports.xlsx.styles import NORMAL
from xlreg.reports.xlsx.workbook import Part, Sheet, link_id

WIDEST_COLUMN = 255

_letters = cache(address.column_letters)
_link = Stencil(Hyperlink("{cell}", "{location}").to_tree())
_link_to_file = Stencil(Hyperlink("{cell}", "{location}", id="{id}").to_tree())
_drawing, _table = (Stencil(Related("{id}").to_tree(tag)) for tag in ("drawing", "tablePart"))
_break = Stencil(Break().to_tree(), above="@id")
_breaks = Stencil(RowBreak(brk=[Break()]).to_tree(), breaks="brk", count="@count", manual="@manualBreakCount")
_choices = Stencil(
    DataValidation("list", "{cells}", showErrorMessage=True, error="Pick a level from the list.").to_tree(),
    cell="@sqref",
)
_highlight = Stencil(
    ConditionalFormatting("A1", cfRule=[Rule("expression", formula=["{condition}"])]).to_tree(),
    cell="@sqref",
    style="cfRule@dxfId",
    priority="cfRule@priority",
)


class BookStyles(StyleIds, Protocol):
    """The styles of the workbook that a sheet joins. Asking for an id adds the style, if it is not there."""

    width_scale: float  # its columns are measured in digits of its own default font

    def highlight_id(self, colour: str) -> int: ...


def sheet_part(sheet: Sheet, styles: BookStyles) -> Part:
    links: list[Part | str] = []
    head = [
        b'<worksheet xmlns="%b">' % SHEET_MAIN_NS.encode(),
        before_the_cells(sheet.settings, _used_cells(sheet)),
        _columns(sheet, styles),
        b"<sheetData>",
    ]
    tail = [b"</sheetData>", *_after_the_cells(sheet, styles, links), b"</worksheet>"]
    return Part("worksheet", chain([b"".join(head)], _rows(sheet, styles), [b"".join(tail)]), links)


def _used_cells(sheet: Sheet) -> str:
    right = max([1, *map(max, sheet.cells.values()), *(len(block.columns) for block in sheet.blocks)])
    bottom = max([1, *sheet.cells, *(block.top + block.height - 1 for block in sheet.blocks)])
    return f"A1:{_letters(right)}{bottom}"


def _columns(sheet: Sheet, styles: BookStyles) -> bytes:
    """Every column is described, so that no empty cell takes the workbook's own default style."""
    hidden, usual = set(sheet.hidden_columns), sheet.settings.column_width
    widths = [*sheet.widths, *[usual] * (max(hidden, default=0) - len(sheet.widths))]
    spans = [(number, number, width) for number, width in enumerate(widths, 1)]
    if len(widths) < SHEET_COLUMNS:
        spans.append((len(widths) + 1, SHEET_COLUMNS, usual))
    columns = (
        b'<col min="%d" max="%d" width="%.6g" customWidth="1" style="%d" hidden="%d"/>'
        % (first, last, min(width * styles.width_scale, WIDEST_COLUMN), styles[NORMAL], first in hidden)
        for first, last, width in spans
    )
    return _group(b"cols", columns)


def _rows(sheet: Sheet, ids: StyleIds) -> Iterator[bytes]:
    blocks = {block.top: block for block in sheet.blocks if block.height}
    rows: list[str] = []
    for row in sorted({*sheet.cells, *sheet.heights, *blocks}):
        if row in blocks:
            yield "".join(rows).encode()
            yield from blocks[row].xml(ids)
            rows = []
        else:
            cells = [
                cell_xml(content, f' r="{_letters(column)}{row}" s="{ids[style]}"')
                for column, (content, style) in sorted(sheet.cells.get(row, {}).items())
            ]
            rows.append(f'<row r="{row}"{height_xml(sheet.heights.get(row))}>{"".join(cells)}</row>')
    yield "".join(rows).encode()


def _after_the_cells(sheet: Sheet, styles: BookStyles, links: list[Part | str]) -> Iterator[bytes]:
    """Adds to `links` whatever the XML refers to."""

    def linked(target: Part | str) -> str:
        links.append(target)
        return link_id(len(links) - 1)

    if sheet.filtered:
        yield xml_of(AutoFilter(str(sheet.filtered)).to_tree())
    yield _group(b"mergeCells", map(_merged, sheet.merged))
    for priority, (cell, condition, colour) in enumerate(sheet.highlights, 1):
        yield _highlight(cell=cell, condition=condition, style=styles.highlight_id(colour), priority=priority)
    yield _group(b"dataValidations", (_choices(cell=cell, cells=cells) for cell, cells in sheet.choices.items()))
    hyperlinks = (
        (_link_to_file if file else _link)(
            cell=f"{_letters(column)}{row}", location=location, id=linked(file) if file else ""
        )
        for row, column, location, file in sheet.links
    )
    yield _group(b"hyperlinks", hyperlinks)
    yield on_paper(sheet.settings.paper)
    yield _page_breaks(sheet.page_tops)
    if sheet.drawing:
        yield _drawing(id=linked(sheet.drawing))
    tables = (Part("table", [xml_of(table.to_tree())]) for table in sheet.tables)
    yield _group(b"tableParts", (_table(id=linked(table)) for table in tables))


@lru_cache(maxsize=1024)
def _merged(cells: tuple[int, int, int]) -> bytes:
    row, first, last = cells
    return f'<mergeCell ref="{_letters(first)}{row}:{_letters(last)}{row}"/>'.encode()


def _page_breaks(tops: Sequence[int]) -> bytes:
    breaks = b"".join(_break(above=top - 1) for top in tops)
    return breaks and _breaks(breaks=breaks, count=len(tops), manual=len(tops))


def _group(tag: bytes, elements: Iterable[bytes]) -> bytes:
    """Nothing if there are none, since an empty group is not allowed."""
    xml = b"".join(elements)
    return xml and b"<%b>%b</%b>" % (tag, xml, tag)
