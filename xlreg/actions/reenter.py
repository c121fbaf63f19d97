"""The Enter again button: REG formulas that another spreadsheet saved come alive in this one."""

from xlreg.actions.host import active_book
from xlreg.actions.steps import Enter, FilledBy, Formulas, Steps, Tell
from xlreg.cells.address import Address
from xlreg.errors import XlregError
from xlreg.functions import CATALOGUE
from xlreg.language.formula import CALL, called


def enter_again() -> Steps[None]:
    book = (yield from active_book()).name
    formulas: dict[Address, str] = {}
    for formula in (yield from Formulas(book)):
        if calls_xlreg(formula.text):
            formulas.setdefault((yield from FilledBy(book, formula.cell)), respelled(formula.text))
    failures = []
    for cells, text in formulas.items():
        try:
            yield from Enter(book, cells, text)
        except XlregError as error:
            failures.append(f"{cells}: {error}")
    done = f"REG formulas entered again: {len(formulas) - len(failures):,}."
    if failures:
        raise XlregError(f"{done} Left as they were: {len(failures):,}. The first is {failures[0]}")
    yield from Tell(done if formulas else f"{book} has no REG formulas.")


def enter_again_if_any() -> Steps[None]:
    """For a workbook that has just been opened, whose user has pressed nothing."""
    book = (yield from active_book()).name
    if any(calls_xlreg(formula.text) for formula in (yield from Formulas(book))):
        yield from enter_again()


def calls_xlreg(formula: str) -> bool:
    return any(called(found[0]) in CATALOGUE for found in CALL.finditer(formula))


def respelled(formula: str, prefix: str = "REG.") -> str:
    """With each call written as this prefix and the function's name, whichever host saved it."""
    return CALL.sub(lambda found: f"{prefix}{name}(" if (name := called(found[0])) in CATALOGUE else found[0], formula)
