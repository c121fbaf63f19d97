"""Does the data settle a curve's parameters, and might another curve suit it better?"""

from collections.abc import Iterator

import numpy as np

from xlreg.checks.faults import Check, Remedy, remedy
from xlreg.checks.residuals import untestable
from xlreg.errors import Choice
from xlreg.language.curves import NAMED, Named
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.solution import is_upside_down, unaided
from xlreg.models.model import Model
from xlreg.numerics.nonlinear.search import SAME
from xlreg.results.card import CAUTION, NOT_TESTED, OK, PROBLEM, Finding
from xlreg.results.field import Field
from xlreg.results.glossary import curves
from xlreg.spelling import option_text
from xlreg.wording import joined, number

# A plateau is loose when its interval is as wide as this share of y's range, and unknown when it is wider than all.
LOOSE_PLATEAU = 0.5
# The curves that hold each one as a special case, or nearly so
FULLER = {
    "decay": "two-phase decay",
    "4PL": "5PL",
    "michaelis-menten": "4PL",
    "sigmoid": "gompertz",
    "growth": "sigmoid",
}


def check_parameters(model: CurveModel) -> Finding:
    if not model.residual_df:
        return Finding(NOT_TESTED, "There are too few rows.")
    named = model.definition.named
    findings = [*(_beyond_the_data(model, named) if named else ()), *_unbounded(model)]
    if not findings:
        return Finding(OK, "The data sets both limits of every parameter.")
    worst = max(findings, key=lambda finding: finding.severity)
    return worst._replace(evidence=" ".join(finding.evidence for finding in findings), is_cause=True)


def _unbounded(model: CurveModel) -> Iterator[Finding]:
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


def _beyond_the_data(model: CurveModel, named: Named) -> Iterator[Finding]:
    """Check that the data goes far enough to show the curve's plateaus and its middle."""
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
            estimate = "" if named.place in model.without_estimate else f", {number(value)},"
            evidence = f"{named.place}{estimate} lies outside the values of {x} ({span})."
            yield Finding(PROBLEM, evidence, f"Measure on both sides of it before you report {named.place}.")


def check_other_fits(model: CurveModel) -> Finding:
    """Another minimum counts if it is inside the confidence region, draws another curve, and lies beyond the limits."""
    if finding := untestable(model):
        return finding
    solution, definition = model.solution, model.definition
    problem, best = solution.problem, solution.best
    searched = solution if solution.minima else unaided(definition, problem.x, problem.y, problem.root_weights)
    if searched.minima and searched.definition is definition:
        rivals = searched.minima.take(searched.minima.squares <= best.squares[0] + model.allowed_rise)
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
                evidence = f"The start led away from a better fit, {values} ({s})."
                choice = Choice("Fit again with no start", {"start": ""})
                return Finding(PROBLEM, evidence, advice, is_cause=True, remedy=choice)
            advice = f"To see it, give {option_text('start', values)}. Choose by what you know, or gather more data."
            evidence = f"Another fit is about as good: {values} ({s})."
            choice = Choice("Show the other fit", {"start": values})
            return Finding(CAUTION, evidence, advice, is_cause=True, remedy=choice)
    return Finding(OK, "The search found no other fit that is about as good.")


def other_curves(model: Model) -> Iterator[Remedy]:
    """For a curve that misses, offer a fuller one that keeps what fixed values it can, or the same with none."""
    assert isinstance(model, CurveModel)
    fixed, cleared = model.definition.fixed, {"start": None} if model.options.start else {}
    if name := FULLER.get(model.definition.name):
        kept = "; ".join(f"{each} = {fixed[each]:.15g}" for each in fixed if each in NAMED[name].plateaus)
        held = {"fix": kept or None} if fixed else {}
        yield remedy(f"With the {name} curve", {"curve": name, **held, **cleared})
    if fixed:
        yield remedy(f"With {joined(fixed)} free", {"fix": None}, advice=f"Leave out {option_text('fix')}.")


FIRST = {curves.PARAMETERS: check_parameters, curves.OTHER_FITS: check_other_fits}
LAST: dict[Field, Check] = {}
