"""One path leads from any formula's arguments to what its cells show."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from xlreg.cells.arrays import as_range
from xlreg.errors import XlregError, name_key, quoted
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.registry import ARGUMENTS, OPTION_PAIRS, Function, find
from xlreg.numerics.precise import quiet
from xlreg.options import MODEL_OPTIONS, OWN_OPTIONS, Options, read_options
from xlreg.options.readers import single
from xlreg.results.table import Rows, Table, Value, as_value


def call(name: str, *arguments: Any, longest_text: int | None = None) -> Value | Rows:
    """Return what the cells would show for a formula: a value, or a list of rows. A failure is an Excel error.

    For a host whose cells hold only so much, a longer text goes on in the rows below.
    """
    one_value = False
    try:
        one_value = find(name).one_value
        return compute(name, *arguments, longest_text=longest_text)
    except XlregError as error:
        return error.cell if one_value else _wrapped([[error.cell, str(error)]], longest_text)


@quiet
def compute(name: str, *arguments: Any, longest_text: int | None = None) -> Value | Rows:
    """Do the same as `call`, but raise a failure, with its cause."""
    function, given = find(name), list(arguments)
    while given and given[-1] is None:
        given.pop()
    if not given and (function.options or not all(argument.optional for argument in function.arguments)):
        return function.help_rows()
    values, options = _bound(function, given)
    labels = options.pop("labels", True)
    if function.takes_data:
        model_options = Options(**{key: options.pop(key) for key in MODEL_OPTIONS if key in options})
        x = as_range(values.pop("x")) if "x" in values else None
        fit = Fitter(x, cells_or_name(values.pop("y", None)), model_options, function)
        values |= {"model": fit.of_kind(function.needs)} if function.needs else {"fit": fit}
    result = function.run(**values, **options)

    if isinstance(result, Table):
        rows = result.rows() if labels else [row[1:] for row in result.body()] or [[""]]
        return _wrapped(rows, longest_text) if longest_text and result.longest_text() > longest_text else rows
    if isinstance(result, list):
        if not labels and len(result[0]) > 1:
            raise XlregError(f"{function.name} cannot use the option labels: it stacks several tables.")
        return _wrapped(result, longest_text)
    is_long = longest_text and isinstance(result, str) and len(result) > longest_text
    return _wrapped([[result]], longest_text) if is_long else as_value(result)


def _bound(function: Function, given: list[Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    values = {}
    for argument in function.arguments:
        if argument.optional and function.options and _starts_options(function, given):
            continue
        value = given.pop(0) if given else None
        if single(value) is not None:
            values[argument.name] = ARGUMENTS[argument.name].read(argument.name, value)
        elif not (argument.optional or (argument.name == "x" and given)):  # a series needs no x
            raise XlregError(f"{argument.name} is missing or empty. Write {function.usage}.")
    if given and not function.options:
        raise XlregError(f"There are too many arguments. Write {function.usage}.")
    pairs = _pairs(given)
    for typed, _ in pairs:
        if isinstance(typed, str) and name_key(typed) in OWN_OPTIONS.keys() - function.options.keys():
            raise XlregError(f"{function.name} has no option {quoted(typed)}: it belongs to another function.")
    return values, read_options(pairs, function.options)


def _starts_options(function: Function, given: list[Any]) -> bool:
    """Tell whether the next argument is an option's name with a value to follow, or a range of options."""
    first = given[0] if given else None
    rows = [(single(first), None)] if isinstance(single(first), str) and len(given) % 2 == 0 else _option_rows(first)
    return bool(rows and isinstance(rows[0][0], str) and name_key(rows[0][0]) in function.options)


def _option_rows(value: Any) -> list[tuple[Any, Any]] | None:
    """Return the rows of a range of two columns, less the empty ones; None for anything else."""
    columns = [column for area in as_range(value).areas for column in area.columns]
    if len(columns) != 2:
        return None
    return [
        (name, setting)
        for name, setting in zip_longest(*columns)
        if name not in (None, "") or setting not in (None, "")
    ]


def _pairs(given: Sequence[Any]) -> list[tuple[Any, Any]]:
    if len(given) == 1 and (rows := _option_rows(given[0])) is not None:
        return rows
    if len(given) > 2 * OPTION_PAIRS:
        raise XlregError(f"A formula takes up to {OPTION_PAIRS} options. Put more in a range, a pair in each row.")
    if len(given) % 2:
        raise XlregError(f'Options come in pairs, such as "level", 0.99, and {_described(given[-1])} has no value.')
    pairs = zip(map(single, given[::2]), given[1::2], strict=True)
    return [(name, value) for name, value in pairs if name is not None or single(value) is not None]


def _described(value: Any) -> str:
    return quoted(single(value)) if isinstance(single(value), str | float | int) else "the last argument"


def _wrapped(rows: Rows, longest: int | None) -> Rows:
    """A long text goes on in the rows below, broken after a space, so that joining the pieces gives it back."""
    if longest is None:
        return rows
    lines = re.compile(rf"(?s).{{1,{longest}}}\Z|.{{0,{longest - 1}}} |.{{{longest}}}")
    wrapped: Rows = []
    for row in rows:
        if any(isinstance(cell, str) and len(cell) > longest for cell in row):
            pieces = [lines.findall(cell) if isinstance(cell, str) else [cell] for cell in row]
            wrapped += map(list, zip_longest(*pieces, fillvalue=""))
        else:
            wrapped.append(row)
    return wrapped
