"""Which formula is calling? Calc does not say, so it is sought among the workbook's REG formulas, by its arguments.

Its text gives what Calc hides about every argument but x: the address, the formats, and whether a 0 is a blank cell.
Its cells give the room that the result has. No other formula's result is read here, as it may depend on the caller's.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple, Sequence

from . import cells, formula_text
from .formulas import Formula
from .result_size import Room, room_of
from .workbook import FORMULAS, Box, Workbook, find

ANYTHING = ("anything",)  # what an expression may turn out to be


class Argument:
    """This is one argument of one call, as it is written."""

    def __init__(self, workbook: Workbook, text: str, formula: Formula) -> None:
        self.workbook, self.text = workbook, formula_text.unbracketed(text)
        self.constant = formula_text.constant(self.text)
        self._beside = formula.box

    @cached_property
    def box(self) -> Box | None:
        return find(self.workbook, self.text, self._beside) if self.text and self.constant is None else None

    @cached_property
    def cells(self) -> Any:
        assert self.box
        return self.workbook.cells(self.workbook.trimmed(self.box))

    def expected(self, as_cells: bool, closely: bool) -> Any:
        """Return what Calc would hand over for it, as one of the keys of `_keys`."""
        if not self.box:
            return None if not self.text else ANYTHING if self.constant is None else _as_shown(self.constant)
        if as_cells:
            return self.box
        if not closely or self.workbook.filled(self.box, FORMULAS):
            return "shape", self.box.shape
        return self.box.shape, _first_rows(self.cells.getDataArray(), self.box.shape)

    @cached_property
    def is_blank(self) -> bool | None:
        """Return None where there is no telling."""
        if self.box:
            return not self.workbook.filled(self.box)
        return None if self.constant is None and formula_text.may_be_cells(self.text) else False

    @cached_property
    def formats(self) -> tuple[Any, ...]:
        if self.box:
            return cells.formats(self.workbook, self.box, self.cells)
        everywhere = 0, 0, 2**31, 2**31
        return (("logical", "", *everywhere),) if self.constant is None and formula_text.is_logical(self.text) else ()


class Caller(NamedTuple):
    formula: Formula
    call: formula_text.Call
    arguments: list[Argument]


class Suspects:
    """These calls agree with the first so many arguments. A column of 1,000 formulas is sorted out only once."""

    def __init__(self, callers: list[Caller], position: int = 0) -> None:
        self.callers, self._position = callers, position
        self._closely = False  # whether ranges are told apart by their contents
        self._by_key: dict[Any, list[Caller]] = {}
        self._narrowed: dict[Any, Suspects] = {}
        self._facts: dict[int, dict[str, Any]] = {}

    def given(self, value: Any) -> Suspects:
        """Keep those that also agree with the next argument."""
        if not self._by_key:
            arguments = [caller.arguments[self._position] for caller in self.callers]
            self._closely = len({argument.box for argument in arguments}) > 1
            for caller, argument in zip(self.callers, arguments):
                self._by_key.setdefault(argument.expected(isinstance(value, Box), self._closely), []).append(caller)
        keys = tuple(key for key in _keys(value, self._closely) if key in self._by_key)
        if keys not in self._narrowed:
            self._narrowed[keys] = Suspects([each for key in keys for each in self._by_key[key]], self._position + 1)
        return self._narrowed[keys]

    def facts(self, position: int) -> dict[str, Any]:
        """Return what may be so of an argument. Where the suspects differ, wire.py judges whether that matters."""
        if position not in self._facts:
            arguments = {(it.box or it.text): it for it in (caller.arguments[position] for caller in self.callers)}
            only = next(iter(arguments.values())) if len(arguments) == 1 else None
            self._facts[position] = {
                "possible_formats": {argument.formats for argument in arguments.values()},
                "place": cells.place(only.workbook, only.box) if only and only.box else None,
                "is_placed": bool(only or (arguments and not any(it.box for it in arguments.values()))),
            }
        return self._facts[position]

    @cached_property
    def rooms(self) -> dict[Room | None, set[Formula]]:
        """Return their formulas, by the room that each has."""
        rooms: dict[Room | None, set[Formula]] = {}
        for formula, call, _ in self.callers:
            rooms.setdefault(room_of(formula.text, formula.box.shape, call), set()).add(formula)
        return rooms

    def is_blank(self, position: int) -> bool | None:
        answers = {caller.arguments[position].is_blank for caller in self.callers}
        return answers.pop() if len(answers) == 1 else None


class Callers:
    """It holds the REG calls of a workbook as it is now."""

    def __init__(self, workbook: Workbook, formulas: Sequence[Formula]) -> None:
        self.workbook = workbook
        found: dict[tuple[str, int], list[Caller]] = {}
        for formula in formulas:
            for call in formula_text.calls(formula.text):
                caller = Caller(formula, call, [Argument(workbook, text, formula) for text in call.arguments])
                found.setdefault((call.name, _count(call.arguments, "")), []).append(caller)
        self._suspects = {key: Suspects(callers) for key, callers in found.items()}

    def suspects(self, name: str, arguments: Sequence[Any]) -> Suspects:
        """x is given as its Box. There are none for a preview in the Function Wizard, or a call in a defined name."""
        count = _count(arguments, None)
        suspects = self._suspects.get((f"REG.{name}", count), Suspects([]))
        for value in arguments[:count]:
            suspects = suspects.given(value)
        return suspects


def _count(arguments: Sequence[Any], omitted: Any) -> int:
    return max((number for number, value in enumerate(arguments, 1) if value != omitted), default=0)


def _keys(value: Any, closely: bool) -> list[Any]:
    if value is None:
        return [None]
    if isinstance(value, Box):
        return [value, ANYTHING]
    rows = value if isinstance(value, tuple) else ((value,),)
    shape = len(rows), len(rows[0])
    keys = [("shape", shape), ANYTHING] if rows is value else [("shape", shape), ANYTHING, _as_shown(value)]
    return [*keys, (shape, _first_rows(rows, shape))] if closely else keys


def _as_shown(constant: str | float) -> str | float:
    """A formula's text has fewer digits of a number than the formula itself."""
    return constant if isinstance(constant, str) else float(f"{constant:.10g}")


def _first_rows(rows: tuple[Any, ...], shape: tuple[int, int]) -> tuple[Any, ...]:
    """Return enough to tell most ranges apart. One blank cell comes as 0, and whole columns go on with blanks."""
    if shape == (1, 1):
        return (rows[0][0] or 0.0,)
    return tuple(cell for row in rows[:100] for cell in row[:100] if cell != "")
