"""This is Yohai's MM estimate (1987), with the constants of R's robustbase.

An S estimate, which half the rows cannot spoil, gives a start and a scale. Reweighted least squares then finds a fit
that is 95% efficient if the errors are normal. Coefficients are coordinates in an orthonormal basis, and each function
takes many candidates at once, one to a row.
"""

from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.errors import FitError
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.precise import Array
from xlreg.numerics.sandwich import root_of

RESISTANT, EFFICIENT = 1.54764, 4.685061  # in scales: where Tukey's bisquare gives a row no weight, in each stage
FINALISTS = 5
CELLS_AT_ONCE = 400_000


class RobustFit(NamedTuple):
    coordinates: Estimates
    scale: float  # zero where over half the rows lie exactly on the fit
    weights: Array


def robust_fit(basis: Array, y: Array) -> RobustFit:
    rank = len(basis)
    whole = _Rows(basis, y, least_scale=1e-12 * float(np.median(np.abs(y)) or np.abs(y).max() or 1))
    start, first_residuals, scale = whole.s_estimate(_best_start(whole), 1e-7)
    coordinates, residuals = start.copy(), first_residuals.copy()
    for _ in range(limits.ROBUST_STEPS):
        if whole.reweigh(coordinates, residuals, scale * EFFICIENT) < 1e-10:
            break
    else:
        raise _unsettled()
    weights = _inside(residuals / scale / EFFICIENT)[0] ** 2
    if scale.item() <= whole.least_scale:
        return RobustFit(Estimates(coordinates[0], np.zeros((rank, rank))), 0.0, weights.round())
    root = scale * root_of(_covariance(basis, (first_residuals / scale)[0], (residuals / scale)[0]))
    return RobustFit(Estimates(coordinates[0], root), scale.item(), weights)


def _unsettled() -> FitError:
    return FitError(
        f"The robust fit did not settle in {limits.ROBUST_STEPS:,} steps, because the rows support many fits about "
        "equally well. Use fewer terms, or merge rare levels."
    )


def _inside(u: Array) -> Array:
    """The bisquare's weight is the square of this, and its loss is one less the cube."""
    return np.maximum(1 - u * u, 0)


class _Rows(NamedTuple):
    basis: Array
    y: Array
    least_scale: float  # anything smaller is rounding

    def scale(self, residuals: Array, guess: Array | None = None, steps: int = 200) -> Array:
        """Return the scale at which the losses add up to half the residual df, by Newton's method on its logarithm."""
        target = (len(self.y) + len(self.basis)) / 2
        scale = np.median(np.abs(residuals), axis=1, keepdims=True) / 0.6745 if guess is None else guess
        for _ in range(steps):
            scale = np.maximum(scale, self.least_scale)
            inside = _inside(residuals / (scale * RESISTANT))
            squares = inside * inside
            cubes = np.vecdot(squares, inside)
            step = np.clip((target - cubes) / (6 * (squares.sum(axis=1) - cubes) + 1e-300), -0.5, 0.5)
            scale, before = np.maximum(scale * np.exp(step)[:, None], self.least_scale), scale
            if np.abs(scale / before - 1).max() < 1e-6:
                break
        return scale

    def reweigh(self, coordinates: Array, residuals: Array, reach: Array) -> float:
        """Take one step of reweighted least squares, in place, and give its size."""
        roots = _inside(residuals / reach)
        weights, weighted = roots * roots, self.basis * roots[:, None]
        gram = weighted @ weighted.mT
        diagonal = np.arange(len(self.basis))
        gram[:, diagonal, diagonal] *= 1 + 1e-13  # so that a level whose rows all have no weight stays as it is
        gram[:, diagonal, diagonal] += 1e-30
        step = np.linalg.solve(gram, ((weights * residuals) @ self.basis.T)[..., None])[..., 0]
        change = step @ self.basis
        coordinates += step
        residuals -= change
        return float(np.abs(change * weights / reach).max())

    def s_estimate(self, starts: Array, tolerance: float, steps: int | None = None) -> tuple[Array, Array, Array]:
        """Move each start towards a least scale: for so many steps, or until it settles."""
        coordinates, residuals = starts.copy(), self.y - starts @ self.basis
        scale = self.scale(residuals, steps=1)
        for _ in range(steps or limits.ROBUST_STEPS):
            if self.reweigh(coordinates, residuals, scale * RESISTANT) < tolerance:
                break
            scale = self.scale(residuals, scale, steps=1)
        else:
            if not steps:
                raise _unsettled()
        return coordinates, residuals, self.scale(residuals, scale)

    def best(self, starts: Array, count: int, steps: int) -> Array:
        batches = np.array_split(starts, min(len(starts), 1 + len(starts) * self.basis.size // CELLS_AT_ONCE))
        found = [self.s_estimate(batch, 1e-5, steps)[::2] for batch in batches]
        coordinates, scales = map(np.concatenate, zip(*found, strict=True))
        return np.asarray(coordinates[np.argsort(scales[:, 0], kind="stable")[:count]])


def _best_start(whole: _Rows) -> Array:
    """Salibian-Barrera and Yohai's search (2006). With many rows it uses a sample, in which rare levels have rows."""
    random, n = np.random.default_rng(1), len(whole.y)
    leverage = np.einsum("ij,ij->j", whole.basis, whole.basis)
    chosen = random.random(n) < np.maximum(limits.ROBUST_SAMPLE / n, 15 * leverage)
    sample = whole._replace(basis=whole.basis[:, chosen], y=whole.y[chosen])
    finalists = sample.best(_exact_fits(sample, random), 4 * FINALISTS, steps=1)
    return whole.best(sample.best(finalists, FINALISTS, steps=50), 1, steps=2)


def _exact_fits(rows: _Rows, random: np.random.Generator) -> Array:
    """Fit through as many rows as there are coefficients. A row that adds nothing new gives way to one that does."""
    (rank, n), count = rows.basis.shape, limits.ROBUST_STARTS
    fits, axes = np.zeros((count, rank)), np.empty((count, rank, rank))
    sizes = np.linalg.norm(rows.basis, axis=0) + 1e-300
    for step in range(rank):
        picks = random.integers(n, size=count)
        probes = _square_to(axes[:, :step], random.normal(size=(count, rank)))
        idle = np.abs(np.vecdot(probes, rows.basis.T[picks])) < 1e-6 * sizes[picks]
        news = np.abs(probes[idle] @ rows.basis) / sizes
        picks[idle] = ((news > 1e-6 * news.max(axis=1, keepdims=True)) * random.random(news.shape)).argmax(axis=1)
        x = rows.basis.T[picks]
        new = _square_to(axes[:, :step], x)
        fits += new * ((rows.y[picks] - np.vecdot(fits, x)) / np.vecdot(new, x))[:, None]
        axes[:, step] = new / np.linalg.norm(new, axis=1, keepdims=True)
    return fits


def _square_to(axes: Array, vectors: Array) -> Array:
    """Return what is left of each vector by its own orthonormal axes."""
    return np.asarray(vectors - ((axes @ vectors[..., None]).mT @ axes)[:, 0])


def _covariance(basis: Array, first: Array, last: Array) -> Array:
    """It is Croux, Dhaene and Hoorelbeke's (2003), from each stage's residuals in scales.

    It allows for an unequal spread, and for the error of the scale.
    """
    inside, first_inside = _inside(last / EFFICIENT), _inside(first / RESISTANT)
    pulls, bends = last * inside**2, inside * (5 * inside - 4)
    losses, growth = 1 - first_inside**3, 6 * first_inside**2 * (1 - first_inside)
    effects = np.linalg.pinv((basis * bends) @ basis.T, hermitian=True) @ basis
    # The only row that counts in its level has no residual however it scatters, so it is taken to scatter by one scale.
    pulls[np.isclose(bends * np.vecdot(basis.T, effects.T), 1)] = 1
    direct, by_scale = effects * pulls, effects @ (bends * last) / growth.sum()
    shared = np.outer(by_scale, direct @ losses)
    return np.asarray(direct @ direct.T - shared - shared.T + (losses**2 - 0.25).sum() * np.outer(by_scale, by_scale))
