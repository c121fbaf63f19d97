"""A short table is fitted to the page a row at a time, and a long one is written in whole columns."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from xlreg.reports.xlsx.measure import text_height, text_width
from xlreg.reports.xlsx.page import NUMBER_WIDTH, ROW_HEIGHT, Page, Piece
from xlreg.reports.xlsx.rows import LongColumns
from xlreg.reports.xlsx.styles import HEADER, LABEL, NUMBER, PLAIN, REMARK, Style
from xlreg.results.cell_formats import Formats, cell_formats, long_column_format
from xlreg.results.plot_colours import GREY
from xlreg.results.table import Column, Table

REMARK_IN_ROWS = PLAIN.but(colour=GREY, indent=1, wrap=True)


def add_table(page: Page, table: Table, formats: Formats) -> None:
    """Add a short table, with each row fitted to its text. Text columns share the room that numbers leave."""
    if rows := table.body():
        header, cells = table.header, list(zip(*rows, strict=True))
        for number, places in enumerate(_bands(len(cells), len(page.widths))):
            if number:
                page.space(9)
                page.start_part()
            columns = [cells[place] for place in places]
            styles = [_styles(table, place, cells[place], formats) for place in places]
            spans = _spans(page.widths, columns)
            _add_header(page, [header[place] for place in places], [column[0] for column in styles], spans)
            for row, row_styles in zip(zip(*columns, strict=True), zip(*styles, strict=True), strict=True):
                page.line(zip(row, row_styles, spans, strict=True))
    page.notes(table.notes)


def add_long_table(page: Page, table: Table, part: slice, formats: Formats) -> None:
    """Add any number of rows. Only one with a long note is taller than the rest."""
    columns = [column[part] for column in table.columns]
    styles = [
        REMARK_IN_ROWS
        if _is_text(column[:100])
        else PLAIN.but(across="right", number_format=long_column_format(table, place, formats))
        for place, column in enumerate(table.columns)
        if place
    ]
    heights: dict[int, float] = {}
    if styles and styles[-1] == REMARK_IN_ROWS:
        styles[-1], heights = _fitted_notes(columns[-1], page.widths[len(columns) - 1 :] or [NUMBER_WIDTH])
    _add_header(page, table.header, [PLAIN, *styles], [1] * len(columns))
    blank = False if table.blank_rows is None else table.blank_rows[part]
    page.sheet.blocks.append(LongColumns(page.row, columns, [PLAIN, *styles], blank, heights=heights))
    page.row += len(columns[0])


def _fitted_notes(notes: Column, widths: Sequence[float]) -> tuple[Style, dict[int, float]]:
    """The notes run on over the empty columns to their right if all fit there. Else they wrap, in taller rows."""
    distinct = {note: str(note) for note in set(notes)}
    if all(text_width(text, REMARK_IN_ROWS) <= sum(widths) for text in distinct.values()):
        return REMARK_IN_ROWS.but(wrap=False), {}
    heights = {note: text_height(text, REMARK_IN_ROWS, widths[0]) for note, text in distinct.items()}
    return REMARK_IN_ROWS, {row: heights[note] for row, note in enumerate(notes) if heights[note] > ROW_HEIGHT}


def _bands(count: int, most: int) -> list[list[int]]:
    """Return the columns of each band. A table wider than the page goes on below, with its labels again."""
    bands = max(1, math.ceil((count - 1) / (most - 1)))
    size = math.ceil((count - 1) / bands)
    return [[0, *range(1, count)[band * size : (band + 1) * size]] for band in range(bands)]


def _add_header(page: Page, header: Sequence[str], styles: Sequence[Style], spans: Sequence[int]) -> None:
    page.line(map(Piece, header, (HEADER.but(across=style.across, indent=style.indent) for style in styles), spans))


def _is_text(column: Column) -> bool:
    return all(isinstance(value, str) for value in column)


def _styles(table: Table, place: int, column: Column, formats: Formats) -> list[Style]:
    if _is_text(column) or not (place or table.fields[place].units):
        return [REMARK if place else LABEL] * len(column)
    number = NUMBER if place else LABEL
    return [
        number.but(number_format=shown) if shown else number.but(colour=GREY)
        for shown in cell_formats(table, place, formats)
    ]


def _spans(widths: Sequence[float], columns: Sequence[Column]) -> list[int]:
    """Give each spare column of the page to the text that is most cramped."""
    needs = [
        max(text_width(str(text)[:400], REMARK) for text in column) if place and _is_text(column) else 0
        for place, column in enumerate(columns)
    ]
    spans = [1] * len(columns)
    while sum(spans) < len(widths) and any(needs):
        rooms = [sum(widths[left:right]) for left, right in pairwise(accumulate(spans, initial=0))]
        spans[max(range(len(spans)), key=lambda place: needs[place] / rooms[place])] += 1
    return spans
