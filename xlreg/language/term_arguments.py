"""What goes inside a term's brackets: a column, which may be derived from another, or a number."""

import math
import re
from collections.abc import Callable, Sequence

from xlreg import limits
from xlreg.errors import name_key, quoted
from xlreg.language.time_terms import CALENDAR, DERIVED, derived
from xlreg.language.tokens import NUMBER, WORD, Tokens, bracketed, unbracketed


class Arguments(Tokens):
    def __init__(self, text: str, names: Sequence[str], everything: Callable[[], Sequence[str]], y: str | None) -> None:
        super().__init__(text, "terms")
        self.names, self.everything, self.y = names, everything, y

    def at_function(self) -> bool:
        return self.following == "(" and bool(re.fullmatch(WORD, self.token))

    def column(self) -> str:
        """A column of the data, or one that is derived from it."""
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
