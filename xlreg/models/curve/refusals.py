"""When a curve cannot be fitted, these messages say why, and what to try."""

import re

import numpy as np

from xlreg import limits
from xlreg.design.observations import LARGEST, Observations
from xlreg.errors import Choice, FitError, XlregError, quoted
from xlreg.language.curves import NAMED
from xlreg.language.equation_values import evaluate
from xlreg.language.terms import Factor
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.solution import Solution, in_null_space
from xlreg.models.curve.starts import parameter_sizes
from xlreg.numerics.nonlinear.search import sampled
from xlreg.numerics.precise import Array, Mask
from xlreg.spelling import option_text
from xlreg.wording import counted, joined

# How a header says that it holds logs, and the dose that x then stands for.
_LOGS = {r"^\W*[-−]\s*(log|lg)": "10^(-x)", r"\bln(?![a-z])": "EXP(x)", r"\blog ?[2₂](?!\d)": "2^x"}
_LOG10 = r"\b(log|lg)(?![a-z])|\blog(conc|dose|dil|m\b)"


def dose_from_log(header: str) -> str:
    """Write the dose as a formula of x, if the header says that x is its log."""
    text = header.lower().replace("_", " ")
    return next((dose for words, dose in (_LOGS | {_LOG10: "10^x"}).items() if re.search(words, text)), "")


def check_predictors(model: Observations) -> None:
    if model.options.curve is None or model.data.y is None:
        raise XlregError(f"A curve needs a y, and a name or an equation, such as {option_text('curve', '4PL')}.")
    if any(term != (Factor(term[0].column),) for term in model.data.terms):
        raise XlregError(f"With a curve, {option_text('terms')} may only name columns. Write the rest in an equation.")
    if model.y.levels:
        raise XlregError(f"A curve needs numbers for y, and {quoted(model.y.name)} holds words.")
    for name in model.values.keys() - model.numeric:
        raise XlregError(
            f"A curve needs numbers, and {quoted(name)} is a category. For a curve in each of its levels, use "
            f"REG.GROUPS, or {option_text('group', name)} in a report. Otherwise leave it out of x."
        )


def check_data(model: Observations, definition: Definition, x: Array) -> None:
    count = len(definition.free)
    model.require_rows(count)
    if model.n > (most := limits.CURVE_WORK // (count * (len(definition.equation.steps) + count**2))):
        raise XlregError(
            f"The fit would take too long: this curve's limit is {most:,} rows, and there are {model.n:,}."
        )
    if definition.named and "Hill" in definition.parameters:
        _check_doses(model, definition, x)
    if definition.named and definition.named.of_doses and x.min() < 0:
        cure = f" The {definition.name} curve needs an x of 0 or more."
        model.require(x[0] >= 0, "the curve", [*model.data.predictors.values()], cure)
    if len(x) == 1 and (distinct := len(np.unique(x))) < count:
        raise FitError(
            f"The curve has {count} parameters to fit, and {quoted(definition.equation.columns[0])} has only "
            f"{counted(distinct, 'different value')}. Measure at more, or hold a parameter with {option_text('fix')}."
        )
    if model.observed.min() == model.observed.max():
        raise FitError(f"{quoted(model.y.name)} never varies, so there is no curve to fit.")
    if not has_squares(model.observed, 1 if model.weights is None else model.weights):
        raise FitError(f"{quoted(model.y.name)} is too large or too small to be squared. Give it in other units.")


def _check_doses(model: Observations, definition: Definition, x: Array) -> None:
    """Logs that are fitted as doses, or in the wrong base, give a fair curve with the wrong EC50."""
    name, column = definition.name, definition.equation.columns[0]
    dose, takes_logs = dose_from_log(column), name == "log 4PL"
    if (dose in ("", "10^x")) if takes_logs else (not dose and x.min() >= 0):
        return
    of_doses = NAMED["5PL" if name == "5PL" else "4PL"].equation
    curve = "log 4PL" if dose in ("", "10^x") and name == "4PL" else of_doses.replace("/x", f"/{dose or '10^x'}")
    choices = [Choice("They are logs of doses", {"curve": curve})]
    if x.min() >= 0:
        choices.append(Choice("They are doses", {"curve": of_doses}))
    needs = "logs to base 10" if takes_logs else "doses"
    found = "is headed as a log" if dose else f"is negative in row {model.rows[x[0].argmin()]}"
    raise XlregError(
        f"The {name} curve takes {needs}, but {quoted(column)} {found}{' of another kind' if takes_logs else ''}. "
        f"If it holds the logs of doses, use {option_text('curve', curve)}.",
        choices,
    )


def has_squares(y: Array, weights: Array | float) -> Mask:
    """Mark the rows of y whose squares, and those of its rounding, are within the range of numbers."""
    return np.asarray(np.abs(np.log10(np.abs(y * np.sqrt(weights)).max(axis=-1))) < 135)


def check_solution(model: Observations, solution: Solution) -> None:
    definition, x = solution.definition, solution.problem.x
    if not np.isfinite(solution.best.squares[0]):
        raise FitError(_undefined(model, solution))
    sizes = np.abs(solution.best.parameters[0, definition.free])
    if (is_extreme := (sizes > LARGEST) | ((sizes > 0) & (sizes < 1 / LARGEST))).any():
        name = definition.parameters[definition.free[is_extreme.argmax()]]
        raise FitError(
            f"The best {name} is beyond the range of a cell's numbers. If x holds years or dates, measure it from its "
            f"start in the equation, as in EXP(k*(x - {x[0].min():.15g}))."
        )
    if (solution.tangled.any() or not solution.best.settled[0]) and (names := _inseparable(solution)):
        if len(names) == 1:
            raise FitError(f"The parameter {names[0]} has no effect on the curve at these values of x. Take it out.")
        raise FitError(
            f"The parameters {joined(names, most=len(names))} cannot be told apart: a change in one is undone by the "
            f"rest. Take one out, or hold it, as with {option_text('fix', f'{names[-1]} = 1')}."
        )
    if not solution.best.settled[0]:
        raise FitError(
            f"The search found no best fit: the parameters kept moving. Hold one with {option_text('fix')}, "
            f"give {option_text('start')}, or try a curve with fewer parameters."
        )


def _draws(solution: Solution) -> tuple[np.ndarray, np.ndarray]:
    sample = sampled(solution.problem, 200)
    return parameter_sizes(solution.definition, sample.x, sample.y[0]).draw(np.random.default_rng(0), 100), sample.x


def _inseparable(solution: Solution) -> list[str]:
    """Name the parameters that are tangled at any values, and not only at those that this y leads to."""
    definition = solution.definition
    if definition.named:
        return []
    drawn = evaluate(definition.equation, *_draws(solution), definition.free)
    tangles = [in_null_space(each[:-1]) for each in drawn.transpose(1, 0, 2) if np.isfinite(each).all()]
    fewest = min(tangles, key=np.count_nonzero, default=[False] * len(definition.free))
    return [definition.parameters[j] for j, is_tangled in zip(definition.free, fewest, strict=True) if is_tangled]


def _undefined(model: Observations, solution: Solution) -> str:
    sets = _draws(solution)[0][: max(5, 2_000_000 // model.n)]
    is_defined = np.isfinite(evaluate(solution.definition.equation, sets, solution.problem.x)[0]).any(axis=0)
    if is_defined.all():
        return (
            "The search found no values at which the curve can be computed in every row. Give some with "
            f"{option_text('start')}, and look for a division by zero, or the log or root of a negative number."
        )
    position = is_defined.argmin()
    found = ", ".join(f"{quoted(name)} is {values[position]:.15g}" for name, values in model.values.items())
    return (
        f"The curve cannot be computed in row {model.rows[position]}, where {found}, at any values that the search "
        f"tried. Change the equation, give {option_text('start')}, or leave the row out with {option_text('exclude')}."
    )
