"""The engine for Python users."""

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


def call(name: str, *arguments: Any) -> Value | Rows:
    """What Excel's cells would show for a formula: a value, or a list of rows. A failure is an Excel error."""
    return functions.call(name, *arguments, longest_text=EXCEL_TEXT)


class Regression:
    """A fitted model. Each REG function of one model is a method of it, in small letters."""

    def __init__(self, x: Range | None, y: Range | str, options: Options) -> None:
        self.model, self._inputs = read_model(x, y, options), (x, y, options)

    def receipt(self) -> Table:
        """What REG.DATA gives."""
        table: Table = self.data()
        return table

    def explain(self) -> list[str]:
        """The fit in a few plain sentences."""
        with spelled(in_python):
            return explain(self.model)

    def optimum(self, goal: str | float) -> Table:
        """The settings that give the highest y, the lowest, or a target, within the region of the data."""
        from xlreg.tasks.experiment.optimum.formula import table_of

        with spelled(in_python):
            return table_of([self.model], goal)

    def ahead(self, periods: int | None = None, *, group: Any = None) -> Table:
        """Forecasts, with their intervals, for so many more periods or for the rows at the foot whose y is empty."""
        return self._anew("AHEAD", periods=periods, group=group)

    def validate(self, test: Any = None, *, group: Any = None) -> Table:
        """The errors on rows that were kept from the fit: the last so many, the marked ones, or ten folds."""
        return self._anew("VALIDATE", test=test, group=group)

    @quiet
    def _anew(self, name: str, **given: Any) -> Table:
        """This is for a function that chooses its own model, as it does in a formula."""
        function = functions.CATALOGUE[name]
        with spelled(in_python):
            read = {
                key: (ARGUMENTS | OWN_OPTIONS)[key].read(key, each) for key, each in given.items() if each is not None
            }
            table: Table = function.run(fit=Fitter(*self._inputs, function), **read)
            return table

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = functions.CATALOGUE.get(name.upper())
        if not (function and function.needs and name.islower()):
            raise AttributeError(f"A model has no method {name!r}.")
        return MethodType(_method(function.name), self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name.lower() for name, each in functions.CATALOGUE.items() if each.needs)]

    def __repr__(self) -> str:
        return f"<xlreg model: {self.model.equation()}>"


@cache
def _method(name: str) -> Callable[..., Any]:
    """A function of the catalogue, as a method of Regression."""
    function = functions.CATALOGUE[name]
    own = [option for option in function.options if option in OWN_OPTIONS]
    parameters = [argument.name for argument in function.arguments[2:]] + own

    @quiet
    def method(self: Regression, /, *given: Any, **named: Any) -> Any:
        if len(given) > len(parameters) or named.keys() - parameters[len(given) :]:
            raise TypeError(f"{name.lower()}() takes {', '.join(parameters) or 'no arguments'}.")
        assert function.needs
        with spelled(in_python):
            values = (dict(zip(parameters, given, strict=False)) | named).items()
            read = {key: (ARGUMENTS | OWN_OPTIONS)[key].read(key, value) for key, value in values}
            return function.run(model=function.accepted(self.model, function.needs), **read)

    method.__doc__ = function.summary
    return method


def fit(x: Any, y: Any, **options: Any) -> Regression:
    """Regress y on x. They may be lists, arrays or frames, and y may be the name of a column of x."""
    check_alignment(x, y, *options.values())
    with spelled(in_python):
        cells = None if x is None else as_range(x)
        fitted = Regression(cells, cells_or_name(y) or as_range(y), model_options(**options))
        fitted.model.require_fit()
    return fitted
