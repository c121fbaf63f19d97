"""Two buttons serve a workbook on its way to or from someone else.

Enter formulas again brings to life the REG formulas that another spreadsheet saved. In Save a copy with values,
whatever needs xlreg is replaced by what it shows.
"""

import re
from pathlib import Path
from uuid import uuid4

from xlreg.actions import steps
from xlreg.actions.dialog import confirm
from xlreg.actions.host import active_book, with_book
from xlreg.actions.steps import Book, Columns, Steps
from xlreg.cells.address import Address
from xlreg.errors import XlregError
from xlreg.files.saving import copy_download_mark
from xlreg.functions import CATALOGUE
from xlreg.language.formula import CALL, called

Holder = Address | str  # what holds a formula: a cell, or a defined name


def enter_again(is_asked_for: bool = True) -> Steps[None]:
    """It may also run unasked, when a workbook is opened. It then says nothing if there was nothing to do."""
    book = (yield from active_book()).name
    formulas: dict[Address, str] = {}
    for formula in (yield from steps.Formulas(book)):
        if calls_xlreg(formula.text):
            formulas.setdefault((yield from steps.FilledBy(book, formula.cell)), respelled(formula.text))
    failures = []
    for cells, text in formulas.items():
        try:
            yield from steps.Enter(book, cells, text)
        except XlregError as error:
            failures.append(f"{cells}: {error}")
    done = f"REG formulas entered again: {len(formulas) - len(failures):,}."
    if failures:
        raise XlregError(f"{done} Left as they were: {len(failures):,}. The first is {failures[0]}")
    if formulas or is_asked_for:
        yield from steps.Tell(done if formulas else f"{book} has no REG formulas.")


def calls_xlreg(formula: str) -> bool:
    return any(called(found[0]) in CATALOGUE for found in CALL.finditer(formula))


def respelled(formula: str, prefix: str = "REG.") -> str:
    """Write each call as this prefix and the function's name, whichever host saved it."""
    return CALL.sub(lambda found: f"{prefix}{name}(" if (name := called(found[0])) in CATALOGUE else found[0], formula)


def save_values() -> Steps[None]:
    book = yield from active_book()
    target = yield from _ask_for_target(book)
    if target.exists():
        yield from confirm(f"{target} exists. Replace it?", "Replace")

    draft = target.with_name(f"xlreg-{uuid4().hex[:8]}{target.suffix}")  # beside it, so that links keep their paths
    try:
        yield from steps.SaveCopy(book.name, str(draft))
        count = yield from with_book(steps.Open(str(draft)), _replace_formulas, save=True)
        copy_download_mark(Path(book.path), draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    done = f"Formulas replaced by their values: {count:,}. This workbook is unchanged."
    yield from steps.Tell(f"Saved {target}\n\n{done}")


def _ask_for_target(book: Book) -> Steps[Path]:
    if not book.suffix:
        raise XlregError(f"Save {book.name} as a workbook first.")
    typed = yield from steps.AskFile(f"{Path(book.name).stem}-values{book.suffix}")
    target = Path(typed if typed.lower().endswith(book.suffix) else typed + book.suffix)  # a copy keeps its type
    # By name too, because a workbook in OneDrive is known by its web address, and not by its path.
    own_names = {book.name.casefold(), Path(book.path).name.casefold()}
    if not target.parent.is_dir() or target.name.casefold() in own_names:
        raise XlregError("Choose a folder on this computer, and a name other than the workbook's own.")
    return target


def _replace_formulas(book: str) -> Steps[int]:
    formulas: dict[Holder, str] = {formula.cell: formula.text for formula in (yield from steps.Formulas(book))}
    formulas.update((yield from steps.Names(book)).items())
    dependents = _dependents(formulas)

    blocks: dict[Address, Columns] = {}
    for cell in (holder for holder in dependents if isinstance(holder, Address)):
        if (cells := (yield from steps.FilledBy(book, cell))) not in blocks:
            blocks[cells] = yield from steps.Values(book, cells)
    for cells, columns in blocks.items():  # only now, as each change could break a formula that is not yet read
        yield from steps.Write(book, cells, columns)
    for name in (holder for holder in dependents if isinstance(holder, str)):
        yield from steps.DeleteName(book, name)
    return len(blocks)


def _dependents(formulas: dict[Holder, str]) -> list[Holder]:
    """Find the cells and defined names that call xlreg, or use such a name, or such a cell's spill, as F2# does."""
    waiting = {holder: _words(text) for holder, text in formulas.items()}
    found, dependents = [holder for holder, text in formulas.items() if calls_xlreg(text)], []
    while found:
        dependents += found
        sought = {
            f"{each.on(None)}#" if isinstance(each, Address) else each.rpartition("!")[2].upper() for each in found
        }
        for holder in found:
            del waiting[holder]
        found = [holder for holder, words in waiting.items() if words & sought]
    return dependents


def _words(formula: str) -> set[str]:
    """Collect the formula's names and references, less its text. A spill's reference is spelt in two ways."""
    bare = re.sub(r'"[^"]*"|\$', "", formula.upper())
    return set(re.findall(r"[\w.]+#?", re.sub(r"ANCHORARRAY\(([^)]*)\)", r"\1#", bare)))
