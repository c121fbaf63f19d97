"""What cannot be done while Calc calculates is noted, and done when it has finished.

The one tool is to enter a formula again. Then there is no doubt who is calling, and its table can be given its size.
"""

# mypy: allow-subclassing-any

from __future__ import annotations

from collections import Counter
from contextlib import contextmanager
from typing import Any, Iterable, Iterator, Sequence

from com.sun.star.util import XChangesListener, XModifyListener
from unohelper import Base

from . import formulas
from .callers import Callers, Suspects
from .formula_text import own_spelling
from .formulas import Formula, all_formulas, is_there, obstacle, shows_trouble
from .office import CALL, FUNCTIONS, Bars, logged, soon
from .refused_calls import explanation, has_union, joined
from .result_size import Need, Shape, size_text
from .workbook import FORMULAS, Box, Workbook

MOST_ENTRIES = 3  # of one formula after one change. Data from RAND() would otherwise keep a table changing for ever.

_KEPT: dict[str, Upkeep] = {}


def upkeep_of(document: Any) -> Upkeep:
    key = document.getPropertyValue("RuntimeUID")
    if key not in _KEPT:
        _KEPT[key] = Upkeep(document, key)
    return _KEPT[key]


class Upkeep(Base, XModifyListener):
    def __init__(self, document: Any, key: str) -> None:
        self._document, self._key, self._bars = document, key, Bars(document)
        self._callers: Callers | None = None  # good until the document changes, or Calc comes to rest
        self._entering: Callers | None = None  # of the one formula that is being entered again
        self._right_shape: Shape | None = None  # for that formula
        self._due: set[Formula] = set()  # to be entered again as soon as can be
        self._failed: set[Formula] = set()  # for want of Python; they are tried again after the next change
        self._blocked: dict[Formula, tuple[Box, str]] = {}  # the cells that each needs, and what is wrong
        self._unions: set[Formula] = set()  # those with x in pieces, which have had their turn
        self._entries: Counter[Box] = Counter()
        self._failure = ""
        self._is_answering = False  # whether Python answered the last call
        self._visible: list[Any] = []  # the cells that could be seen when a formula that minds was calculated
        self._minding: set[str] = set()  # the functions of such formulas
        self._depth, self._is_expected, self._has_changed = 0, False, True
        self._settle_soon = soon(self._when_at_rest)
        document.addModifyListener(self)

    # While Calc calculates

    @contextmanager
    def calculating(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            self._expect()

    def suspects(self, name: str, given: Sequence[Any]) -> tuple[Workbook, Suspects]:
        for callers in (self._entering, self._callers):
            if callers and (suspects := callers.suspects(name, given)).callers:
                return callers.workbook, suspects
        workbook = Workbook(self._document)
        self._callers = Callers(workbook, all_formulas(workbook, "REG."))
        return workbook, self._callers.suspects(name, given)

    def note_result(self, workbook: Workbook, suspects: Suspects, need: Need, is_in_doubt: bool) -> None:
        self._is_answering = True
        if not self._failed:
            self._failure = ""
        if self._entering and workbook is self._entering.workbook:
            for own in filter(None, suspects.rooms):
                self._right_shape = own.right_shape(need)
            return
        for room, having in suspects.rooms.items():
            is_misfit = room and room.right_shape(need) != room.shape
            if is_misfit or (is_in_doubt and len(suspects.callers) > 1):
                self._due |= having

    def note_failure(self, suspects: Suspects, cause: str) -> None:
        self._failure, self._is_answering = cause, False
        self._failed.update(*suspects.rooms.values())

    def watch_hidden_rows(self, workbook: Workbook, name: str) -> None:
        """Calc calculates nothing when rows are hidden."""
        self._visible = self._visible or _visible(workbook)
        self._minding.add(f"REG.{name}(")

    # Afterwards

    def modified(self, _event: Any) -> None:
        self._callers = None
        if not self._depth:
            self._has_changed = True
            self._entries.clear()
            self._expect()

    def disposing(self, _event: Any) -> None:
        _KEPT.pop(self._key, None)

    def _expect(self) -> None:
        if not self._is_expected:
            self._is_expected = True
            self._settle_soon()

    def _when_at_rest(self) -> None:
        self._is_expected = False
        if not self._depth and self._key in _KEPT and self._document.getCurrentController():  # else it is still loading
            self.settle()

    def settle(self, again: Iterable[Formula] = ()) -> None:
        self._depth += 1
        try:
            workbook, has_changed, self._has_changed = Workbook(self._document), self._has_changed, False
            self._due.update(again)
            failing = list(formulas.failing_formulas(workbook)) if has_changed else []
            if has_changed:
                self._after_change(workbook, failing)
            while due := self._take_due():
                with formulas.unnoticed(self._document), formulas.calculating_at_once(self._document):
                    for formula in due:
                        self._refit(workbook, formula)
            self._bars.show("python", self._failure)
            self._bars.show("room", self._blocked[min(self._blocked)][1] if self._blocked else "")
            if has_changed:
                self._bars.show("arguments", explanation(workbook, failing))
        finally:
            self._depth -= 1
            self._callers = None

    def _take_due(self) -> list[Formula]:
        """Python may come back between two formulas, and the earlier one must not be left with its error."""
        if self._is_answering:
            self._due, self._failed = self._due | self._failed, set()
        due, self._due = sorted(self._due), set()
        return due

    def _after_change(self, workbook: Workbook, failing: Sequence[Formula]) -> None:
        self._due, self._failed = self._due | self._failed, set()
        if not all(is_there(workbook, formula) for formula in {*self._blocked, *self._due}):
            self._blocked = {}  # rows were inserted, or the like, so they have to be found again
            self._due |= {each for each in all_formulas(workbook, "REG.") if shows_trouble(workbook, each)}
        self._due |= {each for each, (box, _) in self._blocked.items() if not obstacle(workbook, each.box, box)}
        unions = set(filter(has_union, failing))
        self._due, self._unions = self._due | (unions - self._unions), unions
        if self._visible and self._visible != (visible := _visible(workbook)):
            minding = [each for each in all_formulas(workbook, "REG.") if any(it in each.text for it in self._minding)]
            self._visible = visible
            if any(formulas.is_locked(workbook, each.box) for each in minding):
                self._document.calculateAll()
            else:
                self._due.update(minding)

    def _refit(self, workbook: Workbook, old: Formula) -> None:
        """Enter it again as it is, to learn the size of its result; and then at that size."""
        self._blocked.pop(old, None)
        first = old.box.first
        self._entries[first] += 1
        if self._entries[first] > MOST_ENTRIES or not is_there(workbook, old):
            return
        formula = joined(workbook, old._replace(text=own_spelling(old.text, CALL, FUNCTIONS)))
        place = workbook.name(first)
        if not self._enter(workbook, old, formula):
            cure = f"Unprotect the sheet, so that the formula at {place} can be brought up to date."
            self._blocked[old] = old.box, cure
        elif (shape := self._right_shape) and shape != formula.box.shape:
            resized = Formula(formula.box.resized(*shape), formula.text, True)
            why = obstacle(workbook, formula.box, resized.box)
            if why or not self._enter(workbook, formula, resized):
                cause = f"The result at {place} needs {size_text(shape)}, but {why or 'some of them are protected'}."
                self._blocked[formula] = resized.box, f"{cause} Make room, or move the formula."

    def _enter(self, workbook: Workbook, old: Formula, new: Formula) -> bool:
        cell = workbook.cell(old.box)
        cell.getError()  # so that what it depends on has been calculated
        self._due.discard(old)
        self._entering, self._right_shape = Callers(Workbook(self._document), [new]), None
        try:
            is_entered = formulas.enter(workbook, old, new)
            cell.getError()
            return is_entered
        finally:
            self._entering = None


def _visible(workbook: Workbook) -> list[Any]:
    return [workbook.visible(sheet) for sheet in range(len(workbook.sheets))]


def on_opening(document: Any) -> None:
    workbook = Workbook(document)
    spellings = {formula: own_spelling(formula.text, CALL, FUNCTIONS) for formula in all_formulas(workbook, "REG")}
    ours = [formula for formula, text in spellings.items() if "REG." in text]
    if not ours:
        document.addChangesListener(_FirstFormula(document))
        return
    # What was saved may also be an error from a time without Python, or a table that had no room.
    due = [it for it in ours if it.text != spellings[it] or has_union(it) or shows_trouble(workbook, it)]
    upkeep_of(document).settle(due)


def on_showing(document: Any) -> None:
    """Its bars have had to wait for a window."""
    if upkeep := _KEPT.get(document.getPropertyValue("RuntimeUID")):
        upkeep.modified(None)


class _FirstFormula(Base, XChangesListener):
    """A workbook is watched from its first call. This notices a first formula that Calc turns away without a call."""

    def __init__(self, document: Any) -> None:
        self._document = document

    @logged()
    def changesOccurred(self, event: Any) -> None:
        workbook = Workbook(self._document)
        for change in event.Changes:
            if change.Accessor == "cell-change":
                parts = workbook.filled(Box.of(change.ReplacedElement.getRangeAddress()), FORMULAS)
                if any(formulas.formulas_in(workbook, parts, "REG.")):
                    upkeep_of(self._document).modified(None)
                    self._document.removeChangesListener(self)
                    return

    def disposing(self, _event: Any) -> None:
        pass
