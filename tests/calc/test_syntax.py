"""Formulas as Calc spells them."""

import pytest

from xlreg.hosts.calc.extension import formula_text
from xlreg.hosts.calc.syntax import calc_formula, with_semicolons
from xlreg.language.formula import CALL


@pytest.mark.parametrize(
    "excel, calc",
    [
        ("=REG.SLOPE(, C1:C9)", "=REG.SLOPE(;C1:C9)"),
        ("=REG.RSQ(Data!A1:B9, 'It''s, a!'!C1:C9)", "=REG.RSQ($Data.A1:B9;$'It''s, a!'.C1:C9)"),
        ("=REG.RSQ(v1.2!A1:B9, C1:C9)", "=REG.RSQ($'v1.2'.A1:B9;C1:C9)"),
        ("=REG.RSQ((A1:A9,B1:B9), {1,2;3,#DIV/0!})", "=REG.RSQ((A1:A9~B1:B9);{1;2|3;#DIV/0!})"),
        ('=REG.TEST(A1:B9, C1:C9, "a = 1; poly(x,2) ""S!"" {")', '=REG.TEST(A1:B9;C1:C9;"a = 1; poly(x,2) ""S!"" {")'),
    ],
)
def test_from_excels_spelling(excel, calc):
    assert calc_formula(excel) == calc


def test_a_sentence_changes_only_in_its_formulas():
    sentence = 'Well, write REG.COEF(x, y, "terms", "poly(x,2)"), or not (1, 2).'
    assert with_semicolons(sentence) == 'Well, write REG.COEF(x; y; "terms"; "poly(x,2)"), or not (1, 2).'


def test_calls_and_their_arguments():
    formula = """=INDEX(REG.COEF($'a;(b'.A1:B9; T[[#All];[y)]];"terms";"ln(x);""a";{1;2|3;4};);2;2)"""
    inner, outer = formula_text.calls(formula)
    assert inner.name == "REG.COEF" and outer.arguments[1:] == ["2", "2"]
    assert inner.arguments == ["$'a;(b'.A1:B9", "T[[#All];[y)]]", '"terms"', '"ln(x);""a"', "{1;2|3;4}", ""]


@pytest.mark.parametrize("text", ["INDEX(A:A;3)", "IF(A1>0;B1;B2)", "relative", "+A1", "'file:///a-b.ods'#$S.A1"])
def test_what_may_be_a_blank_cell(text):
    assert formula_text.may_be_cells(text)


@pytest.mark.parametrize("text", ["A1+0", "-A1", "INDEX(A:A;3)*1", "MIN(A1:A9)", "FALSE()", "A1>2", "{0}"])
def test_what_is_surely_a_value(text):
    assert not formula_text.may_be_cells(text)


def test_what_gives_true_and_false():
    logical = ["A1:A9>2", "ISBLANK(A1:A9)", "{TRUE|FALSE}", "IF(A1;TRUE();B1=2)", "NOT(A1)"]
    numeric = ["(A1:A9>2)*1", "IF(A1>2;1;0)", "{1|0}", "ISOWEEKNUM(A1)", "VLOOKUP(1;A:B;2;FALSE())", "$'a>b'.A1*2"]
    assert [text for text in logical + numeric if formula_text.is_logical(text)] == logical


@pytest.mark.parametrize(
    "stored, alive",
    [
        ("=[1]!reg_rsq(A1:B9;C1:C9)+_xludf.reg.rsq(A1;B1)", "=REG.RSQ(A1:B9;C1:C9)+REG.RSQ(A1;B1)"),
        ("='file:///C:/a/xlreg.xlam'#REG.RSQ((A1:A9~B1:B9)~C1:C9~\"a~b\")", '=REG.RSQ((A1:A9~B1:B9);C1:C9;"a~b")'),
        ("=\"[1]!REG_RSQ(\"&MY_REG_RSQ(1)&REG_OTHER(1)&$'REG_RSQ('.A1", None),
    ],
)
def test_excels_own_spellings(stored, alive):
    assert formula_text.own_spelling(stored, CALL.pattern, {"RSQ"}) == (alive or stored)
