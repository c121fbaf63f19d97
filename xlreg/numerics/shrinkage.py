"""The lasso and ridge regression choose their penalty on rows that the fit has not seen.

A fit minimises half the mean deviance, plus the penalty times the sum of |b| or half the sum of b squared, where b is
the coefficient of a column whose standard deviation is 1. Each is solved exactly, from the fit at the last penalty.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlreg.errors import FitError
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.precise import Array

FOLDS = 10  # row i is in fold i % FOLDS, as in REG.VALIDATE
STEPS = 10  # penalties to each factor of ten. The search ends when so many in a row have gained nothing.
DECADES = 10
NO_GAIN = 1e-4  # of the deviance
LEAST_RIDGE = 1e-12  # on the lasso's scaled columns, so that copies of one column can be solved for
MOST_STEPS = 200  # of Newton's method


class Folds(NamedTuple):
    """Each prediction is the sum of the terms, for a row that its fit had not seen."""

    penalty: float
    held_out: Array  # at the penalty that the other folds would choose, so that the choice does not flatter it
    barely_shrunk: Array  # at the least penalty that was tried


class Shrinkage:
    """y is numbers, or else counts. The first column is the intercept's."""

    def __init__(self, columns: Array, y: Array | Counts, weights: Array, is_lasso: bool) -> None:
        """`columns` has a row for each column, and is overwritten. Counts have their weights in them already."""
        self.y, self.weights, self.is_lasso = y, weights, is_lasso
        self.centres = np.append(0, columns[1:] @ weights / weights.sum())
        ends = columns.min(axis=1), columns.max(axis=1)
        self.sizes = np.append(1, np.where(ends[0] < ends[1], ends[1] - ends[0], np.inf)[1:])
        columns -= self.centres[:, None]
        columns /= self.sizes[:, None]
        self.level = 0.0 if isinstance(y, Counts) else float(y @ weights / weights.sum())
        count = min(FOLDS, len(weights))
        self.folds = [slice(fold, None, count) for fold in range(count)]
        self.blocks = [np.ascontiguousarray(columns[:, fold]) for fold in self.folds]
        self.columns, roots = columns, np.sqrt(weights)
        target = 0 * roots if isinstance(y, Counts) else (y - self.level) * roots
        weighted = ((block * roots[fold], target[fold]) for block, fold in zip(self.blocks, self.folds, strict=True))
        self.sums = [(block @ block.T, block @ own) for block, own in weighted]  # of each fold: X'WX and X'Wy
        self.totals = tuple(np.sum(each, axis=0) for each in zip(*self.sums, strict=True))

    def deviances(self, eta: Array) -> Array:
        return self.y.deviances(eta) if isinstance(self.y, Counts) else self.weights * (self.y - eta) ** 2

    @property
    def null_deviance(self) -> np.float64:
        eta = self.y.link.eta(self.y.overall) if isinstance(self.y, Counts) else self.level
        return np.float64(self.deviances(np.full(len(self.weights), eta)).sum())

    def coefficients(self, penalty: float) -> Array:
        """The coefficients are in the data's units."""
        fit = _Fit(self, None)
        for larger in self._penalties():
            if larger > penalty and self.is_lasso:
                fit.move_to(larger, 1e-2)
        values: Array = fit.move_to(penalty, 1e-14) / self.sizes
        values[0] += self.level - values @ self.centres
        return values

    def _penalties(self) -> Iterator[float]:
        """The penalties fall from one that leaves nothing of any slope."""
        fit = _Fit(self, None)
        slopes, curvatures = fit.slopes()
        steepest = np.max(np.abs(slopes[fit.varies]) / fit.scales[fit.varies], initial=0)
        top = float(steepest if self.is_lasso else 1e3 * curvatures.sum())
        return (top * 10 ** (-step / STEPS) for step in range(STEPS * DECADES if top else 1))

    def in_folds(self, only: float | None = None) -> Folds:
        """Search for the best penalty, unless only one is to be tried."""
        fits = [_Fit(self, fold) for fold in range(len(self.folds))]
        penalties, path, losses = [], [], []
        for penalty in self._penalties() if only is None else [only]:
            penalties.append(penalty)
            path.append([fit.move_to(penalty, 1e-4) for fit in fits])
            deviances = np.nan_to_num(self.deviances(self._held_out(path[-1])), nan=np.inf)
            losses.append([deviances[fold].sum() for fold in self.folds])
            loss = np.sum(losses, axis=1)
            if len(loss) > STEPS and loss[-STEPS:].min() >= loss[:-STEPS].min() * (1 - NO_GAIN):
                break
        chosen = [path[np.delete(losses, fold, axis=1).sum(axis=1).argmin()][fold] for fold in range(len(fits))]
        return Folds(penalties[loss.argmin()], self._held_out(chosen), self._held_out(path[-1]))

    def _held_out(self, coefficients: list[Array]) -> Array:
        eta = np.empty(len(self.weights))
        for own, block, fold in zip(coefficients, self.blocks, self.folds, strict=True):
            eta[fold] = own @ block + self.level
        return eta


class _Fit:
    """It fits all the rows but one fold's. Only they give the scale of each column."""

    def __init__(self, whole: Shrinkage, fold: int | None) -> None:
        self.whole, inside = whole, np.ones(len(whole.weights))
        products, with_y = whole.totals
        if fold is not None:
            products, with_y = products - whole.sums[fold][0], with_y - whole.sums[fold][1]
            inside[whole.folds[fold]] = 0
        self.shares = inside / products[0, 0]
        self.products, self.with_y = products / products[0, 0], with_y / products[0, 0]
        variances = self.products.diagonal() - self.products[0] ** 2
        # A level that only the fold has does not vary here, and must stay out.
        self.varies = variances > 1e-10 * whole.totals[0].diagonal() / products[0, 0]
        self.scales = np.sqrt(np.where(self.varies, variances, 0))
        self.values: Array = np.zeros(len(with_y))
        self.solved: object = None
        if isinstance(counts := whole.y, Counts):
            overall = (counts.events @ inside) / (counts.sizes @ inside)
            self.values[0] = np.clip(counts.link.eta(overall), -700, 700)
            self.eta = np.full(len(inside), self.values[0])

    def slopes(self) -> tuple[Array, Array]:
        """Tell how fast the loss falls with each coefficient, and each row's part in its curvature."""
        if not isinstance(counts := self.whole.y, Counts):
            return self.with_y - self.products @ self.values, self.shares * self.whole.weights
        scores, information = counts.scores(self.eta)
        return self.whole.columns @ (scores * self.shares), information * self.shares

    def move_to(self, penalty: float, tolerance: float) -> Array:
        """For counts, Newton's method ends with a step that gains less than `tolerance` of the loss."""
        if not isinstance(self.whole.y, Counts):
            self.values = self._least(self.products, self.with_y, slice(None), penalty)
            return self.values
        loss = self._loss(self.values, self.eta, penalty)
        for _ in range(MOST_STEPS):
            slopes, curvatures = self.slopes()
            may_move = (self.values != 0) | (np.abs(slopes) >= penalty * self.scales) | (not self.whole.is_lasso)
            rows = self.whole.columns[free := np.flatnonzero(may_move)] * np.sqrt(curvatures)
            products, step = rows @ rows.T, -self.values
            step[free] += self._least(products, slopes[free] + products @ self.values[free], free, penalty)
            change = step @ self.whole.columns
            for size in 0.5 ** np.arange(40):
                values, eta = self.values + size * step, self.eta + size * change
                if (lower := self._loss(values, eta, penalty)) <= loss * (1 + 1e-14):
                    break
            self.values, self.eta = np.asarray(values), eta
            if loss - lower <= tolerance * loss:
                return self.values
            loss = lower
        raise FitError(f"The fit did not converge: with a penalty of {penalty:.3g}, its coefficients kept growing.")

    def _loss(self, values: Array, eta: Array, penalty: float) -> float:
        scaled = values * self.scales
        cost = np.abs(scaled).sum() if self.whole.is_lasso else scaled @ scaled / 2
        return float(np.where(self.shares > 0, self.whole.deviances(eta), 0) @ self.shares / 2 + penalty * cost)

    def _least(self, products: Array, targets: Array, free: "np.ndarray | slice", penalty: float) -> Array:
        """Minimise b'(products)b/2 - targets'b with the penalty, over the free coefficients.

        Given the signs, a lasso is one linear system. A coefficient leaves where it would cross zero, and enters where
        the loss falls faster than its penalty grows. Every step is downhill, so no set of signs comes twice.
        """
        values: Array = self.values[free].copy()
        scales, varies = self.scales[free], self.varies[free]
        if self.whole.is_lasso:
            lasso, ridge, signs = penalty, LEAST_RIDGE, np.sign(values)
        else:
            lasso, ridge, signs = 0.0, max(penalty, LEAST_RIDGE), varies.astype(float)
        signs[0], costs = 1, lasso * scales
        for _ in range(MOST_STEPS * len(values)):
            # The solution is a straight line in the lasso's penalty, so the last one serves until a sign changes.
            if (problem := (ridge, signs.tobytes(), targets.tobytes())) != self.solved:
                active = np.flatnonzero(signs)
                system = products.take(active, 0).take(active, 1)
                system.flat[:: len(active) + 1] += ridge * scales[active] ** 2 + 1e-300
                self.solved, self.line = problem, np.zeros((len(values), 2))
                self.line[active] = np.linalg.solve(system, np.column_stack([targets, scales * signs])[active])
            aim = self.line @ [1, -lasso]
            if len(crossing := np.flatnonzero(aim * signs * costs < 0)):
                reach = values[crossing] / (values - aim)[crossing]
                values += reach.min() * (aim - values)
                leaving = crossing[reach == reach.min()]
                values[leaving] = signs[leaving] = 0
                continue
            values, slopes = aim, targets - products @ aim
            entering = varies & (signs == 0) & (np.abs(slopes) > costs * (1 + 1e-7))
            if not entering.any():
                return values
            signs[entering] = np.sign(slopes[entering])
        raise FitError(f"The fit did not converge: a penalty of {penalty:.3g} is too small for columns so alike.")
