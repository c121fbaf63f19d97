"""Steps and replies as plain data, which can cross a pipe or go to a web worker as JSON.

A dataclass or an Address is a dict of its fields, a file is base64 text, and an error cell is {"text": "#N/A"}.
"""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from xlreg.actions.steps import Columns, Step, Steps
from xlreg.cells.address import Address
from xlreg.errors import CellError


def encode(step: Step[Any]) -> dict[str, Any]:
    """A step becomes a dict such as {"step": "Close", "book": "Book1", "save": False}."""
    return {"step": type(step).__name__, **plain(step)}


def decoded(step: Step[Any]) -> Steps[Any]:
    """Ask for the step, and turn its reply from plain data into its type. This is for `translated`."""
    (base,) = type(step).__orig_bases__  # type: ignore[attr-defined]
    return typed(get_args(base)[0], (yield step))


def plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Address):
        return value._asdict()
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def typed(kind: Any, value: Any) -> Any:
    """This is the inverse of `plain`. Fields that have a default may be left out."""
    origin, parts = get_origin(kind), get_args(kind)
    if value is None or kind is NoneType:
        return None
    if kind == Columns:
        return [_column(column) for column in value]
    if origin is UnionType:  # text, or else the union's other type
        return value if isinstance(value, str) else typed(next(part for part in parts if part is not str), value)
    if origin is tuple:
        return tuple(map(typed, parts, value))
    if origin in (dict, Mapping):
        return {typed(parts[0], key): typed(parts[1], item) for key, item in value.items()}
    if origin:
        return (frozenset if origin is frozenset else list)(typed(parts[0], item) for item in value)
    if isinstance(value, dict):
        return kind(**{name: typed(kind.__annotations__[name], item) for name, item in value.items()})
    if kind is bytes and isinstance(value, str):
        return b64decode(value)
    return int(value) if kind is int else value  # JSON has one kind of number, and only text as keys


def _column(cells: Any) -> Any:
    if dict not in set(map(type, cells)):
        return cells
    return [CellError(**cell) if isinstance(cell, dict) else cell for cell in cells]
