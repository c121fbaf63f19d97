"""The cells of a task that has one x, one y, and perhaps a curve for each group."""

import re
from dataclasses import replace

from xlreg.cells.area import Range
from xlreg.cells.vocabulary import REPEAT_HEADER
from xlreg.errors import Choice, XlregError, listed, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find_curves
from xlreg.finding.selection import Selection
from xlreg.finding.table import passed_over
from xlreg.reading.column_kinds import TEXT_KINDS
from xlreg.reading.columns import Column, columns_of
from xlreg.spelling import option_text


def find_along(book: Book, asked: Asked, x_header: re.Pattern[str]) -> Selection:
    """Of several columns of numbers, x is one with such a header. The one category, if any, is the group."""
    selection = find_curves(book, asked)
    if asked.keys() & {"x", "terms"}:
        return selection
    columns = _columns(selection.x)
    if selection.options.stacked and isinstance(selection.y, Range) and "y" not in asked:
        # In a table such as Tree, Age and Height, the first column is no x, and the others are no groups.
        first, (second, *rest) = columns[0], _columns(selection.y)
        if (
            len(rest) == 1
            and x_header.fullmatch(second.header)
            and not any(x_header.fullmatch(each.header) for each in (first, *rest))
        ):
            return find_curves(book, {"x": second.header, "y": rest[0].header, "group": first.header, **asked})
    if len(columns) < 2 or not all(column.header for column in columns):
        return selection
    kinds = [each for each in columns if each.kind in TEXT_KINDS or each.header in selection.options.categories]
    numbers = [each for each in columns if each not in kinds]
    numbers = numbers if len(numbers) == 1 else [each for each in numbers if x_header.fullmatch(each.header)]
    groups = [each.header for each in kinds if not REPEAT_HEADER.fullmatch(each.header) and "group" not in asked]
    if not numbers:
        return selection  # the task refuses it, and names the columns
    if len(groups) > 1:
        choices = [Choice(f"One for each {name}", {"group": name}) for name in groups]
        raise XlregError(f"The groups could be those of {listed(groups)}. Choose with {option_text('group')}.", choices)
    x = max(numbers, key=lambda each: len(each.scan.levels[1]))
    selection = find_curves(book, {"x": x.header, **({"group": groups[0]} if groups else {}), **asked})
    unused = [
        quoted(each.header) for each in columns if each is not x and each.header not in (*groups, asked.get("group"))
    ]
    return replace(selection, notes=(*selection.notes, *passed_over(unused)))


def _columns(cells: Range) -> list[Column]:
    return [column for area in cells.areas for column in columns_of(area)]
