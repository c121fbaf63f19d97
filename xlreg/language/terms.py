"""A model's terms are products of factors, and each has one way of being written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from xlreg.language.tokens import bracketed

SEASONS = ("month", "quarter", "weekday", "week", "hour")
CALENDAR = ("trend", *SEASONS)
DERIVED = (*CALENDAR, "lag")
FUNCTIONS = ("ln", "log10", "sqrt", "exp")
HINGES = ("above", "below")
SHIFT = "shift"  # the column less its knot, as in 1/(x+273.15)


class Derived(str):
    """This is the name of a derived column, such as lag(sales,1), and it remembers how the column is made.

    It is text, so that to the design matrix and to every table it is a predictor like any other.
    """

    function: str  # one of DERIVED
    column: str  # what it is made from; empty for trend()
    periods: int  # of a lag
    source: str  # as it is typed in `terms`


def derived(function: str, column: str = "", periods: int = 0) -> Derived:
    end = f",{periods})" if function == "lag" else ")"
    name = Derived(f"{function}({column}{end}")
    name.function, name.column, name.periods = function, column, periods
    name.source = f"{function}({column and bracketed(column)}{end}"
    return name


@dataclass(frozen=True)
class Factor:
    """A factor is one column, or a function of it, raised to a power."""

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
        """Return the factor as it is typed in `terms`."""
        column = typed_name(self.column)
        if self.function != "factor":
            return self.written(column)
        reference = "" if self.reference is None else ',"' + self.reference.replace('"', '""') + '"'
        return f"factor({column}{reference})"


Term: TypeAlias = tuple[Factor, ...]  # a product


class Gap(str):
    """This names the flag that marks a column's filled gaps. The option `missing` adds it, and nobody types it."""


def gap_in(column: str) -> Gap:
    return Gap(f"missing({column})")


def typed_name(name: str) -> str:
    return name.source if isinstance(name, Derived) else bracketed(name)


def derived_in(terms: Iterable[Term]) -> list[Derived]:
    return list(dict.fromkeys(f.column for term in terms for f in term if isinstance(f.column, Derived)))


def columns_read(terms: Iterable[Term]) -> set[str]:
    """Return the input columns that the terms need, as they are or to derive others from. A lag may read y."""
    names = {factor.column for term in terms for factor in term}
    return {name.column if isinstance(name, Derived) else name for name in names} - {""}


def term_label(term: Term) -> str:
    return ":".join(factor.label for factor in term)


def terms_source(terms: Iterable[Term]) -> str:
    """Return text that `parse_terms` reads back as these terms."""
    typed = (term for term in terms if not any(isinstance(factor.column, Gap) for factor in term))
    return " + ".join(":".join(factor.source for factor in term) for term in typed)


def identity(term: Term) -> frozenset[Factor]:
    """a:b is b:a, whatever the reference levels."""
    return frozenset(replace(factor, reference=None) if factor.reference else factor for factor in term)


def distinct(terms: Iterable[Term]) -> list[Term]:
    first: dict[frozenset[Factor], Term] = {}
    for term in terms:
        first.setdefault(identity(term), term)
    return list(first.values())
