"""Which of a workbook's tables is the data?"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Area
from xlreg.cells.contents import Kind
from xlreg.cells.references import ExcelTable
from xlreg.cells.sheet_column import SheetColumn, crop
from xlreg.errors import LISTED, Choice, XlregError, listed, name_key
from xlreg.finding.blocks import DATA, Block, blocks, cell_kinds, of_kind
from xlreg.finding.book import Book
from xlreg.finding.heading import without_margins
from xlreg.finding.past_output import is_report, without_toolpak_output
from xlreg.finding.table import FoundTable, passed_over
from xlreg.options import Options
from xlreg.reading.left_out import row_spans
from xlreg.spelling import option_text
from xlreg.wording import shortened

MINOR = 5  # a table with this many times fewer values than another is no rival to it
FEW_ROWS = 3  # a line needs as many to be judged


def tables_in(book: Book, sheets: Sequence[str], names: Collection[str], options: Options) -> list[FoundTable]:
    """Excel tables come before other cells, unless they lack the `names` or two numeric columns."""

    def promise(tables: Sequence[FoundTable]) -> tuple[int, int]:
        usable = (table for table in tables if table.is_usable)
        return max(((table.count_of(names), min(table.numeric_columns, 2)) for table in usable), default=(0, 0))

    found = [_excel_table(book, each, options) for each in book.tables if each.sheet in sheets]
    if promise(found) < (len(set(map(name_key, names))), 2):
        found = max(found, plain_tables(book, sheets, options), key=lambda tables: (promise(tables), bool(tables)))
    return found or [table for area in map(book.sheet, sheets) if (table := _of_words(area))]


def _excel_table(book: Book, table: ExcelTable, options: Options) -> FoundTable:
    """Excel makes a table grow over rows that are typed right below it. Other programs do not, so this does."""
    area, sheet = book.table_area(table, table.box), book.sheet(table.sheet)
    left, top = table.box.left - (sheet.left or 1), area.top - sheet.top
    columns = range(left, left + area.width)
    if area.totals_row or area.rows.stop >= sheet.rows.stop:
        return whole_table(area, options)
    own, below = np.hsplit(cell_kinds(crop(sheet, range(top, sheet.height), columns)), [area.height])
    is_numeric = ~of_kind(own, Kind.WORD).any(axis=1)
    fits = of_kind(below, DATA).any(axis=0) & ~of_kind(below[is_numeric], Kind.WORD).any(axis=0)
    if not (count := int(np.append(fits, False).argmin())):
        return whole_table(area, options)
    grown = crop(sheet, range(top, top + area.height + count), columns)
    added = row_spans(np.arange(count) + area.rows.stop)
    found = whole_table(replace(area, columns=grown.columns, hidden_rows=grown.hidden_rows), options)
    return found.noting(f"The table is taken to include {added}, right below it.")


def _of_words(area: Area) -> FoundTable | None:
    """A sheet with no numbers at all may still have a y of yes and no."""
    if area.width < 2 or area.height <= FEW_ROWS or is_report(area) or of_kind(cell_kinds(area), DATA).any():
        return None
    return FoundTable(crop(area, range(area.height), range(area.width)), (), 1, area.height)


def plain_tables(book: Book, sheets: Sequence[str], options: Options) -> list[FoundTable]:
    return [table for area in map(book.sheet, sheets) if not is_report(area) for table in _on_sheet(area, options)]


def _on_sheet(area: Area, options: Options) -> list[FoundTable]:
    if area.names:
        return [whole_table(area, options)]
    if (key := (options.header, options.totals)) not in area.found:
        cells = replace(area, columns=list(map(SheetColumn.of, area.columns)))
        kinds = without_toolpak_output(cells, cell_kinds(cells))
        area.found[key] = [without_margins(cells, kinds, block, options) for block in blocks(kinds)]
    return list(area.found[key])


def whole_table(area: Area, options: Options) -> FoundTable:
    return without_margins(area, cell_kinds(area), Block(range(area.width), range(area.height)), options)


def likeliest(tables: Sequence[FoundTable], one_column_will_do: bool, hidden_sheets: Sequence[str]) -> FoundTable:
    """Return the table that has no rival. A note names the others."""
    best = rivals(tables) or [table for table in tables if table.numeric_columns and one_column_will_do]
    if not best:
        message = "No table was found. One needs two columns or more, with numbers in at least one. Choose y and x."
        if hidden_sheets:
            message += f" A hidden sheet ({listed(hidden_sheets)}) is read only if it is chosen."
        choices = [Choice(f"Read the sheet {name}", {"sheet": name}) for name in hidden_sheets[:LISTED]]
        raise XlregError(message, choices)
    if len(best) > 1:
        choices = [_choice_of(table) for table in best[:LISTED]]
        cure = f"Choose one, as with {option_text(*next(iter(choices[0].options.items())))}."
        raise XlregError(f"{len(best):,} tables are equally likely: {_listed(best)}. {cure}", choices)
    others = [table for table in tables if table.is_usable or 2 * table.values >= best[0].area.height]
    others = [table for table in others if table is not best[0]]
    return best[0].noting(*passed_over([f"{_listed(others)} (less like data than this table)"] if others else []))


def rivals(tables: Sequence[FoundTable]) -> list[FoundTable]:
    """Return the tables that may be the data: of the best form, unless far smaller than another; or else far larger."""

    def form(table: FoundTable) -> tuple[bool, bool]:
        return table.numeric_columns > 1, table.area.height >= FEW_ROWS

    def page(table: FoundTable) -> tuple[object, ...]:
        """A short table under the same header may be the rest of a long one."""
        return table.area.sheet, table.area.left, table.numeric_columns, *(table.area.names or (table.area.top,))

    tables = [table for table in tables if table.is_usable]
    if not tables:
        return []
    best, most = max((form(table), table.values) for table in tables)
    likely = (table for table in tables if table.values >= (most / MINOR if form(table) == best else most * MINOR))
    pages = set(map(page, likely))
    return [table for table in tables if page(table) in pages]


def _choice_of(table: FoundTable) -> Choice:
    place = str(table.area.address)
    headers = enumerate(table.area.names or (), table.area.left or 1)
    names = [name for number, name in headers if name and number not in table.area.hidden_columns]
    return Choice(f"{place} ({shortened(', '.join(names), 40)})" if names else place, {"range": place})


def _listed(tables: Sequence[FoundTable]) -> str:
    places = ", ".join(str(table.area.address) for table in tables[:LISTED])
    return f"{places}, ..." if len(tables) > LISTED else places
