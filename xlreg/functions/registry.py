"""A Python function becomes a worksheet function by its signature and its docstring, which are its registration."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from xlreg.cells.contents import cell_text
from xlreg.errors import XlregError, match_name, name_key
from xlreg.models.model import Lacking, Model
from xlreg.options import DESIGNS, MODEL_OPTIONS, OWN_OPTIONS, QUESTIONS
from xlreg.options.readers import (
    Option,
    choice,
    read_cells,
    read_count,
    read_flag,
    read_number,
    read_test_rows,
    read_text,
    single,
)
from xlreg.results.table import Rows, padded
from xlreg.results.thresholds import USUAL_CUTOFF

Body = TypeVar("Body", bound=Callable[..., Any])
Kind = TypeVar("Kind", bound=Model)

OPTION_PAIRS = 8
GROUPS = (
    "One value",
    "Tables",
    "Diagnosis",
    "Choosing a model",
    "Outcomes and curves",
    "Forecasts",
    "Comparisons",
    "Calibration",
    "Many fits",
)
ONE_VALUE, TABLES, DIAGNOSIS, CHOOSING, OTHER_MODELS, FORECASTS, COMPARISONS, CALIBRATION, MANY_FITS = GROUPS
LINE, PLANE = "A1:A26, C1:C26", "A1:B26, C1:C26"  # examples of x and y


class Argument(NamedTuple):
    name: str
    help: str
    optional: bool = False


def _cells(help: str) -> Option:
    return Option(help, lambda _, value: value, takes_cells=True)


def _one(read: Callable[[str, Any], Any]) -> Callable[[str, Any], Any]:
    return lambda name, value: read(name, single(value))


ARGUMENTS = {
    "x": _cells("The predictors: one or more columns, with or without headers. x comes first."),
    "y": _cells("The response: a column, or the name of a column of x."),
    "new_x": _cells("The new points, one in each row. Columns match by header, else by position."),
    "new_y": _cells("The responses. Each row holds one sample's replicates."),
    "name": Option(
        'A row of REG.STATS, such as "R-squared", or a cell of REG.COEF, such as "p of cases".', _one(read_text)
    ),
    "function": Option('A function, such as "ANOVA". Leave it out to list them all.', _one(read_text)),
    "text": Option('Equations about the coefficients, such as "a = 1" or "Intercept = 0; a - b = 0".', _one(read_text)),
    "terms_1": Option('The terms of the first model, such as "a".', _one(read_text)),
    "terms_2": Option('The terms of the second model, such as "a + b".', _one(read_text)),
    "group": _cells("The group of each row: a column, or the name of a column of x."),
    "batch": _cells("The batch of each row: a column, or the name of a column of x."),
    "limit": Option("The specification's limit: a least for what falls, or a most for what rises.", _one(read_number)),
    "reference": Option(
        "The group to compare with. By default it is one called Standard or Reference, or else the first.",
        lambda _, value: cell_text(single(value)),
    ),
    "readings": _cells("A plate's readings, with or without their row letters and numbers."),
    "map": _cells("For each well: a standard's amount, Blank, a sample's name such as S8 or S8 1:10, or nothing."),
    "window": Option("The number of rows in each window.", _one(read_count)),
    "curve": Option(
        'A curve\'s name, such as "4PL" or "decay", or an equation, such as "a*EXP(-k*x) + c".', _one(read_text)
    ),
    "cutoff": Option(
        f"The probability from which a row counts as an event: {USUAL_CUTOFF} by default.", _one(read_number)
    ),
    "test": Option(
        "A number of last rows, or a TRUE/FALSE column. Leave it out for ten folds.",
        _one(read_test_rows),
        takes_cells=True,
    ),
    "periods": Option("How many periods to forecast. Leave it out for the empty rows at the foot.", _one(read_count)),
    "category": Option('The category whose levels are compared, or a product such as "wool:tension".', _one(read_text)),
    "list": _cells("The terms of each model, one in each cell."),
    "factors": _cells(
        'A row for each factor, of name, low and high; or text such as "Temp: 150 to 200; Catalyst: A or B".'
    ),
    "kind": Option(f"The design: {', '.join(DESIGNS)}.", _one(choice(*DESIGNS)), DESIGNS),
    "cells": Option(
        "A wide table, with its header: a column, or several, for each group.", read_cells, takes_cells=True
    ),
    "keep": Option(
        "How many columns at the left to repeat. By default, those of text or dates.",
        _one(lambda name, value: read_count(name, value, least=0)),
    ),
    "goal": QUESTIONS["goal"],
}
COMMON_OPTIONS = MODEL_OPTIONS | {"labels": Option("FALSE leaves off the header row and the label column.", read_flag)}


@dataclass(frozen=True)
class Function:
    name: str
    group: str
    summary: str
    details: str
    example: str  # a formula on examples.HELP_SHEET
    arguments: tuple[Argument, ...]
    options: dict[str, Option]
    body: Callable[..., Any]
    needs: type[Model] | None  # the kind of model that it is given; None if it fits its own, or has no data
    instead: str  # a function to try, for a model of another kind
    one_value: bool  # it returns an error alone, where a table would add the cause

    @property
    def takes_data(self) -> bool:
        return any(each.name == "x" for each in self.arguments)

    @property
    def usage(self) -> str:
        names = [f"[{each.name}]" if each.optional else each.name for each in self.arguments]
        return f"REG.{self.name}({', '.join([*names, '[option, value]...'] if self.options else names)})"

    def help_rows(self) -> Rows:
        rows: Rows = [[f"REG.{self.name}", f"{self.summary} {self.details}".strip()], ["Usage", self.usage]]
        rows += [["Example", self.example], ["Arguments"]]
        rows += [[argument.name, argument.help] for argument in self.arguments]
        if self.options:
            rows += [["Options", "Pairs of a name and a value, or one range with a pair in each row."]]
            rows += [[option, described.help] for option, described in self.options.items()]
        return padded(rows)

    def accepted(self, model: Model, needs: type[Kind]) -> Kind:
        """This is the one place that refuses a model for which a function has no meaning."""
        if not isinstance(model, needs):
            raise XlregError(f"REG.{self.name} has no meaning for {model.kind}. Try REG.{self.instead}.")
        if model.options.random and self.name not in NEED_NO_X:
            model.require_predictors(f"REG.{self.name}")
        return model

    def run(self, **values: Any) -> Any:
        try:
            return self.body(**values)
        except Lacking as error:
            raise XlregError(f"{error} So REG.{self.name} cannot be used. Try REG.{self.instead}.") from None


# Random effects alone, as in a gauge study, make a model that has no predictors.
NEED_NO_X = {"VARIANCES", "COEF", "STATS", "SUMMARY", "CHECK", "EXPLAIN", "RESIDUALS", "DATA", "VALUE", "INTERCEPT"}
CATALOGUE: dict[str, Function] = {}


def function(
    group: str, example: str, *, one_value: bool = False, needs_y: bool = True, instead: str = "SUMMARY"
) -> Callable[[Body], Body]:
    """Register a function under its own name, in capitals.

    A first parameter `model` stands for x, y and the model's options, and `fit` for the same, left to be fitted with
    changes. The type of `model` says what the function needs: for any other model it is refused, and names `instead`.
    Other parameters are named in ARGUMENTS, and keyword-only ones in OWN_OPTIONS.
    """

    def register(body: Body) -> Body:
        name, parameters = body.__name__.upper(), inspect.signature(body).parameters
        has_data = "model" in parameters or "fit" in parameters
        optional = {"x": False, "y": not needs_y} if has_data else {}
        optional |= {key: each.default is not each.empty for key, each in parameters.items() if key in ARGUMENTS}
        own = {key: OWN_OPTIONS[key] for key, each in parameters.items() if each.kind is each.KEYWORD_ONLY}
        summary, _, details = (inspect.getdoc(body) or "").partition("\n\n")
        CATALOGUE[name] = Function(
            name=name,
            group=group,
            summary=summary,
            details=" ".join(details.split()),
            example=f"=REG.{name}({example})",
            arguments=tuple(Argument(key, ARGUMENTS[key].help, flag) for key, flag in optional.items()),
            options=own | COMMON_OPTIONS if has_data else own,
            body=body,
            needs=parameters["model"].annotation if "model" in parameters else None,
            instead=instead,
            one_value=one_value,
        )
        return body

    return register


def find(name: str) -> Function:
    """Find a function by any of its spellings: ANOVA, REG.ANOVA or REG_ANOVA."""
    bare = name_key(name).removeprefix("=").removeprefix("reg.").removeprefix("reg_")
    return CATALOGUE[match_name(bare.upper(), CATALOGUE, "function")]
