"""The lines of a curve's card that ask whether the data settles its parameters."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from xlreg.language.curves import Named
from xlreg.models.curve.limits import allowed_rise
from xlreg.models.curve.minima import is_upside_down
from xlreg.models.curve.solution import unaided
from xlreg.numerics.nonlinear.search import SAME
from xlreg.results.card import CAUTION, OK, PROBLEM, Finding
from xlreg.spelling import option_text
from xlreg.wording import joined, number

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel

# A plateau is loose when its interval is as wide as this share of y's range, and unknown when it is wider than all.
LOOSE_PLATEAU = 0.5


def check_parameters(model: "CurveModel") -> Finding:
    named = model.definition.named
    findings = [*(_beyond_the_data(model, named) if named else ()), *_unbounded(model)]
    if not findings:
        return Finding(OK, "The data sets both limits of every parameter.")
    worst = max(findings, key=lambda finding: finding.severity)
    return worst._replace(evidence=" ".join(finding.evidence for finding in findings))


def _unbounded(model: "CurveModel") -> Iterator[Finding]:
    definition, named = model.definition, model.definition.named
    is_open = np.isnan(model.profile_limits.sum(axis=1))
    loose = [definition.parameters[j] for j in definition.free if is_open[j]]
    if loose and named and named.place in definition.derived and is_open[model.names.index(named.place)]:
        loose.append(named.place)
    # One that has both limits but no best value, as in a step between two doses, can still be reported as a range.
    is_minor = set(loose) <= set(named.shape if named else ())
    if not (loose := list(dict.fromkeys([*loose, *model.without_estimate]))):
        return
    evidence = f"The data does not pin down {joined(loose)}: very different values fit about as well."
    simpler = option_text("curve", "4PL") if definition.name == "5PL" else "a curve with fewer parameters"
    advice = f"Hold a parameter that you know with {option_text('fix')}, measure at more values of x, or try {simpler}."
    yield Finding(CAUTION if is_minor else PROBLEM, evidence, advice)


def _beyond_the_data(model: "CurveModel", named: Named) -> Iterator[Finding]:
    """Whether the data goes far enough to show the curve's plateaus and its middle."""
    x, fixed = model.numeric[0], model.definition.fixed
    widths = dict(zip(model.names, np.diff(model.profile_limits)[:, 0] / np.ptp(model.observed), strict=True))
    if loose := [name for name in named.plateaus if name not in fixed and not widths[name] < LOOSE_PLATEAU]:
        is_known = all(widths[name] < 1 for name in loose)
        evidence = f"The data {'barely shows a' if is_known else 'shows no'} plateau ({joined(loose)})."
        advice = f"Measure further along {x}, or hold {joined(loose)} at what you know, with {option_text('fix')}."
        yield Finding(CAUTION if is_known else PROBLEM, evidence, advice)
    if named.place and named.place not in fixed:
        value, doses = model.reached.values[model.names.index(named.place)], model.x[0]
        least, most = doses[doses > 0].min() if named.of_doses else doses.min(), doses.max()
        if not least <= value <= most:
            span = f"{model.shown(x, least)} to {model.shown(x, most)}"
            estimate = f", {number(value)}," * (named.place not in model.without_estimate)
            evidence = f"{named.place}{estimate} lies outside the values of {x} ({span})."
            yield Finding(PROBLEM, evidence, f"Measure on both sides of it before you report {named.place}.")


def check_other_fits(model: "CurveModel") -> Finding:
    """Another minimum counts if it is inside the confidence region, draws another curve, and lies beyond the limits."""
    solution, definition = model.solution, model.definition
    problem, best = solution.problem, solution.best
    searched = solution if solution.minima else unaided(definition, problem.x, problem.y, problem.root_weights)
    if searched.minima and searched.definition is definition:
        rivals = searched.minima.take(searched.minima.squares <= best.squares[0] + allowed_rise(model))
        gaps = problem.linearized(rivals, [])[0] - problem.linearized(best, [])[0]
        lower, upper = model.profile_limits[: len(definition.parameters)].T
        is_beyond = ((rivals.parameters < lower) | (rivals.parameters > upper)).any(axis=1)
        is_other = rivals.settled & (np.vecdot(gaps, gaps) > model.s**2 / 4) & is_beyond
        for rival in np.flatnonzero(is_other & ~is_upside_down(definition, rivals.parameters)):
            values = "; ".join(
                f"{definition.parameters[j]} = {rivals.parameters[rival, j]:.6g}" for j in definition.free
            )
            s = f"S is {number(np.sqrt(rivals.squares[rival] / model.residual_df))} there, and {number(model.s)} here"
            if rivals.squares[rival] < best.squares[0] * (1 - SAME):
                advice = f"Leave out {option_text('start')} to get it, unless you have a reason to prefer this one."
                return Finding(PROBLEM, f"The start led away from a better fit, {values} ({s}).", advice, is_cause=True)
            advice = f"To see it, give {option_text('start', values)}. Choose by what you know, or gather more data."
            return Finding(CAUTION, f"Another fit is about as good: {values} ({s}).", advice, is_cause=True)
    return Finding(OK, "The search found no other fit that is about as good.")
