"""An action asks its host for these steps, each of which states the type of its reply.

An action is a generator, and `reply = yield from step` has the host perform one step. A step that fails raises
XlregError there. So Python decides everything, and never calls into the spreadsheet.

`book` is the name that the host gave for a workbook. Every Address names its sheet. A formula is written as an xlsx
file holds it, with commas, points and English words.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar, dataclass_transform

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cells

T = TypeVar("T")
Steps: TypeAlias = Generator["Step[Any]", Any, T]
Columns: TypeAlias = Sequence[Cells]


@dataclass_transform(frozen_default=True)
class Step(Generic[T]):
    """Each subclass is a frozen dataclass, and one of Step[T] is answered with a T."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True)(cls)

    def __iter__(self) -> Steps[T]:
        reply: T = yield self
        return reply


class Cancelled(Exception):
    """The user pressed Cancel or Esc. The action tidies up, and ends with no message."""


class Question(Step[T]):
    """The user may cancel such a step. The host then replies None."""

    def __iter__(self) -> Steps[T]:
        reply: T | None = yield self
        if reply is None:
            raise Cancelled
        return reply


class Done(Step[None]):
    """This is the end of every action. The host shows `failure`, if there is one, and sends no reply."""

    failure: str = ""


# Talking to the user. form.py and window.py have three more steps.


class Tell(Step[None]):
    text: str


class AskFile(Question[str]):
    """Ask for the path of a file to save. The action itself asks before it replaces one."""

    proposed_name: str


# Workbooks


@dataclass(frozen=True)
class Book:
    name: str  # what later steps call it, and what a report gives as its source
    sheets: Sequence[str]
    suffix: str = ""  # such as ".xlsx", if a copy can be saved that keeps all of it
    path: str = ""  # of its file, if it has one
    hidden: Sequence[str] = ()  # the sheets in which no data is sought
    takes_no_sheets: str = ""  # the reason, such as "it is read-only"
    tables: Sequence[Address] = ()  # Excel's tables that have a header, with that row


class About(Step[str]):
    """Give the spreadsheet's name and version."""


class ActiveBook(Step[Book | None]):
    pass


class AddSheets(Step[None]):
    """Add the sheets of this workbook, with their charts, after the last sheet of `book`, and show the first."""

    book: str
    xlsx: bytes


class RenameSheet(Step[None]):
    book: str
    sheet: str
    name: str


class MoveSheet(Step[None]):
    book: str
    sheet: str
    before: str  # a sheet that now stands to its left


class DeleteSheet(Step[None]):
    book: str
    sheet: str


class Snapshot(Step[bytes]):
    """Give the workbook as it is now, as a file: an xlsx one, if the host can choose."""

    book: str


class NewBook(Step[str]):
    """Show this workbook as a new one that is not yet saved. The reply is its name."""

    title: str
    xlsx: bytes


class Scratch(Step[str]):
    """Open a workbook to work in until Close. A host that can reach only one may add the sheets there for a time."""

    xlsx: bytes


class Open(Step[str]):
    """Open a file to work in until Close, without running its macros. The reply is its name."""

    path: str


class SaveCopy(Step[None]):
    book: str
    path: str


class Close(Step[None]):
    book: str
    save: bool = False


# Cells


@dataclass(frozen=True)
class Surroundings:
    selection: Sequence[Address]
    region: Address  # the cells around the active one, up to an empty row and column
    used: Address  # all the sheet's contents


class Selected(Step[Surroundings | None]):
    """The reply is None if what is selected is no cells."""

    book: str


class Read(Step[Area]):
    """Give the cells as a formula would get them. Whole columns may end where the sheet's contents do."""

    book: str
    cells: Address


class Values(Step[Columns]):
    """Give just what the cells hold: None for an empty cell, but not for a formula that shows empty text."""

    book: str
    cells: Address


class Write(Step[None]):
    """Put values in place of what the cells hold, in hidden rows too. Text stays text, even "=1+1" or "007"."""

    book: str
    cells: Address
    columns: Columns


class Clear(Step[None]):
    """Empty the cells, and keep their formats."""

    book: str
    cells: Address


# Formulas


class Enter(Step[None]):
    """Enter a formula whose result fills `cells`. A host that spills needs only the first of them.

    It takes the place of any formula in that first cell, with all of its array. If it fails, that one must stay.
    """

    book: str
    cells: Address
    formula: str


class FilledBy(Step[Address]):
    """Give all the cells of the array or spill that `cell` is in; else that cell alone."""

    book: str
    cell: Address


@dataclass(frozen=True)
class Formula:
    cell: Address
    text: str


class Formulas(Step[list[Formula]]):
    """Give every formula of the workbook. That of an array may be given for its first cell, or for each."""

    book: str


class Names(Step[dict[str, str]]):
    """Give each defined name, with the formula that it stands for."""

    book: str


class DeleteName(Step[None]):
    book: str
    name: str
