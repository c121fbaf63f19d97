"""Insert formula asks for a function's arguments, and writes the formula where its result has room."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import Any

import numpy as np

from xlreg import limits
from xlreg.actions.dialog import Dialog, Typed, confirm
from xlreg.actions.form import PLACE_OPTIONS, Field, Page, field_for
from xlreg.actions.host import Host, cell_of, cells_for
from xlreg.actions.open_book import OpenBook, at_the_cursor, data_at
from xlreg.actions.report import input_field
from xlreg.actions.steps import Enter, FilledBy, Steps, Values
from xlreg.cells.address import Address
from xlreg.cells.area import Range
from xlreg.errors import XlregError
from xlreg.finding.selection import Selection
from xlreg.functions import CATALOGUE, Function, compute
from xlreg.functions.registry import ARGUMENTS
from xlreg.language.formula import Argument, Constants, formula_text
from xlreg.language.terms import Factor, terms_source
from xlreg.options import MODEL_OPTIONS, Options, read_options
from xlreg.options.readers import read_number
from xlreg.reading.layout import lay_out
from xlreg.reading.rules import read_datasets
from xlreg.tasks.offers import Offer, offer

Written = dict[str, Argument]  # a formula's arguments and options, by name
_COLUMN_ARGUMENTS = ("group", "batch")  # each is a column of the table, and so no predictor


def insert_formula(host: Host, name: str) -> Steps[None]:
    function = CATALOGUE[name]
    book, around = yield from at_the_cursor()
    given = (yield from data_at(book, around)) if function.takes_data else {}
    if "cells" in _own(function):  # a whole table, as REG.STACK takes
        given["cells"] = book.text_of(around.selection if around.selection[0].size > 1 else [around.region])
    free = book.text_of([cell_of(around.used, around.region.top - around.used.top, around.used.width + 1)])

    def finish(_: str, asked: Typed) -> Steps[None]:
        first = cell_of(book.addresses(asked.get("cell", free))[0])
        written = yield from book.reading(lambda: _written(host, book, function, asked))
        result = yield from book.reading(lambda: _result(host, book, function, written))
        cells = yield from _room(book, first, result)
        local = {key: _seen_from(cells, argument) for key, argument in written.items()}
        yield from Enter(book.name, cells, formula_text(name, *_split(function, local)))

    options = function.options | PLACE_OPTIONS if function.takes_data else function.options
    pages = {name: partial(_page, book, function, free)}
    yield from Dialog(book, f"REG.{name}", pages, options, given, function.summary).run(name, finish)


def _page(book: OpenBook, function: Function, free: str, asked: Typed) -> Page:
    found = _offer(book, function, asked) if function.takes_data else Offer("", "", ())
    inputs = {each.name: each for each in found.inputs}
    fields = []
    for name in _own(function):
        if each := inputs.get("group" if name in _COLUMN_ARGUMENTS else name):
            label = each.label if name in ("y", "x") else ""
            fields.append(input_field(name, each.option, each.text, label, found.columns))
        else:
            fields.append(field_for(name, ARGUMENTS[name], asked.get(name, "")))
    fields.append(Field("cell", "", takes_cells=True, value=asked.get("cell", free), label="Put the result at"))
    return Page(function.name, fields, " ".join(found.selection.notes) if found.selection else "")


def _offer(book: OpenBook, function: Function, asked: Typed) -> Offer:
    """The data is found as for a report, but with its hidden rows, which a formula keeps."""
    known = {name: text for name, text in asked.items() if name in {"y", "x", *PLACE_OPTIONS, *MODEL_OPTIONS}}
    own = _own(function)
    groups = [asked.get(name, "") for name in own if name in _COLUMN_ARGUMENTS] or ["none"]
    return offer(book, {"hidden": "keep", "group": groups[0]} | known, "forecast" if "periods" in own else "explain")


def _own(function: Function) -> list[str]:
    return [argument.name for argument in function.arguments]


def _written(host: Host, book: OpenBook, function: Function, asked: Typed) -> Written:
    """Return what was typed or found, as a formula would have it, less the options that are at their default."""
    written: Written = {}
    for argument in function.arguments:
        if argument.name in asked:
            written[argument.name] = _argument(book, argument.name, asked[argument.name])
        elif not argument.optional and argument.name not in ("y", "x", *_COLUMN_ARGUMENTS):
            raise XlregError(f"{argument.name} is empty. {argument.help}")
    typed = {name: text for name, text in asked.items() if name in function.options and name not in written}
    for name, value in read_options(typed.items(), function.options).items():
        if value != getattr(Options(), name, None):
            written[name] = _rows_or_text(typed[name]) if isinstance(value, Range) else value
    if not function.takes_data:
        return written
    found = _offer(book, function, asked)
    if not found.selection:
        raise found.refusal or XlregError("No data was found.")
    return written | _found(host, book, function, found.selection, written)


def _argument(book: OpenBook, name: str, text: str) -> Argument:
    with suppress(XlregError):
        number = read_number(name, text)
        ARGUMENTS[name].read(name, number)  # refuses it if the argument must be text
        return number
    with suppress(XlregError):
        return book.addresses(text) if ARGUMENTS[name].takes_cells else text
    return text


def _rows_or_text(text: str) -> Argument:
    """The rows to exclude may be typed as a list of their numbers."""
    words = text.replace(",", " ").replace(";", " ").split()
    return Constants([[*map(int, words)]]) if all(map(str.isdecimal, words)) else text


def _found(host: Host, book: OpenBook, function: Function, selection: Selection, written: Written) -> Written:
    """Return x and y, the cells of each named column, and any option that they need in order to read the same."""
    assert isinstance(selection.y, Range)
    options, y, predictors = selection.options, _addresses(selection.y), _addresses(selection.x)
    found: Written = {"y": y}
    for name, value in (vars(options) | dict.fromkeys(_COLUMN_ARGUMENTS, selection.questions.group)).items():
        if isinstance(value, Range) and name in (*written, *_own(function)) and _addresses(value):
            found[name] = _addresses(value)
    if options.replicates:
        found["replicates"] = True

    x = predictors if _reads_alone(book, selection) else _joined(predictors + _addresses(Range(selection.x.beside)))
    if len(x) > 1 and not host.takes_unions:
        x = [_spanning(x)]
    names = [name for area in selection.y.areas if area.header_rows == 1 for name in area.names or ()]
    adds_only_y = len(names) == 1 and _column_numbers(x) == sorted(_column_numbers(predictors + y))
    if adds_only_y:
        found["y"] = names[0]
    if options.categories or (x != predictors and not adds_only_y):
        if "periods" in _own(function) and not options.terms:  # with terms, a forecast would be another model
            raise XlregError("Put the dates and the predictors side by side, with no other column between.")
        found |= _terms(_read(book, x), x, predictors, options)
    return found | {"x": x or None}


def _addresses(cells: Range) -> list[Address]:
    """Include the header, unless it has several rows, such as one of units, which a formula cannot read."""
    plain = (replace(area, header_rows=0) if area.header_rows > 1 else area for area in cells.areas)
    return [area.address for area in plain if area.address]


def _read(book: OpenBook, places: Sequence[Address]) -> Range:
    return book.range(book.text_of(places))


def _reads_alone(book: OpenBook, selection: Selection) -> bool:
    """Tell whether the predictors need no other column, such as one that labels a total, or is named in the terms."""
    assert isinstance(selection.y, Range)
    if not (selection.x.areas and selection.x.beside):
        return True
    rows = read_datasets(selection.x, selection.y, selection.options)[0].used_rows
    x, y = (_read(book, _addresses(cells)) for cells in (selection.x, selection.y))
    with suppress(XlregError):
        return np.array_equal(read_datasets(x, y, selection.options)[0].used_rows, rows)
    return False


def _joined(places: Sequence[Address]) -> list[Address]:
    """Return the same columns from left to right, with neighbours as one range."""
    numbered = enumerate(sorted(_column_numbers(places)))
    runs = ([number for _, number in run] for _, run in groupby(numbered, lambda pair: pair[1] - pair[0]))
    return [places[0]._replace(left=run[0], right=run[-1]) for run in runs]


def _spanning(x: Sequence[Address]) -> Address:
    if len({(cells.top, cells.bottom, cells.sheet) for cells in x}) > 1:
        raise XlregError("The parts of x must be in the same rows of one sheet.")
    return x[0]._replace(left=min(cells.left for cells in x), right=max(cells.right for cells in x))


def _terms(cells: Range, x: Sequence[Address], predictors: Sequence[Address], options: Options) -> Written:
    """Where x must hold more columns than the predictors, `terms` picks those out. It also names the categories."""
    columns = lay_out(cells, None, Options(header=options.header)).x
    if not any(column.header for column in columns) and (options.terms or options.curve):
        raise XlregError(
            "The formula needs more columns than the predictors, so x1, x2 and so on would name other columns. "
            "Put the predictors side by side, or give each column a header."
        )
    names = {number: column.name for number, column in zip(_column_numbers(x), columns, strict=True)}
    chosen = [names[number] for number in _column_numbers(predictors)]
    terms = ((Factor(name, "factor" if name in options.categories else ""),) for name in chosen)
    return {} if options.terms else {"terms": terms_source(terms)}


def _column_numbers(x: Sequence[Address]) -> list[int]:
    return [number for cells in x for number in range(cells.left, cells.right + 1)]


def _result(host: Host, book: OpenBook, function: Function, written: Written) -> Any:
    def value(argument: Argument) -> Any:
        if isinstance(argument, list):
            return _read(book, argument)
        return [*map(list, argument.rows)] if isinstance(argument, Constants) else argument

    arguments, options = _split(function, {name: value(argument) for name, argument in written.items()})
    return compute(f"REG.{function.name}", *arguments, *chain(*options.items()), longest_text=host.longest_text)


def _split(function: Function, given: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """Return the function's own arguments, in their order, and the options."""
    own = _own(function)
    arguments = [given.get(name) for name in own]
    while arguments and own[len(arguments) - 1] not in given:
        arguments.pop()
    return arguments, {name: given[name] for name in given if name not in own}


def _seen_from(formula: Address, argument: Argument) -> Argument:
    if not isinstance(argument, list):
        return argument
    return [cells.on(None) if cells.sheet == formula.sheet else cells for cells in argument]


def _room(book: OpenBook, first: Address, result: Any) -> Steps[Address]:
    """Find empty cells for the result. The user may have the first replaced, with any array that starts there."""
    cells, old = cells_for(result, first), (yield from FilledBy(book.name, first))
    if cells.bottom > limits.SHEET_ROWS or cells.right > limits.SHEET_COLUMNS:
        raise XlregError(f"The result, of {cells.height:,} rows and {cells.width:,} columns, would run off the sheet.")
    columns = yield from Values(book.name, cells)
    taken = [
        (down, across) for across, column in enumerate(columns) for down, cell in enumerate(column) if cell is not None
    ]
    if cell_of(old) != first or any(down >= old.height or across >= old.width for down, across in taken):
        raise XlregError(f"The result needs {cells.on(None)}, and those cells are not all empty. Put it elsewhere.")
    if taken:
        yield from confirm(f"Replace what is in {old.on(None)}?", "Replace")
    return cells
