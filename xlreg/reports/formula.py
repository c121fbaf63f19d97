"""A report shows the formula that gives its tables again, from the cells that the data came from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

import numpy as np

from xlreg.cells.address import Address
from xlreg.cells.area import Range
from xlreg.cells.contents import Kind
from xlreg.cells.scan import scan
from xlreg.design.time.derived_columns import input_columns, order_columns
from xlreg.errors import name_key
from xlreg.language.formula import Argument, Constants, Nested, argument_text, formula_text
from xlreg.language.terms import Derived, Factor, Term, derived, terms_source
from xlreg.language.tokens import bracketed, unbracketed
from xlreg.models.model import Model
from xlreg.options import MODEL_OPTIONS
from xlreg.options.roles import ROLES
from xlreg.reading.dataset import Dataset, Variable
from xlreg.reading.header import default_names
from xlreg.reading.layout import GROUP, VALUE
from xlreg.reading.left_out import Cause
from xlreg.wording import counted

MOST_ROWS_TYPED = 100


def options_in_words(model: Model) -> list[str]:
    """List the options that differ from the default."""
    values = _changed(model) | {name: variable.name for name, variable in _given_columns(model).items()}
    if model.options.exclude:
        values["exclude"] = counted(len(model.data.left_out_for(Cause.EXCLUDED)), "row")
    return [f"{name}: {value if isinstance(value, str) else argument_text(value)}" for name, value in values.items()]


def formula(
    model: Model,
    function: str = "SUMMARY",
    *arguments: Argument | Variable | Range,
    responses: Sequence[Dataset] = (),
    **own_options: Argument | Variable | Range,
) -> str:
    """`arguments` follow x and y, and `responses` has any several y. There is no formula if one is in no cells."""
    if model.options.stacked:
        return _of_stacked(model, function, arguments, own_options)
    data, options = model.data, _changed(model)
    cells = _given_columns(model)
    named = {role: each for role, each in data.roles.items() if (ROLES[role].part_of or role) in options.keys() - cells}
    inputs = input_columns(data)
    if function == "VALIDATE" or model.options.errors == "newey-west":
        dates = [each for each in order_columns(data) if each.name not in (known.name for known in inputs)]
        options |= {"terms": terms_source(_terms(model))} if dates else {}
        inputs = [*dates, *inputs]
    in_x = list({variable.name: variable for variable in chain(inputs, *named.values())}.values())
    in_y = [each.y for each in responses if each.y] or [model.y]
    places = [variable.address for variable in (*in_x, *in_y) if variable.address]
    others = {name: variable.address for name, variable in cells.items() if variable.address}
    further = [_argument(value, data) for value in arguments]
    options |= {name: _argument(value, data) for name, value in own_options.items()}
    if len(places) < len(in_x) + len(in_y) or len(others) < len(cells) or [] in (*further, *options.values()):
        return ""
    if any(place.height + place.width - 1 - len(data.rows) != 1 for place in places) and not model.options.replicates:
        # A formula takes one row of names or none, and then calls the predictors x1, x2, ...
        names = dict(zip((variable.name for variable in in_x), default_names(len(in_x)), strict=True))
        places = [_body(place, data) for place in places]
        if "terms" in options:
            options["terms"] = terms_source(
                tuple(replace(f, column=_renamed(f.column, names)) for f in term) for term in _terms(model)
            )
        options |= {role: _with_names(options[role], names) for role in named if role in options}
    options |= {name: _body(place, data) for name, place in others.items()} | {"exclude": _excluded(model)}
    typed = {name: value for name, value in options.items() if value is not None and not isinstance(value, Range)}
    x, y = places[: len(in_x)], places[len(in_x) :]
    return formula_text(function, [list(_runs(x)) if x else None, list(_runs(y)), *further], typed)


def _of_stacked(model: Model, function: str, arguments: Sequence[Any], own_options: Mapping[str, Any]) -> str:
    """REG.STACK takes one block, with x at its left."""
    data, options = model.data, _changed(model)
    places = [variable.address for variable in (*data.predictors.values(), model.y) if variable.address]
    if not model.y.address or len(blocks := list(_runs(places))) > 1 or _given_columns(model) or data.across:
        return ""
    if options.pop("totals", None) == "keep":  # REG.STACK leaves totals out
        return ""
    options["exclude"] = _excluded_when_stacked(data)

    def by_name(value: Any) -> Argument:
        return value.name if isinstance(value, Variable) else _argument(value, data)

    options |= {name: by_name(value) for name, value in own_options.items()}
    if data.group and "group" not in options and GROUP not in map(by_name, arguments):
        return ""
    long_table = Nested(formula_text("STACK", [blocks[0], len(places) - 1], {}))
    typed = {name: value for name, value in options.items() if value is not None}
    return formula_text(function, [long_table, VALUE, *map(by_name, arguments)], typed)


def _excluded_when_stacked(data: Dataset) -> Argument:
    """REG.STACK's rows are not the sheet's. Below its header, it has one for each filled cell, column by column."""
    assert data.account, "stacked data was read from cells"
    is_listed = np.array([~scan(column.cells).where(Kind.EMPTY) for column in data.account.layout.y])
    is_listed[:, data.left_out_for(Cause.TOTALS) // data.replicates] = False
    is_excluded = np.zeros_like(is_listed)
    rows, columns = np.divmod(data.left_out_for(Cause.EXCLUDED, Cause.HIDDEN), data.replicates)
    is_excluded[columns, rows] = True
    rows = np.flatnonzero(is_excluded[is_listed]) + 2
    return Constants([rows.tolist()]) if len(rows) else None


def _argument(value: Argument | Variable | Range, data: Dataset) -> Argument:
    """An empty list stands for values that are in no cells."""
    if isinstance(value, Variable):
        return [_body(value.address, data)] if value.address else []
    if not isinstance(value, Range):
        return value
    if places := [area.address for area in value.areas if area.address]:
        return places
    rows = list(zip(*(column for area in value.areas for column in area.columns), strict=False))
    return Constants(rows) if all(isinstance(cell, str | int | float) for row in rows for cell in row) else []


def _renamed(column: str, names: dict[str, str]) -> str:
    if isinstance(column, Derived):
        return derived(column.function, column.column and names.get(column.column, "y"), column.periods)
    return names[column]


def _changed(model: Model) -> dict[str, Any]:
    """Return the options that differ from the default. A formula needs factor() for numbers that are categories."""
    values = {field: getattr(model.options, field.name) for field in fields(model.options)}
    changed = {field.name: value for field, value in values.items() if value != field.default}
    changed.pop("stacked", None)
    if changed.pop("categories", None) or "terms" in changed:
        changed["terms"] = terms_source(_terms(model)) or "1"
    return changed


def _terms(model: Model) -> list[Term]:
    def spelt(factor: Factor) -> Factor:
        return replace(factor, function="factor") if factor.column in model.options.categories else factor

    return [tuple(map(spelt, term)) for term in model.data.terms]


def _given_columns(model: Model) -> dict[str, Variable]:
    """Return the options that a formula gives as cells. Those whose text names columns of x stay text."""
    given = {role: getattr(model.options, role, None) for role in model.data.roles}
    return {
        role: variables[0]
        for role, variables in model.data.roles.items()
        if given[role] and len(variables) == 1 and MODEL_OPTIONS[role].takes_cells
    }


def _with_names(text: str, names: dict[str, str]) -> str:
    """Return the text of an option such as absorb, with each column called by its new name."""
    new = {name_key(old): name for old, name in names.items()}
    spellings = sorted({*names, *map(bracketed, names)}, key=len, reverse=True)
    pattern = rf"(?<!\w)({'|'.join(map(re.escape, spellings))})(?!\w)"
    return re.sub(pattern, lambda found: new[name_key(unbracketed(found[0]))], text, flags=re.IGNORECASE)


def _body(place: Address, data: Dataset) -> Address:
    """Leave out the header."""
    if data.across:
        return place._replace(left=place.right - len(data.rows) + 1)
    return place._replace(top=place.bottom - len(data.rows) + 1)


def _excluded(model: Model) -> Argument | None:
    """Name the rows by number, since the labels that marked these rows may lie outside the formula's ranges."""
    data, given = model.data, model.options.exclude
    gone = data.left_out_for(Cause.EXCLUDED, Cause.TOTALS, Cause.HIDDEN)
    if data.replicates > 1 and any(map(str.isalpha, text := data.exclude_text(gone))):
        return text  # single replicates are named by their cells
    rows = sorted(set(data.rows[gone].tolist()))
    if len(rows) > MOST_ROWS_TYPED and given and given.areas[0].left:
        return [area.address for area in given.areas if area.address]
    return Constants([rows]) if rows else None


def _runs(places: Sequence[Address]) -> Iterator[Address]:
    """Neighbouring columns make one range."""
    run = places[0]
    for place in places[1:]:
        if place == run._replace(left=run.right + 1, right=place.right):
            run = run._replace(right=place.right)
        else:
            yield run
            run = place
    yield run
