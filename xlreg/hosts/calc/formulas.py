"""A formula's call is answered, unless Calc has hidden something that could change the answer."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from xlreg.actions.areas import as_rows
from xlreg.cells.area import Area, Range
from xlreg.errors import XlregError, name_key
from xlreg.functions import CATALOGUE, Function, compute
from xlreg.hosts.calc import wire
from xlreg.hosts.calc.syntax import in_calc, with_semicolons
from xlreg.language.formula import argument_text
from xlreg.language.terms import Factor, terms_source
from xlreg.options import Options
from xlreg.reading.layout import lay_out
from xlreg.spelling import spelled


class Doubt(XlregError):
    """Calc did not tell which formula is calling, and it matters."""


class Answer(NamedTuple):
    rows: list[tuple[Any, ...]]
    has_failed: bool
    is_in_doubt: bool
    minds_hidden_rows: bool


def answer(name: str, sent: Sequence[Any]) -> Answer:
    function, minds = CATALOGUE[name], any(map(_names_hidden, sent[1:]))
    try:
        with spelled(in_calc):
            result = compute(f"REG.{name}", *_arguments(function, sent))
    except XlregError as error:
        row = [error.cell] if function.one_value else [error.cell, with_semicolons(str(error))]
        lacks_address = any(isinstance(each, dict) and each.get("is_placed") is False for each in sent)
        return Answer(wire.cells_of([row]), True, isinstance(error, Doubt) or lacks_address, minds)
    return Answer(wire.cells_of(as_rows(shown(result))), False, False, minds)


def shown(result: Any) -> Any:
    """Help and advice are short tables, and may show formulas. A long table holds only the user's own labels."""
    if not isinstance(result, list) or len(result) > 1_000:
        return result
    return [[with_semicolons(cell) if isinstance(cell, str) else cell for cell in row] for row in result]


def _names_hidden(sent: Any) -> bool:
    """Tell whether it is the name of the option `hidden`, or a range of options that holds it."""
    if isinstance(sent, dict):
        (top, rest), *others = sent["columns"]
        return len(others) == 1 and any(map(_names_hidden, [top, *rest[:100]]))
    return isinstance(sent, str) and name_key(sent) == "hidden"


def _arguments(function: Function, sent: Sequence[Any]) -> list[Any]:
    arguments = [_argument(each) if isinstance(each, dict) else each for each in sent]
    for position, before in enumerate(arguments[:-1], 1):
        if isinstance(before, str) and name_key(before) == "exclude" and isinstance(arguments[position], Range):
            arguments[position] = Range((_as_flags(arguments[position].areas[0]),))
    # Rows are numbered by x. Without x they are numbered by y, whose address only the caller's formula can tell.
    has_no_rows = len(sent) > 1 and sent[0] is None and isinstance(sent[1], dict) and not sent[1].get("is_placed")
    if has_no_rows and not (function.one_value and len(sent) <= len(function.arguments)):
        raise Doubt("Calc does not tell which rows y is in. Give x too, or write the formula in a cell.")
    return arguments


def _argument(sent: wire.Sent) -> Any:
    if sent.get("may_be_blank"):
        raise Doubt("Calc gives 0 for a blank cell too, and does not tell which this is. Add +0 to it if it is a 0.")
    area, *others = (wire.area_of(sent, formats) for formats in sent.get("possible_formats") or [()])
    if any(_meaning(other) != _meaning(area) for other in others):
        raise Doubt("Calc does not tell whether these are numbers, dates, or TRUE and FALSE.")
    if (area.height, area.width) == (1, 1) and area.left is None and not area.date_columns:
        return area.columns[0][0] if area.columns[0][0] is not None else Range((area,))
    return Range((replace(area, number_formats={}) if others else area,))


def _meaning(area: Area) -> Any:
    return area.date_columns, [list(map(type, column)) for column in area.columns]


def _as_flags(area: Area) -> Area:
    """Several ones and zeros are TRUE and FALSE that have lost their format: there is no row 0, and but one row 1."""
    numbers = [cell for column in area.columns for cell in column if isinstance(cell, float)]
    if len(numbers) < 2 or not set(numbers) <= {0, 1}:
        return area
    flags = [[bool(cell) if isinstance(cell, float) else cell for cell in column] for column in area.columns]
    return replace(area, columns=flags)


def options_to_join(name: str, pieces: Sequence[wire.Sent], span: wire.Sent, others: Sequence[Any]) -> list[str] | None:
    """Return what to add to the call so that it gives the same figures from `span`, which holds the pieces; else None.

    Calc cannot hand a function an x in several pieces. See extension/refused_calls.py.
    """
    x, whole = _range(*pieces), _range(span)
    rest = [_range(each) if isinstance(each, dict) else each for each in others]
    with suppress(XlregError):
        right, names = compute(name, x, *rest), {it.number: it.name for it in lay_out(whole, None, Options()).x}
        named = {each for each in rest if isinstance(each, str)}  # as y or a group, and so no predictor
        chosen = [names[column.number] for column in lay_out(x, None, Options()).x]
        terms = terms_source((Factor(each),) for each in chosen if each not in named)
        for options in (["terms", terms], []):
            with suppress(XlregError):
                if _have_same_figures(compute(name, whole, *rest, *options), right):
                    return [*map(argument_text, options)]
    return None


def _range(*sent: wire.Sent) -> Range:
    return Range(tuple(wire.area_of(each, *each["possible_formats"]) for each in sent))


def _have_same_figures(one: Any, other: Any) -> bool:
    """Sentences may differ, as one about the columns that were passed over does."""
    first, second = ([*chain(*as_rows(result))] for result in (one, other))
    return len(first) == len(second) and all(
        math.isclose(a, b, rel_tol=1e-12) if isinstance(a, float) and isinstance(b, float) else type(a) is type(b)
        for a, b in zip(first, second, strict=True)
    )
