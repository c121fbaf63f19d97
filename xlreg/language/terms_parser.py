"""The text of the option `terms` is parsed, never evaluated."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from xlreg import limits
from xlreg.errors import XlregError, name_key, quoted
from xlreg.language.terms import (
    CALENDAR,
    DERIVED,
    FUNCTIONS,
    HINGES,
    SHIFT,
    Factor,
    Term,
    derived,
    distinct,
    identity,
    term_label,
)
from xlreg.language.tokens import NUMBER, TOKEN, WORD, Tokens, bracketed, unbracketed
from xlreg.spelling import option_text


def parse_terms(
    text: str, names: Sequence[str], everything: Callable[[], Sequence[str]], y: str | None = None
) -> tuple[Term, ...]:
    """Return the terms, in the order typed.

    `names` are the columns that may be named, and `everything` gives those of `.`. Only a lag may name `y`.
    """
    if "~" in TOKEN.findall(text):
        raise XlregError("terms takes only the predictors. Give y on its own, and leave out the ~ and all before it.")
    parser = _Parser(text, names, everything, y)
    terms = parser.sum()
    if parser.token:
        parser.fail(f"{quoted(parser.token)} was not expected. Join terms with +, and put a name with spaces in [ ].")
    if not terms:
        raise XlregError("terms leaves no predictor.")
    return _with_shared_references(terms)


class _Parser(Tokens):
    def __init__(self, text: str, names: Sequence[str], everything: Callable[[], Sequence[str]], y: str | None) -> None:
        super().__init__(text, "terms")
        self.names, self.everything, self.y = names, everything, y
        self.made = 0

    def sum(self) -> list[Term]:
        terms = {identity(term): term for term in self.crossed()}
        while self.token in ("+", "-"):
            if self.take() == "+":
                for term in self.crossed():
                    terms.setdefault(identity(term), term)
                self.check_count(len(terms))
                continue
            start = self.pending[-1]
            for term in self.crossed():
                if terms.pop(identity(term), None) is None:
                    self.pending.append(start)
                    self.fail(
                        f"- drops a term, and {quoted(term_label(term))} is not there. "
                        "For a difference, make a column of it."
                    )
        return list(terms.values())

    def crossed(self) -> list[Term]:
        terms = self.product()
        while self.accept("*"):
            right = self.product()
            terms = distinct([*terms, *right, *self.multiplied(terms, right)])
        return terms

    def product(self) -> list[Term]:
        terms = self.powered()
        while self.accept(":"):
            terms = self.multiplied(terms, self.powered())
        return terms

    def multiplied(self, left: list[Term], right: list[Term]) -> list[Term]:
        self.count_made(len(left) * len(right))
        products = [_product(a + b) for a in left for b in right]
        for term in products:
            if not term or sum(abs(factor.power) for factor in term) > limits.DEGREE:
                self.fail(f"a product must have a degree from 1 to {limits.DEGREE}.")
        return distinct(products)

    def powered(self) -> list[Term]:
        inverse = (self.token, self.following) == ("1", "/")
        if inverse:
            self.take()
            self.take()
        bracket = self.token == "("
        terms = self.atom()
        if not inverse and self.token != "^":
            return terms
        if len(terms) > 1 and bracket and not inverse:
            return self.interactions(terms)
        if len(terms) != 1 or len(terms[0]) != 1 or terms[0][0].function == "factor":
            self.fail("only one numeric column can be raised to a power. For a product, write a:b or a*b.")
        factor = terms[0][0]
        power = factor.power * (-1 if inverse else 1)
        if self.accept("^"):
            power *= -1 if self.accept("-") else 1
            if not re.fullmatch(NUMBER, self.token) or not 0 < float(self.token) <= limits.DEGREE / abs(power):
                self.fail(f"the power must be a number other than 0, up to the limit of {limits.DEGREE}.")
            power *= float(self.take())
        return [(replace(factor, power=power),)]

    def interactions(self, terms: list[Term]) -> list[Term]:
        """(a + b + c)^2 is the variables and their products in pairs, with no squares, as in R."""
        self.expect("^")
        order = self.whole_number(limits.DEGREE, "power of a sum")
        found = newest = terms
        for _ in range(order - 1):
            self.count_made(len(newest) * len(terms) // order)
            newest = distinct(tuple(dict.fromkeys(a + b)) for a in newest for b in terms if not set(b) <= set(a))
            found = distinct([*found, *filter(None, map(_product, newest))])
            self.check_count(len(found))
        return found

    def atom(self) -> list[Term]:
        if self.token == ".":
            return [(Factor(name),) for name in self.columns()]
        if self.token == "(":
            self.take()
            terms: list[Term] = [(self.shifted(),)] if self.at_shifted() else self.sum()
            self.expect(")")
            return terms
        if self.at_function() and name_key(self.token) not in DERIVED:
            return self.function()
        if self.token in ("0", "1") and self.token not in self.names:
            self.fail(f"the intercept is no term. To leave it out, use {option_text('intercept', False)}.")
        return [(Factor(self.column()),)]

    def at_shifted(self) -> bool:
        """Tell whether a column and a number follow, as in (x+273.15)."""
        tokens = [token for _, token in self.pending[:-6:-1]]
        if len(tokens) < 5 or tokens[1] not in "+-" or tokens[3] != ")" or tokens[2] in self.names:
            return False
        return bool(re.fullmatch(NUMBER, tokens[2])) and 0 < float(tokens[2]) < math.inf

    def shifted(self) -> Factor:
        return Factor(self.column(), SHIFT, knot=-float(self.take() + self.take()))

    def function(self) -> list[Term]:
        if name_key(self.token) == "log":
            self.fail("log means one thing in Excel and another in R. Write ln(x) or log10(x).")
        function = self.name((*FUNCTIONS, *HINGES, *DERIVED, "poly", "factor", "quadratic"), "function")
        self.take()
        terms = self.quadratic() if function == "quadratic" else self.applied(function)
        self.expect(")")
        return terms

    def applied(self, function: str) -> list[Term]:
        column = self.column()
        if function == "poly":
            self.expect_comma("the degree, as in poly(x,2)")
            return [(Factor(column, power=power + 1),) for power in range(self.whole_number(limits.DEGREE, "degree"))]
        knot = self.knot(function) if function in HINGES else 0
        reference = _unquoted(self.take()) if function == "factor" and self.accept_comma() else None
        return [(Factor(column, function, reference=reference, knot=knot),)]

    def quadratic(self) -> list[Term]:
        names = self.columns()
        while self.accept_comma():
            names += self.columns()
        factors = [Factor(name) for name in dict.fromkeys(names)]
        self.count_made(len(factors) * (len(factors) + 3) // 2)
        return [*((f,) for f in factors), *((replace(f, power=2),) for f in factors), *combinations(factors, 2)]

    def columns(self) -> list[str]:
        names = list(self.everything()) if self.accept(".") else [self.column()]
        self.count_made(len(names))
        return names

    def at_function(self) -> bool:
        return self.following == "(" and bool(re.fullmatch(WORD, self.token))

    def column(self) -> str:
        """Take a column of the data, or one that is derived from it."""
        if not self.at_function() or name_key(self.token) not in DERIVED:
            return self.input_column()
        function, _ = name_key(self.take()), self.take()
        column = "" if function == "trend" and self.token == ")" else self.input_column(function == "lag")
        periods = 0
        if function not in CALENDAR:
            periods = self.whole_number(limits.SHEET_ROWS, "lag") if self.accept_comma() else 1
        self.expect(")")
        return derived(function, column, periods)

    def input_column(self, may_be_y: bool = False) -> str:
        if self.at_function():
            self.fail("a column was expected. Only trend and lag go inside another function, as in ln(lag(sales,1)).")
        names = [*self.names, self.y] if self.y and may_be_y else self.names
        typed = name_key(unbracketed(self.token))
        if typed in ("x", "y", name_key(self.y or "y")) and typed not in map(name_key, names):
            if typed == "x" and len(only := self.names if len(self.names) < 2 else self.everything()) == 1:
                self.take()
                return only[0]
            if typed != "x" and self.y:
                if not may_be_y:
                    self.fail(f"{quoted(self.y)} is y. Only its past can be a term: lag({bracketed(self.y)},1).")
                self.take()
                return self.y
        return self.name(names, "column")

    def expect_comma(self, wanted: str) -> None:
        if not self.accept_comma():
            self.fail(f'"," was expected, and then {wanted}.')

    def knot(self, function: str) -> float:
        has_decimal_comma = self.token == ";"
        self.expect_comma(f"a number, as in {function}(x,65)")
        sign = "-" if self.accept("-") else ""
        digits = self.take() if re.fullmatch(NUMBER, self.token) else ""
        if has_decimal_comma and digits.isdecimal() and self.following.isdecimal() and self.accept(","):
            digits += "." + self.take()
        if not digits or not math.isfinite(float(digits)):
            self.fail(f"a number was expected, as in {function}(x,65).")
        return float(sign + digits) + 0.0

    def whole_number(self, most: int, kind: str) -> int:
        if not self.token.isdecimal() or not 0 < float(self.token) <= most:
            self.fail(f"the {kind} must be a whole number, from 1 up to the limit of {most:,}.")
        return int(self.take())

    def count_made(self, count: int) -> None:
        """A short text can spell the same thousands of terms again and again."""
        self.check_count(count)
        self.made += count
        self.check_count(self.made // 20)

    def check_count(self, count: int) -> None:
        if count > limits.COEFFICIENTS:
            self.fail(f"there are more terms than the limit of {limits.COEFFICIENTS:,} coefficients.")


def _unquoted(token: str) -> str:
    return token[1:-1].replace('""', '"') if token[:1] in "\"'[" else token


def _product(factors: Term) -> Term:
    """x:x is x^2."""
    merged: dict[tuple[str, str, float], Factor] = {}
    for factor in factors:
        key = factor.column, factor.function, factor.knot
        if key in merged and factor.function != "factor":
            factor = replace(factor, power=factor.power + merged[key].power)
        merged[key] = factor
    return tuple(factor for factor in merged.values() if factor.power)


def _with_shared_references(terms: list[Term]) -> tuple[Term, ...]:
    """A reference level that is chosen once holds wherever factor() of that column appears."""
    references: dict[str, str] = {}
    for factor in (factor for term in terms for factor in term):
        if factor.reference is not None and references.setdefault(factor.column, factor.reference) != factor.reference:
            raise XlregError(f"terms gives {quoted(factor.column)} two different reference levels.")
    return tuple(
        tuple(replace(f, reference=references.get(f.column)) if f.function == "factor" else f for f in term)
        for term in terms
    )
