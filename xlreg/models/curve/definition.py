"""The options `curve`, `start` and `fix` together define a curve."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np

from xlreg.errors import XlregError, match_name, name_key, quoted
from xlreg.language.curves import NAMED, Derived, Named
from xlreg.language.equation import Equation, parse_equation, parse_settings
from xlreg.language.equation_values import evaluate, rounding_errors
from xlreg.language.tokens import is_curve_name
from xlreg.numerics.nonlinear.problem import Problem
from xlreg.numerics.precise import Array, Mask
from xlreg.spelling import option_text
from xlreg.wording import joined


@dataclass(frozen=True)
class Definition:
    equation: Equation
    name: str = ""  # of a named curve
    fixed: dict[str, float] = field(default_factory=dict)
    start: dict[str, float] = field(default_factory=dict)
    origin: float = 0  # the x at which a named curve's Y0 is taken
    is_trial: bool = False  # nobody asked for this curve, so it is given up if its search is slow to settle

    @property
    def named(self) -> Named | None:
        return NAMED.get(self.name)

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.equation.parameters

    @cached_property
    def free(self) -> list[int]:
        return [j for j, name in enumerate(self.parameters) if name not in self.fixed]

    @cached_property
    def logged(self) -> Mask:
        return np.isin(self.parameters, self.named.logged if self.named else ())

    def values(self, settings: dict[str, float]) -> Array:
        """The values are in the parameters' order, with NaN for one that is not set."""
        return np.array([settings.get(name, np.nan) for name in self.parameters])

    @property
    def derived(self) -> dict[str, Derived]:
        return self.named.derived if self.named else {}

    @cached_property
    def names(self) -> list[str]:
        """The parameters' names come first, and then those of the figures that follow from them."""
        y0 = f"Y0 at {self.origin:.15g}" if self.origin else "Y0"
        return [*(y0 if name == "Y0" else name for name in self.parameters), *self.derived]

    def sources(self, figure: str) -> list[int]:
        """List the free parameters that a derived figure follows from."""
        used = _formula(self.derived[figure].equation).parameters
        return [j for j in self.free if self.parameters[j] in used]

    def figure(self, name: str, parameters: Array) -> tuple[Array, Array]:
        """For many sets of parameters, return a derived figure and its derivative by each of them."""
        value, gradient = self._computed(self.derived[name].equation, parameters)
        is_positive = self.named and name in self.named.logged  # what falls has no doubling time
        return np.where(value > 0, value, np.nan) if is_positive else value, gradient

    def _computed(self, text: str, parameters: Array) -> tuple[Array, Array]:
        equation, gradient = _formula(text), np.zeros_like(parameters)
        used = [self.parameters.index(name) for name in equation.parameters]
        found = evaluate(equation, parameters[:, used], np.zeros((1, 1)), range(len(used)))[..., 0]
        gradient[:, used] = found[:-1].T
        return found[-1], gradient

    def with_derived(self, parameters: Array, roots: Array, tangled: Mask) -> tuple[Array, Array]:
        """For many fits, return each name's value, and its row of the covariance's root (NaN if it has no error)."""
        is_fixed = np.isin(self.parameters, [*self.fixed])
        values, rows = [parameters], [np.where((tangled | is_fixed)[..., None], np.nan, roots)]
        for name in self.derived:
            (value, gradient), sources = self.figure(name, parameters), self.sources(name)
            root = np.einsum("rp,rpf->rf", gradient[:, sources], rows[0][:, sources])
            root[np.isnan(value) | (not sources)] = np.nan
            values.append(value[:, None])
            rows.append(root[:, None])
        return np.concatenate(values, axis=1), np.concatenate(rows, axis=1)

    def in_terms_of(self, names: Sequence[str]) -> "tuple[Definition, list[int]] | None":
        """Rewrite the curve so that a free parameter stands for each name. Return None if there is no such form."""
        instead: dict[str, str] = {}
        wanted = [self.parameters[self.names.index(name)] for name in names if name not in self.derived]
        for name in [name for name in reversed(self.derived) if name in names]:
            if len(sources := self.sources(name)) == 1:
                wanted.append(self.parameters[sources[0]])
            else:
                wanted.append(name)
                instead |= self.derived[name].instead
        form = self.rewritten(self.origin, **instead) if instead else self
        if instead.keys() & self.fixed or not set(wanted) <= set(form.parameters) - self.fixed.keys():
            return None
        return form, sorted(set(map(form.parameters.index, wanted)))

    def converted(self, parameters: Array, form: "Definition") -> Array:
        """Convert sets of these parameters to those of another form of the curve."""
        texts = {name: figure.equation for name, figure in self.derived.items()}
        texts |= {name: text for figure in self.derived.values() for name, text in figure.helpers.items()}
        return np.column_stack([self._computed(texts.get(name, name), parameters)[0] for name in form.parameters])

    def needs_origin(self, x: Array) -> bool:
        """EXP(K*x) overflows for years and dates, so a curve with a Y0 is then sought from the least x."""
        has_y0 = bool(self.named) and "Y0" in self.parameters and "Y0" not in self.fixed
        return has_y0 and not self.origin and np.abs(x).min() > np.ptp(x)

    def problem(self, x: Array, y: Array, root_weights: Array | None) -> Problem:
        linear = self.equation.linear_among(self.free)
        nonlinear = [j for j in self.free if j not in linear]
        curve, errors = partial(evaluate, self.equation), partial(rounding_errors, self.equation)
        return Problem(curve, errors, x, y, root_weights, linear, nonlinear, len(self.equation.steps))

    def rewritten(self, origin: float, **replacements: str) -> "Definition":
        """Write a named curve with x measured from an origin, and with other text in the place of some parameters."""
        pieces = {"x": f"x - {origin!r}" if origin > 0 else f"x + {-origin!r}" if origin else "x"} | replacements
        text = NAMED[self.name].equation
        for name, piece in pieces.items():
            text = re.sub(rf"\b{name}\b", f"({piece})", text)
        return replace(self, equation=_of_x(text, self.equation.columns), origin=origin)


@cache
def _formula(text: str) -> Equation:
    """The parser wants an equation to use a column."""
    return parse_equation(f"{text} + 0*x", ["x"])


def _of_x(text: str, columns: Sequence[str]) -> Equation:
    """It is parsed apart from the data, where a column may be called Top."""
    return replace(parse_equation(text, ["x"]), columns=tuple(columns))


def define(curve: str, start: str | None, fix: str | None, columns: tuple[str, ...], y: str) -> Definition:
    starts, fixed = parse_settings(start, "start"), parse_settings(fix, "fix")
    if is_curve_name(curve):
        name = curve_name(curve)
        if len(columns) != 1:
            raise XlregError(
                f"The {name} curve takes one predictor, and x has {joined(map(quoted, columns))}. "
                f"Give x one column, or choose it with {option_text('terms', columns[0])}."
            )
        equation = _of_x(NAMED[name].equation, columns)
    else:
        name, equation = "", parse_equation(curve, columns, y, [*starts, *fixed])
    starts, fixed = _matched(starts, equation, "start"), _matched(fixed, equation, "fix")
    if len(fixed) == len(equation.parameters):
        raise XlregError(f"{option_text('fix')} holds every parameter, so nothing is left to fit. Free one.")
    return Definition(equation, name, fixed, {key: value for key, value in starts.items() if key not in fixed})


def curve_name(typed: str) -> str:
    """Spaces and dashes count for nothing, so "Michaelis Menten" will do."""
    for name in NAMED:
        if re.sub(r"[\W_]", "", name_key(typed)) == re.sub(r"\W", "", name_key(name)):
            return name
    raise XlregError(
        f"There is no curve called {quoted(typed)}. Choose from {', '.join(NAMED)}, "
        'or write an equation, such as "a*EXP(-k*x) + c".'
    )


def _matched(settings: dict[str, float], equation: Equation, option: str) -> dict[str, float]:
    try:
        return {match_name(name, equation.parameters, "parameter"): value for name, value in settings.items()}
    except XlregError as error:
        raise XlregError(f"In {option}: {error}") from None
