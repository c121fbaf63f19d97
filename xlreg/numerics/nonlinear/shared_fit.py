"""Several groups of rows are fitted with some parameters in common."""

import numpy as np

from xlreg.numerics.nonlinear.descent import descend, polish
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.triangular import triangulate
from xlreg.numerics.precise import Array

STEPS = 60
DONORS = 5  # groups whose own values of the shared parameters are tried as a start


def fit_shared(problem: Problem, apart: Trials, shared: list[int]) -> Trials:
    """Find the best fit in which the shared parameters have one value each. `apart` has no such tie; NaN is no fit.

    With those values given, the groups are fitted each on its own, so the cost grows only as their number does.
    """
    is_shared = np.isin(np.arange(apart.held.shape[1]), shared)
    own = [j for j in problem.free if j not in shared]

    def refitted(common: Array, starts: Array) -> Trials:
        tied = apart._replace(parameters=np.where(is_shared, common, starts), held=apart.held | is_shared)
        return descend(problem, tied, STEPS)

    def from_donor(donor: Array) -> Trials:
        """A group whose own fit ran off does better from the donor's place."""
        starts = apart.parameters, np.broadcast_to(donor, apart.parameters.shape)
        best, other = (refitted(donor, each) for each in starts)
        best.put(other.squares < best.squares, other.take(other.squares < best.squares))
        return best

    fitted = apart.parameters[np.isfinite(apart.parameters).all(axis=1)]
    ranks = np.unique(np.linspace(0, len(fitted) - 1, DONORS).round().astype(int))
    donors = [*fitted[np.argsort(fitted[:, shared[0]])[ranks]], np.median(fitted, axis=0)]
    best, share = min(map(from_donor, donors), key=lambda trials: trials.squares.sum()), 1.0
    for _ in range(STEPS):
        # The last rows of R hold what each group's own parameters leave of the shared ones' derivatives and residuals.
        r = triangulate(problem.linearized(best._replace(held=apart.held), own + shared))[len(own) :, len(own) :]
        rows = np.nan_to_num(r.transpose(2, 0, 1).reshape(-1, len(shared) + 1))
        sizes = np.abs(rows[:, :-1]).max(axis=0) + np.finfo(float).tiny
        step = share * np.linalg.lstsq(rows[:, :-1] / sizes, rows[:, -1])[0] / sizes
        if not ((rows[:, :-1] @ step) ** 2).sum() > 1e-14 * best.squares.sum():
            break
        common = best.parameters[0].copy()
        now = common[shared]
        common[shared] = np.where(best.logged[0, shared], now * np.exp(step / now), now + step)
        tried = refitted(common, best.parameters)
        best, share = (tried, 1.0) if tried.squares.sum() < best.squares.sum() else (best, share / 4)
    return polish(problem, best, STEPS)
