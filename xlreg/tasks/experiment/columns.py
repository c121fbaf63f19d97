"""Some of an experiment's columns were set and the others were measured. This tells them apart."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.vocabulary import BLOCK_HEADER, NOTES_HEADER, NUMBERING_HEADER
from xlreg.design import experiments as design
from xlreg.errors import XlregError, name_key, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.passed_over import is_constant
from xlreg.finding.selection import Selection
from xlreg.language.terms import Derived, typed_name
from xlreg.numerics.precise import Array
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind
from xlreg.reading.columns import Column
from xlreg.reading.dataset import Dataset
from xlreg.reading.layout import Layout, lay_out
from xlreg.reading.text_values import plain_numbers
from xlreg.spelling import option_text
from xlreg.tasks.experiment.optimum.goals import names_in
from xlreg.wording import joined

WHOLE_PLOT = re.compile(r"(whole|main)?[ _]?plots?|wp", re.IGNORECASE)
MOST_SETTINGS = 7  # of a factor, though a Latin square has as many as its side
MOST_PLANNED = 5  # as in a composite design. A number with more settings is likelier to be the x of a curve.
REPEATED = 0.7  # the share of runs whose setting another run shares. The rest are axial, or were missed.
RECORDED = 0.15  # of the way from the centre to a corner: how far such settings may scatter
MOST_EXPLAINED = 0.6  # of a factor's variance, by the factors before it. A lost run explains a little.


def find_runs(book: Book, asked: Asked) -> Selection:
    """A measured column is a response if it stands on y's side of the factors, and else it is left out."""
    selection = find(book, asked)
    layout = lay_out(selection.x, selection.y, selection.options)
    if not layout.lead.header or layout.across or layout.length > design.MOST_RUNS:
        return selection
    if not (selection.x.beside or selection.x.areas[0].names):  # two ranges that are no table are taken as given
        return _without_lost(selection)
    if not asked.keys() & {"random", "terms", "model"} and (plots := _whole_plots(layout)):
        selection = find_runs(book, {**asked, "random": plots})
        note = f"The runs of a whole plot share an error, so the model has {option_text('random', plots)}."
        return replace(selection, notes=(*selection.notes, note))
    if "y" not in asked:
        _require_results(layout)
    in_goal = set(map(name_key, names_in(asked["goal"]))) if "goal" in asked else set()
    aimed_at = [column for column in (*layout.x, *layout.beside) if name_key(column.name) in in_goal]
    factors, responses = [column for column in layout.x if column not in aimed_at], [*layout.y, *aimed_at]
    unused: list[Column] = []
    if "x" not in asked and "terms" not in asked:
        factors, measured = _set_and_measured(factors, responses)
        if "y" not in asked and not selection.options.replicates:
            first, last = min(c.number for c in factors), max(c.number for c in factors)
            y_place = layout.y[0].number
            beyond = [c for c in measured if (c.number > last if y_place > last else c.number < first)]
            responses += [column for column in beyond if column.kind != ColumnKind.DATES]
        unused = [column for column in measured if column not in responses]
    if (factors, responses) != (layout.x, layout.y):
        y = ";".join(column.name for column in sorted(responses, key=lambda column: column.number))
        x = [column.name for column in sorted(factors, key=lambda column: column.number)]
        again = find(book, {**asked, "x": x, "y": y if len(responses) > 1 else responses[0].name})
        selection = replace(again, notes=selection.notes, passed_over=selection.passed_over)
    if unused:
        note = f"Passed over {joined(quoted(column.name) for column in unused)} (no planned settings)."
        passed = tuple((column.name, "no planned settings") for column in unused)
        selection = replace(selection, notes=(*selection.notes, note), passed_over=(*selection.passed_over, *passed))
    return _without_lost(selection)


def _whole_plots(layout: Layout) -> str:
    """Name a column that is headed so, if its plots have several runs and some factor is set once for each."""
    codes = {column.name: column.scan.levels[0].tolist() for column in (*layout.x, *layout.beside)}
    factors = [codes[column.name] for column in layout.x if not BLOCK_HEADER.fullmatch(column.name)]
    for name in filter(WHOLE_PLOT.fullmatch, codes):
        count = len(set(codes[name]))
        is_split = any(len({*each}) < count == len({*zip(codes[name], each, strict=True)}) for each in factors)
        if is_split and 2 * count <= layout.length:
            return typed_name(name)
    return ""


def _require_results(layout: Layout) -> None:
    """On a run sheet that is not yet filled in, the last factor would pass for the response."""
    y = layout.y[0]
    waiting = [c for c in layout.beside if c.number > y.number and (c.kind == ColumnKind.EMPTY or is_constant(c))]
    waiting = [column for column in waiting if column.header and not NOTES_HEADER.fullmatch(column.header)]
    if waiting and _is_repeated(y.scan.levels[0].astype(float)):
        raise XlregError(
            f"{quoted(waiting[0].name)} has no results that vary. Fill them in, or name the response with "
            f"{option_text('y')}."
        )


def _set_and_measured(columns: list[Column], responses: list[Column]) -> tuple[list[Column], list[Column]]:
    """The factors stand together, from the first column with planned settings to the last. With none, all are."""
    dates = [c for c in columns if c.kind == ColumnKind.DATES and not BLOCK_HEADER.fullmatch(c.name)]
    columns, every = [column for column in columns if column not in dates] or columns, columns
    categories = [column.name for column in columns if column.kind in TEXT_KINDS]
    values = {
        c.name: c.scan.levels[0].astype(float) if c.name in categories else plain_numbers(c.scan) for c in columns
    }
    complete = ~np.isnan([*values.values()]).any(axis=0) & ~responses[0].scan.where(Kind.EMPTY)
    if complete.sum() < 3:
        return every, []
    names = _set_columns({name: own[complete] for name, own in values.items()}, categories)
    places = [place for place, column in enumerate(columns) if column.name in names] or [0, len(columns)]
    factors = columns[places[0] : places[-1] + 1]
    return factors, [column for column in every if column not in factors]


def _set_columns(columns: Mapping[str, Array], categories: Sequence[str]) -> list[str]:
    """A factor keeps to a few settings, and the factors before it do not explain it, as they would a response."""
    numbers = {name: values for name, values in columns.items() if name not in categories}
    parts = design.mixture_in(numbers)
    found: list[str] = []
    for name, values in columns.items():
        before = [columns[each] for each in found if each not in categories or columns[each].max() == 1]
        is_set = name in numbers and (_is_repeated(values) or _is_recorded(name, numbers))
        if name in (*categories, *parts) or (is_set and not _is_explained(values, before)):
            found.append(name)
    return found


def _repeats(values: Array) -> np.ndarray:
    """Count the runs at each setting that several share."""
    counts = np.unique(values, return_counts=True)[1]
    return counts[counts > 1]


def _is_repeated(values: Array) -> bool:
    repeats = _repeats(values)
    return bool(len(repeats) <= max(MOST_SETTINGS, len(values) ** 0.5) and repeats.sum() >= REPEATED * len(values))


def _is_recorded(name: str, numbers: Mapping[str, Array]) -> bool:
    """Recorded settings are as an instrument showed them, so no two are alike. Axial runs are known by neighbours."""
    names = list(numbers)
    groups = [[name], *(names[:count] for count in range(names.index(name) + 1, len(names[: design.MOST_FACTORS]) + 1))]
    planned = (design.planned_settings({each: numbers[each] for each in group}, RECORDED) for group in groups)
    return len(numbers[name]) >= design.LEAST_BALANCED and any(planned)


def _is_explained(values: Array, others: list[Array]) -> bool:
    """They may explain it together, or one alone where they are so many that together they would explain anything."""
    centred = values - values.mean()
    x = np.array([each - each.mean() for each in others]).reshape(len(others), len(values)).T
    groups = [x] if 2 * len(others) < len(values) else np.hsplit(x, len(others))
    fits = (group @ np.linalg.lstsq(group, centred)[0] for group in groups)
    return any(fitted @ fitted > MOST_EXPLAINED * centred @ centred for fitted in fits)


def _without_lost(selection: Selection) -> Selection:
    """A word among a response's numbers says why that run has none. Text with a digit may be a slip, and is refused."""
    if not isinstance(selection.y, Range):
        return selection
    areas, lost = [], []
    for area in selection.y.areas:
        columns = list(area.columns)
        for place, cells in enumerate(columns if area.names else ()):
            words = [row for row, cell in enumerate(cells) if _is_word(cell)]
            if 0 < 2 * len(words) < sum(bool(cell_kind(cell) & Kind.VALUES) for cell in cells):
                columns[place] = [None if row in words else cell for row, cell in enumerate(cells)]
                lost += [f"{quoted(cell_text(cells[row]))} in row {area.top + row}" for row in words]
        areas.append(replace(area, columns=columns))
    if not lost:
        return selection
    note = f"Results that are words count as lost: {joined(lost)}."
    return replace(selection, y=replace(selection.y, areas=tuple(areas)), notes=(*selection.notes, note))


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and cell_kind(cell) == Kind.WORD and not any(map(str.isdigit, cell))


def looks_designed(data: Dataset) -> bool:
    """A panel of stores and years is as balanced as a design, and so are groups in blocks, which have their task."""
    if any(isinstance(name, Derived) or each.is_date for name, each in data.predictors.items()):
        return False
    columns, categories = design.planned_runs(data), [name for name, each in data.predictors.items() if each.levels]
    if min(map(len, columns.values())) < design.LEAST_BALANCED:
        return False
    names = _set_columns(columns, categories)
    if len(names) < 2 or names != list(columns)[: len(names)]:
        return False
    if len(design.mixture_in({name: columns[name] for name in names if name not in categories})) > 2:
        return True
    labels = [name for name in names if _names_things(name, np.unique(columns[name]), name in categories)]
    if labels and len(names) < 3:
        return False
    numbers = [columns[name] for name in names if name not in (*categories, *labels)]
    if any(len(_repeats(values)) > MOST_PLANNED for values in numbers):
        return False
    return design.are_balanced({name: columns[name] for name in names}, categories)


def _names_things(name: str, levels: Array, is_category: bool) -> bool:
    are_years = levels[0] >= 1900 and levels[-1] <= 2100 and (np.diff(levels) == 1).all()
    return bool(are_years or (len(levels) > 2 and (is_category or NUMBERING_HEADER.fullmatch(name))))
