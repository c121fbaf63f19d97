"""LibreOffice calls these components for the functions, for the menu's commands, and when a workbook is opened."""

# mypy: allow-subclassing-any

from __future__ import annotations

from typing import Any, Callable, Sequence

from com.sun.star.lang import XServiceName
from com.sun.star.task import XJob, XJobExecutor
from org.xlreg import XFunctions  # type: ignore[import-not-found]  # build.py makes it
from unohelper import Base, ImplementationHelper

from .callers import Suspects
from .cells import packed, read
from .documents import is_workbook
from .engine import EngineError
from .office import ENGINE, FUNCTIONS, logged
from .result_size import Need, error_value, fitted
from .upkeep import Upkeep, on_opening, on_showing, upkeep_of
from .workbook import SMALL, Box, Workbook

SERVICE = "REG"  # a file holds a call as the service, a dot and the method, so this makes it REG.ANOVA, as in Excel
BAD_VALUE = 519  # Calc's code for #VALUE!


class Functions(Base, XFunctions, XServiceName):
    """It gains a method for each function. Argument 0 of each is the document, which users do not see."""

    def __init__(self, _context: Any) -> None:
        pass

    def getServiceName(self) -> str:
        return SERVICE


def answer(upkeep: Upkeep, name: str, arguments: Sequence[Any]) -> tuple[Any, ...]:
    given = [Box.of(value.getRangeAddress()) if _is_cells(value) else value for value in arguments]
    while given and given[-1] is None:
        given.pop()
    workbook, suspects = upkeep.suspects(name, given)
    x_height = workbook.trimmed(given[0]).shape[0] if given and isinstance(given[0], Box) else 1
    sent = [
        read(workbook, value, arguments[position])
        if isinstance(value, Box)
        else _described(workbook, suspects, position, value, x_height)
        for position, value in enumerate(given)
    ]
    try:
        rows, has_failed, is_in_doubt, minds_hidden_rows = ENGINE.ask("call", name, sent)
    except EngineError as error:
        upkeep.note_failure(suspects, str(error))
        rows, need = [(error_value(BAD_VALUE),)], Need((1, 1), True)
    else:
        need = Need((len(rows), len(rows[0])), has_failed)
        upkeep.note_result(workbook, suspects, need, is_in_doubt)
        if minds_hidden_rows:
            upkeep.watch_hidden_rows(workbook, name)
    return fitted(rows, need, list(suspects.rooms))


def _is_cells(value: Any) -> bool:
    return value is not None and not isinstance(value, (str, float, tuple))


def _described(workbook: Workbook, suspects: Suspects, position: int, value: Any, x_height: int) -> Any:
    """Return an argument that Calc gave as bare values, with what its formula tells."""
    if value is None or isinstance(value, str):
        return value
    if value == 0 and (is_blank := suspects.is_blank(position)) is not False:
        return {"columns": packed([[""]]), "may_be_blank": is_blank is None}
    rows = value if isinstance(value, tuple) else ((value,),)
    if len(rows) > SMALL:  # it may be a whole column, which must end no sooner than x
        blank, height = ("",) * len(rows[0]), len(rows)
        while height > x_height and rows[height - 1] == blank:
            height -= 1
        rows = rows[:height]
    return {"columns": packed(rows), "first_day": workbook.first_day, **suspects.facts(position)}


def _method(name: str) -> Callable[..., Any]:
    def method(_self: Functions, document: Any, *arguments: Any) -> Any:
        upkeep = upkeep_of(document)
        with logged(), upkeep.calculating():
            return answer(upkeep, name, arguments)

    return method


for _name in FUNCTIONS:
    setattr(Functions, _name, _method(_name))


class Commands(Base, XJobExecutor, XJob):
    def __init__(self, _context: Any) -> None:
        pass

    @logged()
    def trigger(self, command: str) -> None:
        """The menu and the toolbar call this."""
        from .performing import run  # formulas need none of it

        run(command)

    @logged()
    def execute(self, arguments: Any) -> None:
        """This is called for the events that menus.py names."""
        event = {it.Name: it.Value for each in arguments if each.Name == "Environment" for it in each.Value}
        if is_workbook(event.get("Model")):
            (on_showing if event["EventName"] == "OnLoad" else on_opening)(event["Model"])


g_ImplementationHelper = ImplementationHelper()
g_ImplementationHelper.addImplementation(Functions, SERVICE, (SERVICE, "com.sun.star.sheet.AddIn"))
g_ImplementationHelper.addImplementation(Commands, "org.xlreg.Commands", ("org.xlreg.Commands",))
