"""Python users call the engine through `call` and `fit`, and get what a spreadsheet would show."""

from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any

from xlreg import functions
from xlreg.cells.area import Range
from xlreg.cells.arrays import as_range, check_alignment
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.registry import ARGUMENTS
from xlreg.models.kinds import read_model
from xlreg.numerics.precise import quiet
from xlreg.options import OWN_OPTIONS, Options, model_options
from xlreg.results.table import Rows, Table, Value
from xlreg.sentences import explain
from xlreg.spelling import in_python, spelled

EXCEL_TEXT = 255  # Excel can turn a longer text in an array into #VALUE!
# The last three choose their own model, as they do in a formula.
METHODS = [name.lower() for name, each in functions.CATALOGUE.items() if each.needs] + ["ahead", "optimum", "validate"]


def call(name: str, *arguments: Any) -> Value | Rows:
    """Return what Excel's cells would show for a formula: a value, or a list of rows. A failure is an Excel error."""
    return functions.call(name, *arguments, longest_text=EXCEL_TEXT)


class Regression:
    """Each REG function of one model is a method of this fitted model, in small letters."""

    def __init__(self, x: Range | None, y: Range | str, options: Options) -> None:
        self.model, self._inputs = read_model(x, y, options), (x, y, options)

    def receipt(self) -> Table:
        """Return what REG.DATA gives."""
        table: Table = self.data()
        return table

    @quiet
    def explain(self) -> list[str]:
        """Return the fit in a few plain sentences."""
        with spelled(in_python):
            return explain(self.model)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in METHODS:
            raise AttributeError(f"A model has no method {name!r}.")
        return MethodType(_method(name), self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *METHODS]

    @quiet
    def __repr__(self) -> str:
        return f"<xlreg model: {self.model.equation()}>"


@cache
def _method(name: str) -> Callable[..., Any]:
    """Make a function of the catalogue into a method of Regression."""
    function = functions.CATALOGUE[name.upper()]
    own = [option for option in function.options if option in OWN_OPTIONS]
    parameters = [argument.name for argument in function.arguments[2:]] + own
    required = [argument.name for argument in function.arguments if not argument.optional]

    @quiet
    def method(self: Regression, /, *given: Any, **named: Any) -> Any:
        if len(given) > len(parameters) or named.keys() - parameters[len(given) :]:
            raise TypeError(f"{name}() takes {', '.join(parameters) or 'no arguments'}.")
        with spelled(in_python):
            read = {
                key: (ARGUMENTS | OWN_OPTIONS)[key].read(key, value)
                for key, value in (dict(zip(parameters, given, strict=False)) | named).items()
                if value is not None or key in required
            }
            if function.needs:
                return function.run(model=function.accepted(self.model, function.needs), **read)
            return function.run(fit=Fitter(*self._inputs, function), **read)

    method.__doc__ = function.summary
    return method


@quiet
def fit(x: Any, y: Any, **options: Any) -> Regression:
    """Regress y on x. They may be lists, arrays or frames, and y may be the name of a column of x."""
    check_alignment(x, y, *options.values())
    with spelled(in_python):
        cells = None if x is None else as_range(x)
        fitted = Regression(cells, cells_or_name(y) or as_range(y), model_options(**options))
        fitted.model.require_fit()
    return fitted
