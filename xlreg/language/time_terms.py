"""The columns that `terms` derives from dates, or from earlier rows."""

from xlreg.language.tokens import bracketed

SEASONS = ("month", "quarter", "weekday", "week", "hour")
CALENDAR = ("trend", *SEASONS)
DERIVED = (*CALENDAR, "lag")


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
