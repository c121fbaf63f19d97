"""The page shows a part of the sheet, with the role of each column, and marks the rows that are left out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from xlreg.actions.form import label_for
from xlreg.cells.address import Address, column_letters
from xlreg.cells.area import Area
from xlreg.cells.contents import cell_text
from xlreg.cells.references import parse_address, split_sheet
from xlreg.cells.sheet_column import SheetColumn
from xlreg.hosts.browser.engine.page.choices import MENDED, rows_left_out
from xlreg.hosts.browser.engine.page.reading import Reading
from xlreg.reading.dataset import Cause, Dataset
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import GREY, Look
from xlreg.results.report import Charts, Report

SHOWN_ROWS, SHOWN_COLUMNS, LISTED = 100, 60, 12
LONGEST_ROLE = 14  # a longer label would widen its column


def sheet_view(reading: Reading, refused: Iterable[str], first: int) -> dict[str, Any] | None:
    """The view starts at the row `first`. If that is 0, it starts at the top, or just above the first cell refused."""
    if not reading.sheet or not (sheet := reading.book.sheet(reading.sheet)).height:
        return None
    marked = list(_boxes(refused, reading.sheet))
    left_out = sorted(rows_left_out(reading.chosen, reading.data) or ())
    last = sheet.top + sheet.height - 1
    if not first and marked and marked[0].top >= sheet.top + SHOWN_ROWS:
        first = marked[0].top - 2
    first = min(max(first, sheet.top), last)
    numbers = range(first, min(first + SHOWN_ROWS, last + 1))
    roles = _roles(reading)
    columns = _shown_columns(sheet, [*marked, *(box for box, _ in roles)])
    mended = list(_boxes(reading.chosen.get(MENDED, ()), reading.sheet))
    classes = {"used": [box for box, _ in roles], "mended": mended, "refused": marked}
    notes = _notes(reading, numbers)
    # The table's columns have their roles above them. Other cells, such as samples or a plate, have theirs beside them.
    y = reading.y
    header = range(y.top - y.header_rows, y.top) if y else range(0)
    whole = [(box, role) for box, role in roles if y and y.names and box.top <= y.top == box.bottom - y.height + 1]
    above = {left: role for box, role in whole for left in range(box.left, box.right + 1)}
    beside = {box.top: role for box, role in roles if (box, role) not in whole}
    return {
        "columns": [{"letter": column_letters(left), "role": above.get(left, "")} for left in columns],
        "rows": [
            {
                "number": number,
                "cells": _cells(sheet, number, columns, classes),
                "role": beside.get(number, ""),
                "is_header": number in header,
                "is_in": None if number not in notes else not notes[number] and number not in left_out,
                "can_change": number in notes and (number in left_out or not notes[number]),
                "note": notes.get(number, ""),
            }
            for number in [*(row for row in header if row < first), *numbers]
        ],
        "span": [sheet.top, numbers[0], numbers[-1], last],
        "step": SHOWN_ROWS,
        "other_columns": sheet.width - len(columns),
        "left_out": left_out[:LISTED],
        "more_left_out": max(len(left_out) - LISTED, 0),
        "refused": [(str(box), box.top) for box in marked[:LISTED]],
    }


def _boxes(addresses: Iterable[str], sheet: str) -> Iterator[Address]:
    for own_sheet, cells in map(split_sheet, addresses):
        if own_sheet in (None, sheet) and (box := parse_address(cells)):
            yield box


def _roles(reading: Reading) -> list[tuple[Address, str]]:
    """A task's inputs go by their labels. Columns that `terms` names are x, and the rest of x is then idle."""
    labels = {each.name: each.label for each in reading.offer.inputs} if reading.offer.selection else {}
    boxes = [(area.address, name) for name, area in reading.used if area.address and area.sheet == reading.sheet]
    if (names := reading.columns_of_terms) is not None:
        boxes = [(box, name) for box, name in boxes if name != "x"]
        boxes += [(column.place, "x") for column in reading.columns if column.name in names]
    labels = {name: label for name, label in labels.items() if len(label) <= LONGEST_ROLE}
    return [(box, labels.get(name, label_for(name))) for box, name in boxes]


def _shown_columns(sheet: Area, wanted: Collection[Address]) -> list[int]:
    """Where there are too many, those with a role or a mark go first."""
    left = sheet.left or 1
    numbers = [number for number in range(left, left + sheet.width) if number not in sheet.hidden_columns]
    numbers.sort(key=lambda number: not any(box.left <= number <= box.right for box in wanted))
    return sorted(numbers[:SHOWN_COLUMNS])


def _cells(sheet: Area, row: int, columns: list[int], classes: dict[str, list[Address]]) -> list[tuple[str, str]]:
    """Return the text of each, and its classes."""
    in_row = [(name, box) for name, boxes in classes.items() for box in boxes if box.top <= row <= box.bottom]
    cells = []
    for left in columns:
        cell = sheet.columns[left - (sheet.left or 1)][row - sheet.top]
        own = {name for name, box in in_row if box.left <= left <= box.right}
        is_number = isinstance(cell, float) and cell == cell
        text = f"{cell:.15g}".replace(".", sheet.decimal or ".") if is_number else cell_text(cell)
        cells.append((text, " ".join(sorted(own | {"number"} if is_number else own))))
    return cells


def _notes(reading: Reading, numbers: range) -> dict[int, str]:
    """For each of these rows that is a row of the data, tell why it is left out, if it is."""
    y, data = reading.y, reading.data
    if data and y and not data.across:
        (positions,) = ((numbers.start <= data.rows) & (data.rows < numbers.stop)).nonzero()
        notes = {
            row: "" if reason.cause is Cause.MISSING and row in data.used_rows else f"Left out: {reason}"
            for reason, places in data.left_out.items()
            for row in data.rows[np.intersect1d(places, positions)].tolist()
        }
        return dict.fromkeys(data.rows[positions].tolist(), "") | notes
    if data or not reading.columns:
        return {}
    place = reading.columns[0].place
    return {row: "" for row in numbers if (y.top if y else place.top + 1) <= row <= place.bottom}


def row_labels(report: Report, data: Dataset) -> dict[int, str]:
    """Return the names that the sheet has for the rows that are plotted, such as each car's model."""
    blocks = [*report.summary.below, *(block for section in report.sections for block in section.blocks)]
    plots = [report.summary.plot, *(plot for block in blocks if isinstance(block, Charts) for plot in block.plots)]
    drawn = [series.rows for plot in plots for series in plot.series if series.rows is not None]
    rows = np.intersect1d(np.concatenate(drawn), data.rows) if drawn else data.rows[:0]
    return {row: label for row, label in zip(rows.tolist(), data.labels_of(rows), strict=True) if label != str(row)}


def with_rows_left_out(plot: Plot, reading: Reading) -> Plot:
    """A plot of the data's own cells also marks the rows that are left out, so that a click can bring one back."""
    rows = np.array(sorted(rows_left_out(reading.chosen, reading.data) or ()), np.int64)
    drawn = [(series.rows, series.x, series.y) for series in plot.series if series.rows is not None]
    if not (len(rows) and drawn):
        return plot
    own_rows, xs, ys = (np.concatenate(parts) for parts in zip(*drawn, strict=True))
    across, up = (
        list(_cells_on_axis(reading, name, own_rows, values, rows)) for name, values in (("x", xs), ("y", ys))
    )
    if len(across) != 1 or not up:
        return plot
    x, y, rows = np.tile(across[0], len(up)), np.concatenate(up), np.tile(rows, len(up))
    if not (near := _is_near(plot.x, x) & _is_near(plot.y, y)).any():
        return plot
    names = tuple(f"Row {row}, left out" for row in rows[near].tolist())
    series = Series("Left out", x[near], y[near], Look(GREY, "x", 7), in_legend=True, rows=rows[near], names=names)
    return replace(plot, x=plot.x.including(series.x), y=plot.y.including(series.y), series=[*plot.series, series])


def _cells_on_axis(reading: Reading, role: str, rows: Any, drawn: Floats, wanted: Any) -> Iterator[Floats]:
    """Yield the wanted rows of each column whose numbers are drawn. On a log axis, a zero is drawn elsewhere."""
    for area in (area for name, area in reading.used if name == role):
        if area.top <= min(rows.min(), wanted.min()) and max(rows.max(), wanted.max()) < area.top + area.height:
            for numbers in (SheetColumn.of(cells).numbers for cells in area.columns):
                if len(set(rows[numbers[rows - area.top] == drawn])) > len(set(rows)) / 2:
                    yield numbers[wanted - area.top]


def _is_near(axis: Axis, values: Floats) -> Any:
    """A wild value would flatten the plot that it was left out of."""
    span = axis.high - axis.low
    return (values > (axis.low / 10 if axis.is_log else axis.low - span)) & (values < axis.high + span)
