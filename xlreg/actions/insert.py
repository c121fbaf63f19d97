"""The Insert formula button."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from xlreg import limits
from xlreg.actions.choosing import Choice, choose, read, surroundings
from xlreg.actions.form import Answers, argument_field
from xlreg.actions.formula_x import x_for_a_formula
from xlreg.actions.host import Host, active_book, cell_of, cells_for
from xlreg.actions.steps import AskCells, AskYesNo, Enter, FilledBy, Steps, Surroundings, Values
from xlreg.cells.address import Address
from xlreg.cells.area import Range
from xlreg.errors import XlregError
from xlreg.functions import CATALOGUE, Function, compute
from xlreg.functions.registry import ARGUMENTS
from xlreg.language.formula import Argument, Constants, formula_text
from xlreg.options import Options, read_options
from xlreg.options.readers import read_number

Written = dict[str, Argument]  # a formula's arguments and options, by name


def insert_formula(host: Host, name: str, settings: Answers | None = None) -> Steps[None]:
    function = CATALOGUE[name]
    book = (yield from active_book()).name
    around = yield from surroundings(book)
    fields = [argument_field(each.name, ARGUMENTS[each.name], not each.optional) for each in function.arguments]
    fields = [replace(field, required=True) if field.name == "x" else field for field in fields]
    fields.sort(key=lambda field: field.name != "y")  # as in the report's form
    choice = yield from choose(book, around, f"REG.{name}", fields, function.options, settings or {})

    written = _written(function, choice)
    if "x" in written:
        written |= yield from x_for_a_formula(host, book, choice)
    values = {}
    for key, argument in written.items():
        values[key] = yield from _value(book, argument)
    arguments, options = _split(function, values)
    result = compute(f"REG.{name}", *arguments, *chain(*options.items()), longest_text=host.longest_text)

    cells = yield from _ask_for_room(book, around, f"REG.{name}", result)
    if cells:
        local = {key: _seen_from(cells, argument) for key, argument in written.items()}
        yield from Enter(book, cells, formula_text(name, *_split(function, local)))


def _written(function: Function, choice: Choice) -> Written:
    """What was typed, as a formula would have it, less the options that are at their default."""
    own = {argument.name for argument in function.arguments}
    options = read_options((pair for pair in choice.values.items() if pair[0] not in own), function.options)
    written: Written = {}
    for name, answer in choice.answers.items():
        if isinstance(answer, list):
            written[name] = answer
        elif name in own:
            written[name] = _number_or_text(name, answer)
        elif isinstance(options[name], Range):
            typed = choice.values[name]
            written[name] = Constants([typed]) if isinstance(typed, list) else typed
        elif options[name] != getattr(Options(), name, None):
            written[name] = options[name]
    return written


def _number_or_text(name: str, text: str) -> float | str:
    with suppress(XlregError):
        number = read_number(name, text)
        ARGUMENTS[name].read(name, number)  # refuses it if the argument must be text
        return text if name == "y" else number
    return text


def _value(book: str, argument: Argument) -> Steps[Any]:
    if isinstance(argument, list):
        return (yield from read(book, argument))
    return list(map(list, argument.rows)) if isinstance(argument, Constants) else argument


def _split(function: Function, given: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The function's own arguments, in their order, and the options."""
    own = [argument.name for argument in function.arguments]
    return [given[name] for name in own if name in given], {name: given[name] for name in given if name not in own}


def _seen_from(formula: Address, argument: Argument) -> Argument:
    if not isinstance(argument, list):
        return argument
    return [cells.on(None) if cells.sheet == formula.sheet else cells for cells in argument]


def _ask_for_room(book: str, around: Surroundings, name: str, result: Any) -> Steps[Address | None]:
    """Empty cells for the result. The user may have the first replaced, with any array that starts there."""
    free = cell_of(around.used, around.region.top - around.used.top, around.used.width + 1)
    prompt = f"Select the cell for {name}."
    while True:
        first = cell_of((yield from AskCells(book, prompt, [free]))[0])
        cells, old = cells_for(result, first), (yield from FilledBy(book, first))
        if cells.bottom > limits.SHEET_ROWS or cells.right > limits.SHEET_COLUMNS:
            prompt = f"The result has {cells.height:,} rows and {cells.width:,} columns, and would run off the sheet."
        else:
            columns = yield from Values(book, cells)
            taken = [
                (down, across)
                for across, column in enumerate(columns)
                for down, cell in enumerate(column)
                if cell is not None
            ]
            if cell_of(old) == first and all(down < old.height and across < old.width for down, across in taken):
                return cells if not taken or (yield from AskYesNo(f"Replace what is in {old.on(None)}?")) else None
            prompt = f"The result needs {cells.on(None)}, and those cells are not all empty."
        prompt += f" Select another cell for {name}."
