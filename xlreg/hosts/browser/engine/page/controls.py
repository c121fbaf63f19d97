"""The controls beside the report hold the task's own inputs, and all else is under More options."""

from typing import Any

from xlreg.actions.conversation import plain
from xlreg.actions.form import PLACE_OPTIONS, REPORT_OPTIONS, Field, field_for, option_fields
from xlreg.design.time.derived_columns import input_columns
from xlreg.errors import name_key
from xlreg.finding.picking import listed_names
from xlreg.hosts.browser.engine.page.choices import PICKED, TYPED, Chosen, asked
from xlreg.hosts.browser.engine.page.reading import Reading, TableColumn, columns_of
from xlreg.options.readers import Option, read_text
from xlreg.options.roles import ROLES
from xlreg.tasks.offers import DATA_OPTIONS, Input

Control = dict[str, Any]

ENCODING = Option("Of a text file whose letters look wrong.", read_text, ("utf-8", "cp1252", "cp1251", "shift_jis"))
MORE_OPTIONS = REPORT_OPTIONS | DATA_OPTIONS | {"range": PLACE_OPTIONS["range"], "encoding": ENCODING}
NO_GROUP = "none"


def task_controls(reading: Reading) -> list[Control]:
    """An input is not offered the columns of one that goes before it, and is not shown if that leaves none."""
    picked = {each.name: _picked_columns(each, reading) for each in reading.offer.inputs}
    controls = []
    for given in reading.offer.inputs:
        name = given.name
        control = _control(field_for(name, given.option, given.text, given.label), reading)
        if (own := picked[name]) is None:
            controls.append(control)
            continue
        taken = [column for other in PICKED[: PICKED.index(name)] for column in picked.get(other) or ()]
        if offered := [column for column in reading.columns if column not in taken]:
            columns = [(column.typed, column.name) for column in offered]
            none = NO_GROUP if name == "group" else ""
            ticks = [column.typed for column in own if column in offered]
            controls.append(control | {"kind": "columns", "columns": columns, "picked": ticks, "none": none})
    return controls


def _picked_columns(given: Input, reading: Reading) -> list[TableColumn] | None:
    """Return None if the input is no choice among the table's columns."""
    name, columns = given.name, reading.columns
    if name not in PICKED or not columns:
        return None
    if reading.chosen.get(name) in ([], NO_GROUP):
        return []
    if name == "x" and reading.columns_of_terms is not None:
        return [column for column in columns if column.name in reading.columns_of_terms]
    if given.cells:
        places = {column.place for area in given.cells.areas for column in columns_of(area)}
        found = [column for column in columns if column.place in places]
        return found if len(found) == len(places) and (found or not given.cells.areas) else None
    by_key = {name_key(text): column for column in columns for text in (column.name, column.typed)}
    keys = [name_key(text) for text in listed_names(given.text)]
    return [by_key[key] for key in keys] if set(keys) <= by_key.keys() else None


def more_controls(chosen: Chosen, reading: Reading | None) -> list[Control]:
    """Without a reading, the file is text that could not be read, perhaps for its encoding."""
    shown = [each.name for each in reading.offer.inputs] if reading else set(MORE_OPTIONS) - {"encoding"}
    options = {name: option for name, option in MORE_OPTIONS.items() if name not in shown}
    texts = {name: value for name, value in asked(chosen).items() if isinstance(value, str)}  # a grid has no text
    return [_control(field, reading) for field in option_fields(options, texts)]


def _control(field: Field, reading: Reading | None) -> Control:
    control: Control = plain(field) | {"kind": "text"}
    if reading and field.name in ROLES:
        control["suggestions"] = [*field.suggestions, *(column.name for column in reading.columns)]
    if reading and (names := _names_for(field.name, reading)):
        listed = dict.fromkeys(filter(None, [*names, field.value]))
        blank = [("", "None")] if field.name == "control" else []
        control |= {"kind": "list", "options": [*blank, *((name, name) for name in listed)]}
    if reading and field.name in TYPED:
        rows = reading.chosen.get(field.name)
        rows = rows if isinstance(rows, list) else []
        control |= {"kind": "grid", "columns": _grid_columns(field.name, reading, rows), "rows": rows}
    return control


def _names_for(name: str, reading: Reading) -> list[str]:
    """When groups are compared, list the columns that can hold them, or the groups that can be the control."""
    between = reading.offer.selection and reading.offer.selection.questions.between
    if not (between and reading.data):
        return []
    predictors = reading.data.predictors
    levels = predictors[between].levels if between in predictors else ()
    return {"between": list(predictors), "control": list(levels)}.get(name, [])


def _grid_columns(name: str, reading: Reading, rows: list[dict[str, str]]) -> list[Control]:
    if not (data := reading.data):
        return [_grid_column(header) for header in (rows[0] if rows else ())]
    groups = [data.group] if data.group else []
    if name == "predict":
        variables = [*groups, *input_columns(data), *data.sizes]
        return [_grid_column(each.name, each.levels, "2025-12-31" if each.is_date else "") for each in variables]
    assert data.y
    return [
        *(_grid_column(each.name, each.levels) for each in groups),
        *map(_grid_column, ["Sample", *(data.replicate_names or [data.y.name])]),
        _grid_column("Dilution", example="1"),
    ]


def _grid_column(name: str, levels: tuple[str, ...] = (), example: str = "") -> Control:
    return {"name": name, "levels": levels, "example": example}
