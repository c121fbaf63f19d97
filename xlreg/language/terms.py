"""The language of `terms`. Text is parsed, never evaluated."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TypeAlias

from xlreg import limits
from xlreg.errors import XlregError, name_key, quoted
from xlreg.language.term_arguments import Arguments
from xlreg.language.time_terms import DERIVED, Derived
from xlreg.language.tokens import NUMBER, TOKEN, bracketed
from xlreg.spelling import option_text

FUNCTIONS = ("ln", "log10", "sqrt", "exp")
HINGES = ("above", "below")
SHIFT = "shift"  # the column less its knot, as in 1/(x+273.15)


@dataclass(frozen=True)
class Factor:
    """One column, or a function of it, raised to a power."""

    column: str  # a Derived, for trend(date), lag(sales,1) and the like
    function: str = ""  # one of FUNCTIONS or HINGES, SHIFT, or "factor"
    power: float = 1
    reference: str | None = None
    knot: float = 0  # where a hinge bends, or where a shifted column is 0

    def written(self, column: str) -> str:
        if self.function in HINGES:
            text = f"{self.function}({column},{self.knot:.15g})"
        elif self.function == SHIFT:
            text = f"({column}{-self.knot:+.15g})"
        else:
            text = f"{self.function}({column})" if self.function in FUNCTIONS else column
        return text if self.power == 1 else f"1/{text}" if self.power == -1 else f"{text}^{self.power:.15g}"

    @property
    def label(self) -> str:
        return self.written(self.column)

    @property
    def source(self) -> str:
        """The factor as it is typed in `terms`."""
        column = typed_name(self.column)
        if self.function != "factor":
            return self.written(column)
        reference = "" if self.reference is None else ',"' + self.reference.replace('"', '""') + '"'
        return f"factor({column}{reference})"


Term: TypeAlias = tuple[Factor, ...]  # a product


class Gap(str):
    """The name of the flag that marks a column's filled gaps. The option `missing` adds it, and nobody types it."""


def gap_in(column: str) -> Gap:
    return Gap(f"missing({column})")


def typed_name(name: str) -> str:
    return name.source if isinstance(name, Derived) else bracketed(name)


def derived_in(terms: Iterable[Term]) -> list[Derived]:
    return list(dict.fromkeys(f.column for term in terms for f in term if isinstance(f.column, Derived)))


def columns_read(terms: Iterable[Term]) -> set[str]:
    """The input columns that the terms need, as they are or to derive others from. A lag may read y."""
    names = {factor.column for term in terms for factor in term}
    return {name.column if isinstance(name, Derived) else name for name in names} - {""}


def term_label(term: Term) -> str:
    return ":".join(factor.label for factor in term)


def terms_source(terms: Iterable[Term]) -> str:
    """Text that `parse_terms` reads back as these terms."""
    typed = (term for term in terms if not any(isinstance(factor.column, Gap) for factor in term))
    return " + ".join(":".join(factor.source for factor in term) for term in typed)


def parse_terms(
    text: str, names: Sequence[str], everything: Callable[[], Sequence[str]], y: str | None = None
) -> tuple[Term, ...]:
    """The terms, in the order typed.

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


class _Parser(Arguments):
    depth = made = 0

    def sum(self) -> list[Term]:
        terms = {_identity(term): term for term in self.crossed()}
        while self.token in ("+", "-"):
            if self.take() == "+":
                for term in self.crossed():
                    terms.setdefault(_identity(term), term)
                self.check_count(len(terms))
                continue
            start = self.pending[-1]
            for term in self.crossed():
                if terms.pop(_identity(term), None) is None:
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
            power *= self.number(0, limits.DEGREE / abs(power), "power")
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
            return [(self.shifted(),)] if self.at_shifted() else self.nested()
        if self.at_function() and name_key(self.token) not in DERIVED:
            return self.function()
        if self.token in ("0", "1") and self.token not in self.names:
            self.fail(f"the intercept is no term. To leave it out, use {option_text('intercept', False)}.")
        return [(Factor(self.column()),)]

    def at_shifted(self) -> bool:
        """Whether a column and a number follow, as in (x+273.15)."""
        tokens = [token for _, token in self.pending[:-7:-1]]
        if len(tokens) < 6 or tokens[2] not in "+-" or tokens[4] != ")" or tokens[3] in self.names:
            return False
        return bool(re.fullmatch(NUMBER, tokens[3])) and 0 < float(tokens[3]) < math.inf

    def shifted(self) -> Factor:
        self.expect("(")
        column, sign, number = self.column(), self.take(), self.take()
        self.expect(")")
        return Factor(column, SHIFT, knot=-float(sign + number))

    def nested(self) -> list[Term]:
        self.depth += 1
        if self.depth > limits.TERMS_NESTING:
            self.fail(f"brackets go deeper than the limit of {limits.TERMS_NESTING}.")
        self.take()
        terms = self.sum()
        self.expect(")")
        self.depth -= 1
        return terms

    def function(self) -> list[Term]:
        if name_key(self.token) == "log":
            self.fail("log means one thing in Excel and another in R. Write ln(x) or log10(x).")
        function = self.name((*FUNCTIONS, *HINGES, *DERIVED, "poly", "factor", "quadratic"), "function")
        self.take()
        terms: list[Term] = (
            self.quadratic() if function == "quadratic" else [(each,) for each in self.factors(function)]
        )
        self.expect(")")
        return terms

    def factors(self, function: str) -> list[Factor]:
        column = self.column()
        if function == "poly":
            self.expect_comma("the degree, as in poly(x,2)")
            return [Factor(column, power=power + 1) for power in range(self.whole_number(limits.DEGREE, "degree"))]
        if function in HINGES:
            return [Factor(column, function, knot=self.knot(function))]
        if function == "factor" and self.accept_comma():
            return [Factor(column, function, reference=_unquoted(self.take()))]
        return [Factor(column, function)]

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

    def number(self, above: float, most: float, kind: str) -> float:
        if not re.fullmatch(NUMBER, self.token) or not above < float(self.token) <= most:
            self.fail(f"the {kind} must be a number other than 0, up to the limit of {limits.DEGREE}.")
        return float(self.take())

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


def _identity(term: Term) -> frozenset[Factor]:
    """a:b is b:a, whatever the reference levels."""
    return frozenset(replace(factor, reference=None) if factor.reference else factor for factor in term)


def distinct(terms: Iterable[Term]) -> list[Term]:
    first: dict[frozenset[Factor], Term] = {}
    for term in terms:
        first.setdefault(_identity(term), term)
    return list(first.values())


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
