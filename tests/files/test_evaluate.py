import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlreg
from tests.files.books import workbook
from xlreg import XlregError
from xlreg.cells.address import Address
from xlreg.examples import DELIVERY, HELP_SHEET
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.functions import CATALOGUE
from xlreg.language.formula import Constants, formula_text


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    def change(book, sheet):
        sheet.add_table("A1:D26", {"name": "Trips", "columns": [{"header": name} for name in HELP_SHEET[0]]})
        book.define_name("minutes", "=Data!$C$1:$C$26")

    path = tmp_path_factory.mktemp("formula") / "book.xlsx"
    return open_book(workbook(path, change, Data=HELP_SHEET, **{"My data": DELIVERY, "2024": [["level", 0.99]]}))


@pytest.mark.parametrize(
    "formula",
    [
        'REG.COEF(A1:B26, C1:C26, "level", 0.99)',
        ' = reg_coef( $A$1:$B$26 , c1:c26 , "LEVEL" , 99% ) ',
        'REG.COEF((A1:A26,B1:B26), minutes, "level", 9.9E+1, "intercept", true)',
        'REG.COEF(A:B; C:C; "level"; .99)',
        "REG.COEF('My data'!A1:C26, \"time\", 2024!A1:B1)",
        'REG.COEF(Trips[[cases]:[distance]], Trips[time], {"level",0.99;"intercept",1})',
        'REG.COEF(Trips, "time", "terms", "cases + distance", "weights", , "level", Data!Z1, "level", +0.99)',
        "'C:\\My folder\\xlreg.xlam'!REG_COEF(A1:B26, C1:C26, \"level\", (0.99))",
    ],
)
def test_ways_to_write_one_formula(book, formula):
    assert evaluate(book, formula) == xlreg.call("REG.COEF", DELIVERY, "time", "level", 0.99)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("REG.SLOPE({1;2;3;4}, {-2;-4;#N/A;-8})", -2),
        ("REG.FORECAST({1,2,3}, {2,4,6}, -50%)", -1),
        ("REG.FORECAST({1;2;3}, {2;4;6}, REG.SLOPE({1;2}, {5;15}))", 20),
        ('REG.VALUE({"a ""b""";1;2;3}, {"y";2;4;6}, "Coefficient of a ""b""")', 2),
    ],
)
def test_constants_and_nested_calls(book, formula, value):
    assert evaluate(book, formula) == pytest.approx(value)


def test_addresses_refer_to_the_sheet_given(book):
    assert evaluate(book, "REG.FORECAST({1;2}, {1;2}, B1)", "2024") == pytest.approx(0.99)


@pytest.mark.parametrize("terms", ["cases", 'cases + "' * 80, "a'b\n" * 300, ""])
def test_whatever_the_writer_of_formulas_writes(book, terms, monkeypatch):
    monkeypatch.setattr("xlreg.files.evaluate.compute", lambda *call, **_: call)
    x = [Address(1, column, 26, column, "My data") for column in (1, 3)]
    options = {"terms": terms, "exclude": Constants([[4, 9]]), "through": -1.5e-20, "lags": 1e22, "coded": False}
    name, union, y, *pairs = evaluate(book, formula_text("COEF", [x, Address(1, 2, 1, 2, "2024")], options))
    assert (name, [area.address for area in union.areas], y.areas[0].sheet) == ("REG.COEF", x, "2024")
    assert dict(zip(pairs[::2], pairs[1::2], strict=True)) == options | {"exclude": [[4, 9]]}


def test_an_omitted_argument_is_none(book, monkeypatch):
    monkeypatch.setattr("xlreg.files.evaluate.compute", lambda *call, **_: call)
    assert evaluate(book, "REG.SLOPE(,1, ,2,)") == ("REG.SLOPE", None, 1, None, 2, None)


def test_no_arguments_give_help(book):
    assert evaluate(book, "REG.ANOVA()") == xlreg.call("REG.ANOVA")


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_example_can_be_read(book, name):
    assert evaluate(book, CATALOGUE[name].example) not in ([], "")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "a function was expected"),
        ("A1:B2", "a function was expected"),
        ("SLOPE(A1:A26, C1:C26)", "only REG functions"),
        ("REG.COEF(LN(A1:A26), C1:C26)", 'position 10: only REG functions can be evaluated, not "LN"'),
        ("__import__('os').getcwd()", "only REG functions"),
        ("REG.COFE(A1:A26, C1:C26)", "COEF"),
        ("REG.SLOPE(A1:A26, C1:C26) * 2", 'position 27: "\\*" was not expected'),
        ("REG.SLOPE(A1:A26, C1:C26", "ends too soon"),
        ('REG.SLOPE(A1:C26, "time)', "quotation mark"),
        ("REG.SLOPE(A1:C26, time)", 'no address, table or name "time"'),
        ("REG.SLOPE((A1:A26, 2), C1:C26)", "only ranges"),
        ("REG.SLOPE({1,2;3}, C1:C26)", "differ in length"),
        ('REG.COEF(A1:A26; C1:C26; "level"; 0,99)', '"," was not expected'),
        ("REG.SLOPE(A1:A26, C1:C20)", "differ in length"),
        ("REG.SLOPE(" * 500, "deeper than the limit"),
        ("REG.SLOPE(" + "1," * 20_000, "the limit"),
    ],
)
def test_refusals(book, formula, message):
    with pytest.raises(XlregError, match=message):
        evaluate(book, formula)


PIECES = [
    *"(){},;!:[]'\"$#%-= .",
    "REG.VIF(",
    "A1:A26",
    "C:C",
    "Trips",
    "[time]",
    "Data!",
    "1e999",
    "7",
    "TRUE",
    "#N/A",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join)


@given(st.sampled_from(["{}", "REG.SLOPE({})", "REG.COEF(A1:A26, {})", "REG.FORECAST(A1:A26, C1:C26, {})"]), TEXTS)
def test_any_text_gives_a_result_or_a_refusal(book, frame, text):
    try:
        result = evaluate(book, frame.format(text))
    except XlregError as error:
        result = str(error)
    assert isinstance(result, list | float | int | str | xlreg.CellError)
