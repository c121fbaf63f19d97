"""The reference calls, with their data in real cells."""

import importlib.util
from types import SimpleNamespace

import pytest

import xlreg
from tests.needs import REFERENCE_SETS, shared
from xlreg.cells.address import Address
from xlreg.hosts.calc.syntax import calc_formula
from xlreg.language.formula import argument_text

pytestmark = pytest.mark.system


def call_in_cells(book, name, *arguments):
    """As xlreg.call. Each list goes in cells of its own, from row 1, so that row numbers mean the same."""
    book.sheet.clearContents(1023)
    left, written = 1, []
    for position, value in enumerate(arguments):
        is_x = position == 0 and value is not None and name != "REG.HELP"
        if isinstance(value, list) or is_x:
            rows = [row if isinstance(row, list) else [row] for row in (value if isinstance(value, list) else [value])]
            value = Address(1, left, len(rows), left + len(rows[0]) - 1)
            book.put(str(value), rows)
            left = value.right + 2
        written.append("" if value is None else argument_text(value) + ("()" if isinstance(value, bool) else ""))
    return book.enter(str(Address(1, left, 1, left)), calc_formula(f"={name}({','.join(written)})"))


@pytest.mark.parametrize("name", REFERENCE_SETS)
def test_reference_calls(office, name):
    spec = importlib.util.spec_from_file_location("reference", shared("check_reference.py"))
    reference = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(reference)
    book = office.open()
    reference.xlreg = SimpleNamespace(call=lambda *call: call_in_cells(book, *call), CellError=xlreg.CellError)
    reference.report_faults = lambda *_: iter(())  # those cases are of the command line
    faults = {title: fault for title, check in reference.checks(name) if (fault := next(check, None))}
    assert not faults
