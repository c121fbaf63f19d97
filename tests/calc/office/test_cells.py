"""Formulas in real cells mean what they mean in Excel."""

from datetime import date

import pytest
from com.sun.star.lang import Locale
from com.sun.star.util import Date

import xlreg
from tests.calc.office.expected import expected, near
from xlreg.cells.area import Area
from xlreg.errors import VALUE, CellError
from xlreg.examples import HELP_SHEET
from xlreg.functions import CATALOGUE
from xlreg.hosts.calc.syntax import calc_formula

pytestmark = pytest.mark.system

X, Y = [row[:2] for row in HELP_SHEET], [row[2:3] for row in HELP_SHEET]
TURNED_AWAY = CellError("Err:504")


def every_example(book):
    """One below the other, with room for each. Gives the formula at each address."""
    formulas = {f"F{1 + 200 * number}": function.example for number, function in enumerate(CATALOGUE.values())}
    for address, formula in formulas.items():
        book[address].setFormula(calc_formula(formula))
    return formulas


def test_every_function_follows_its_data_and_survives_saving(office, book, tmp_path):
    formulas = every_example(book)
    for address, formula in formulas.items():
        assert book.result(address) == near(expected(formula)), formula

    changed = [list(row) for row in HELP_SHEET]
    changed[3][2] = book["C4"].Value = 40.5
    for address, formula in formulas.items():
        assert book.result(address) == near(expected(formula, changed)), formula

    for suffix in (".xlsx", ".ods"):
        again = office.open(book.save(tmp_path / f"every{suffix}"))
        assert not again.document.isModified()
        changed[5][0] = again["A6"].Value = 11
        for address, formula in formulas.items():
            assert again.result(address) == near(expected(formula, changed)), (suffix, formula)


def test_the_function_wizard_has_the_help(office):
    described = office.service("sheet.FunctionDescriptions")
    for name, function in CATALOGUE.items():
        entry = {each.Name: each.Value for each in described.getByName(f"REG.{name}")}
        assert entry["Description"][:12] == function.summary[:12]
        shown = [(each.Name, each.Description[:12]) for each in entry["Arguments"]]
        assert shown[: len(function.arguments)] == [(each.name, each.help[:12]) for each in function.arguments]


def test_advice_and_help_have_semicolons(book):
    assert '"errors"; "newey-west"' in book.enter("F1", '=REG.COEF(A1:B26;C1:C26;"lags";2)')[0][1]
    assert "=REG.ANOVA(A1:B26; C1:C26)" in [row[1] for row in book.enter("F3", '=REG.HELP("ANOVA")')]


def test_row_numbers_are_the_worksheets(office):
    book = office.open()
    book.put("A5", HELP_SHEET)
    without_the_ninth = xlreg.call("RSQ", X[:9] + X[10:], Y[:9] + Y[10:])
    assert book.enter("F1", '=REG.RSQ(A5:B30;C5:C30;"exclude";14)') == near(without_the_ninth)
    assert book.enter("F2", '=REG.RSQ(A5:B30;C6:C30;"exclude";{14})') == near(without_the_ninth)
    assert [row[0] for row in book.enter("H1", "=REG.RESIDUALS(A5:B30;C5:C30)")[1:]] == list(range(6, 31))


def test_without_x_the_rows_are_ys(office):
    book = office.open()
    book.put("C5", Y)
    y = Area(list(zip(*Y, strict=True)), 5, 3, "Sheet1")
    assert book.enter("F1", '=REG.SLOPE(;C5:C30;"exclude";14)') == near(xlreg.call("SLOPE", None, y, "exclude", 14))
    assert book.enter("H1", "=REG.RESIDUALS(;C5:C30)") == near(expected("=REG.RESIDUALS(,C5:C30)", Y, 5, 3))


@pytest.mark.parametrize("flags", ["E1:E26", "E2:E26", "F2:F26", "A2:A26>25", "IF(A2:A26>25;TRUE();FALSE())"])
def test_true_and_false_exclude_their_own_rows(book, flags):
    book.put("E1", [["far"], *([row[0] > 25] for row in X[1:])])
    book["F2:F26"].setFormulaArray([[f"=A{row}>25"] for row in range(2, 27)])
    near_rows = [number for number, row in enumerate(X) if not number or row[0] <= 25]
    right = xlreg.call("RSQ", [X[number] for number in near_rows], [Y[number] for number in near_rows])
    assert book.enter("H1", f'=REG.RSQ(A1:B26;C1:C26;"exclude";{flags})', as_array=True) == near(right)


def test_a_column_of_true_and_false_keeps_its_meaning(office):
    rows = [[row[0], row[3] == "long" if number else "far", row[2]] for number, row in enumerate(HELP_SHEET)]
    book = office.open(rows=rows)
    for formula in ("=REG.COEF(A1:B26,C1:C26)", "=REG.GROUPS(A1:A26,C1:C26,B1:B26)"):
        assert book.enter("F1", calc_formula(formula)) == near(expected(formula, rows))
        book.clear("F1")


@pytest.mark.parametrize("point", ["$E$1", "(E1)", "INDEX(E1:E3;1)", "point", "Other.A1", "AZ1"])
def test_a_blank_cell_is_never_0(book, point):
    book.document.Sheets.insertNewByName("Other", 1)
    book.document.NamedRanges.addNewByName("point", "$Sheet1.$E$1", book["A1"].CellAddress, 0)
    assert book.enter("F1", f"=REG.FORECAST(A1:A26;C1:C26;{point})") == VALUE


def test_a_0_is_not_taken_for_a_blank(book):
    intercept = near(xlreg.call("INTERCEPT", [row[:1] for row in X], Y))
    book.put("E1", [[0], [None], [0]])
    for row, point in enumerate(["E1", "E2", "E3", "0", "INDEX(E1:E3;1)+0"], 1):
        book[f"F{row}"].setFormula(f"=REG.FORECAST($A$1:$A$26;$C$1:$C$26;{point})")
    for _ in range(2):
        assert [book.result(f"F{row}") for row in range(1, 6)] == [intercept, VALUE, intercept, intercept, intercept]
        book.document.calculateAll()
    book["E1"].clearContents(1)
    book["E2"].Value = 0
    assert [book.result("F1"), book.result("F2")] == [VALUE, intercept]


def test_a_blank_option_leaves_the_default(book):
    assert book.enter("F1", '=REG.RSQ(A1:B26;C1:C26;"intercept";E1;"through";E2)') == near(xlreg.call("RSQ", X, Y))
    assert book.enter("F2", '=REG.RSQ(A1:B26;C1:C26;"intercept";FALSE())') == near(
        xlreg.call("RSQ", X, Y, "intercept", 0)
    )


def test_blanks_and_errors(book):
    book["A3"].clearContents(1)
    book["B5"].setFormula("=NA()")
    book["C7"].setFormula('=""')
    kept = [number for number in range(26) if number not in (2, 4, 6)]
    right = near(xlreg.call("RSQ", [X[number] for number in kept], [Y[number] for number in kept]))
    assert book.enter("F1", "=REG.RSQ(A1:B26;C1:C26)") == right
    book["B5"].setFormula("=1/0")
    error, cause = book.enter("F3", "=REG.COEF(A1:B26;C1:C26)")[0]
    assert error == VALUE and "B5" in cause and "#DIV/0!" in cause


def test_an_error_outside_x_is_refused_with_cures_that_work(window):
    book = window
    book["C3"].clearContents(1)
    book.enter("F1", "=REG.RSQ(A1:B26;C1:C26)")
    book["C5"].setFormula("=NA()")
    assert book.result("F1") == TURNED_AWAY and book.has_bar("arguments")
    book.clear("F1")
    kept = [number for number in range(26) if number not in (2, 4)]
    right = near(xlreg.call("RSQ", [X[number] for number in kept], [Y[number] for number in kept]))
    assert book.enter("F2", '=REG.RSQ(A1:C26;"time")') == right
    assert book.enter("F3", '=REG.RSQ(A1:B26;IFNA(C1:C26;""))', as_array=True) == right
    book.put("H1", [[1], [2], [3], [4]])
    assert book.enter("F4", "=REG.SLOPE(H1:H4;8/{4|2|0|1})", as_array=True) == CellError("#DIV/0!")
    assert not book.has_bar("arguments")


@pytest.mark.parametrize("first_day", [date(1899, 12, 30), date(1904, 1, 1), date(1900, 1, 1)])
@pytest.mark.parametrize("locale, code", [(("en", "US"), "YYYY-MM-DD"), (("de", "DE"), "TT.MM.JJJJ")])
def test_dates(office, first_day, locale, code):
    rows = [["x", "day", "y"], *([row[0], date(2024, 1, 1 + n % 2), row[2]] for n, row in enumerate(HELP_SHEET[1:]))]
    book = office.open()
    book.document.NullDate = Date(first_day.day, first_day.month, first_day.year)
    book.put("A1", [[(cell - first_day).days if isinstance(cell, date) else cell for cell in row] for row in rows])
    formats, locale = book.document.NumberFormats, Locale(*locale, "")
    book["B2:B26"].NumberFormat = max(formats.queryKey(code, locale, False), 0) or formats.addNew(code, locale)
    for formula in ("=REG.GROUPS(A1:A26,C1:C26,B1:B26)", '=REG.COEF(A1:B26,C1:C26,"terms","x + factor(day)")'):
        assert book.enter("F1", calc_formula(formula)) == near(expected(formula, rows))
        book.clear("F1")


def test_hidden_rows_count_unless_they_are_dropped(book):
    whole, rest = near(xlreg.call("RSQ", X, Y)), near(xlreg.call("RSQ", X[:9] + X[10:], Y[:9] + Y[10:]))
    book.enter("F1", "=REG.RSQ(A1:B26;C1:C26)")
    book.enter("F2", '=REG.RSQ(A1:B26;C1:C26;"hidden";"drop")')
    book.sheet.Rows[9].IsVisible = False
    assert [book.result("F1"), book.result("F2")] == [whole, rest]
    book["A1:C1"].Columns.IsVisible = False
    book.document.calculateAll()
    assert [book.result("F1"), book.result("F2")] == [whole, rest]
    book.sheet.Rows[9].IsVisible = True
    assert book.result("F2") == whole


def test_whole_columns_names_and_tables(book):
    right = near(expected("=REG.COEF(A1:B26,C1:C26)"))
    book.document.NamedRanges.addNewByName("outcome", "$Sheet1.$C$1:$C$26", book["A1"].CellAddress, 0)
    book.put("A27", [["", "", 559.6]])
    book.document.DatabaseRanges.addNewByName("trips", book["A1:D27"].RangeAddress)
    table = book.document.DatabaseRanges.getByName("trips")
    table.ContainsHeader = table.TotalsRow = True
    for data in ("A:B;C:C", 'A:C;"time"', "A1:B26;outcome", "trips[[cases]:[distance]];trips[time]"):
        assert book.enter("F1", f"=REG.COEF({data})") == right, data
        book.clear("F1")


def test_formulas_that_differ_only_in_y_keep_apart(book):
    """One y is calculated from the other's formula, so looking at it too soon would go round in a circle."""
    book.enter("F2", "=REG.FORECAST(A2:A26;C2:C26;A2:A26)")
    book["G2:G26"].setFormulaArray([[f"=C{row}-F{row}"] for row in range(2, 27)])
    book.enter("H2", "=REG.FORECAST(A2:A26;G2:G26;A2:A26)")
    book["A5"].Value = 9
    assert book.result("H2") == [[pytest.approx(0, abs=1e-9)]] * 25


@pytest.mark.parametrize("arguments", ["(A1:A26~B2:B26);C1:C26", "{1|2|3};{2|4|7}", "", 'REG.STACK(A1:C26;1);"Value"'])
def test_what_calc_turns_away_is_explained(window, arguments):
    book = window
    book["F1:F1"].setFormulaArray([[f"=REG.RSQ({arguments})"]])
    book.enter("F2", "=REG.RSQ(A1:B26;C1:C26)")
    assert book.result("F1") == TURNED_AWAY and book.has_bar("arguments")


def test_x_in_pieces_becomes_one_range(book):
    book.enter("F1", "=REG.RSQ(A1:B26;C1:C26)")
    assert book.enter("F2", "=REG.COEF((A1:A26~D1:D26);C1:C26)") == near(expected("=REG.COEF((A1:A26,D1:D26),C1:C26)"))
    assert "~" not in book["F2"].Formula


def test_a_call_in_a_defined_name(book):
    for name, point in (("twelve", "12"), ("blank", "$Sheet1.$E$1")):
        call = f"REG.FORECAST($Sheet1.$A$1:$A$26;$Sheet1.$C$1:$C$26;{point})"
        book.document.NamedRanges.addNewByName(name, call, book["A1"].CellAddress, 0)
    assert book.enter("F1", "=twelve") == near(expected("=REG.FORECAST(A1:A26,C1:C26,12)"))
    assert book.enter("F2", "=blank") == VALUE


def test_options_in_a_range(book):
    book.put("F1", [["intercept", False], ["hidden", "drop"], ["through", None]])
    book.enter("I1", "=REG.RSQ(A1:B26;C1:C26;F1:G3)")
    book.sheet.Rows[9].IsVisible = False
    assert book.result("I1") == near(expected('=REG.RSQ(A1:B26,C1:C26,"intercept",FALSE,"exclude",10)'))


def test_without_automatic_calculation(book):
    book.enter("F1", "=REG.RSQ(A1:B26;C1:C26)")
    book.document.enableAutomaticCalculation(False)
    book["F3"].setFormula("=REG.COEF(A1:B26;C1:C26)")
    book.document.calculateAll()
    assert book.result("F3") == near(expected("=REG.COEF(A1:B26,C1:C26)"))
    assert not book.document.isAutomaticCalculationEnabled()


def test_a_whole_column_y_reaches_a_footnote_below_x(book):
    book["A29"].String = "Source: the depot"
    assert book.enter("F1", "=REG.COEF(A:A;C:C)") == book.enter("F31", "=REG.COEF(A1:A29;C1:C29)")
