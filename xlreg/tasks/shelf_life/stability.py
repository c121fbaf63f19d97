"""ICH Q1E pools the batches as far as its tests allow. The shelf life ends when a limit of the mean is met."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.errors import FitError, XlregError, quoted
from xlreg.language.terms import Factor
from xlreg.models.linear import LinearModel
from xlreg.numerics.distributions import critical_t
from xlreg.numerics.precise import Array
from xlreg.numerics.roots import find_roots
from xlreg.reading.dataset import Dataset, Variable
from xlreg.results.field import Field, Units, named
from xlreg.results.table import Table

POOLING_P = 0.25  # at which ICH Q1E tests whether batches differ
FURTHEST = 1e9  # times the length of the study: a limit that is not met by then is never met
ONE_LINE, ONE_SLOPE, SEPARATE = "one line", "one slope", "separate lines"

BATCH = Field("batch", "Batch")
SHELF_LIFE = Field("shelf_life", "Shelf life", "When the one-sided limit of the mean meets the limit.", Units.X)
ALL_BATCHES = Field("all_batches", "All batches")


def batch_of(data: Dataset) -> Variable | None:
    """The batch is a category among the predictors, or else the group. A group beside it is a product or a site."""
    categories = [each for each in data.predictors.values() if each.levels]
    others = [each for each in categories if not (data.group and each.name == data.group.name)]
    return others[0] if others else data.group


class Stability:
    """`model` has the time as a predictor, and any batch as another or as its group."""

    def __init__(self, model: LinearModel, limit: float) -> None:
        reason = "it fits a straight line in time for each batch"
        model.refuse("SHELFLIFE", reason, "intercept", "through", "coded", "absorb")
        data, self.batch, self.limit = model.data, batch_of(model.data), limit
        times = {name: each for name, each in data.predictors.items() if not (self.batch and name == self.batch.name)}
        terms = tuple((Factor(name),) for name in times)
        self.line = LinearModel(replace(data, predictors=times, terms=terms), model.options)
        self.time = self.line.only_predictor("SHELFLIFE")
        if any(factor != Factor(factor.column) for term in data.terms for factor in term):
            raise XlregError(f"For SHELFLIFE, terms may only name the time: {reason}.")
        if times[self.time].is_date or self.line.ranges[self.time][0] < 0:
            raise XlregError(f"{quoted(self.time)} must be the time since the start, from 0 up, such as months.")
        self.scaled_limit = float(model.forward(np.array([limit]))[0])
        if not np.isfinite(self.scaled_limit):
            raise XlregError(f"Cannot compute {model.y_label} at the limit, which is {limit:.15g}.")
        self.labels = self.batch.levels if self.batch else ("",)
        self.slopes_p = self.intercepts_p = np.nan
        self.pooling, self.model = self._pooled()
        if self.model.residual_df < 1:
            raise FitError("A shelf life needs more rows than its lines have coefficients, to measure the scatter.")
        if np.isnan(self.model.standard_errors).any():  # a batch with no bound would seem to keep for ever
            raise FitError(f"A batch has too few rows for {model.options.errors} errors. Use classical ones.")

    def _pooled(self) -> tuple[str, LinearModel]:
        line, batch = self.line, self.batch
        if not batch or len(batch.levels) < 2:
            return ONE_LINE, line
        for code, label in enumerate(batch.levels):
            if not np.ptp(line.values[self.time][batch.values == code]):
                raise FitError(f"The batch {quoted(label)} has only one time, so it has no slope. Leave it out.")
        time, own = Factor(self.time), Factor(batch.name)
        data = replace(line.data, predictors={**line.data.predictors, batch.name: batch})
        one_slope = LinearModel(replace(data, terms=((time,), (own,))), line.options)
        separate = LinearModel(replace(data, terms=((time,), (own,), (time, own))), line.options)
        self.slopes_p = _p(separate, one_slope)
        if not self.slopes_p >= POOLING_P:
            return SEPARATE, separate
        self.intercepts_p = _p(one_slope, line)
        return (ONE_LINE, line) if self.intercepts_p >= POOLING_P else (ONE_SLOPE, one_slope)

    @cached_property
    def is_upper(self) -> bool:
        """The limit is a most, as for an impurity, if the batches start below it."""
        times = self.line.values[self.time]
        start = self.line.observed[times == times.min()].mean()
        return bool(start < self.scaled_limit or (start == self.scaled_limit and self.line.coefficients.values[1] > 0))

    def mean_and_bound(self, times: Array, codes: Array) -> tuple[Array, Array]:
        """Give each batch's mean and its one-sided limit towards `limit`, on the scale of the fit."""
        prediction = self.model.predict({self.time: times} | ({self.batch.name: codes} if self.batch else {}))
        margin = critical_t(self.model.df, 2 * self.model.options.level - 1) * prediction.standard_error
        return prediction.fitted, prediction.fitted + (margin if self.is_upper else -margin)

    @cached_property
    def lives(self) -> Array:
        """A batch that never meets the limit gets NaN."""
        codes = np.arange(float(len(self.labels)))

        def excess(times: Array, which: np.ndarray) -> Array:
            return (self.mean_and_bound(times, codes[which])[1] - self.scaled_limit) * (1 if self.is_upper else -1)

        starts = np.zeros(len(codes))  # the bound is convex in time, so from inside it meets the limit at most once
        found = find_roots(excess, starts, starts + FURTHEST * self.line.ranges[self.time][1], 0)
        return np.where(excess(starts, np.arange(len(codes))) >= 0, 0, found)

    @property
    def shortest(self) -> float:
        return float(np.fmin.reduce(self.lives))

    def table(self) -> Table:
        codes, last = np.arange(float(len(self.labels))), self.line.ranges[self.time][1]
        starts, ends = (self.mean_and_bound(np.full(len(codes), time), codes)[0] for time in (0.0, last))
        rows: list[tuple[object, ...]] = [*zip(self.labels, starts, (ends - starts) / last, self.lives, strict=True)]
        rows = [*rows, (ALL_BATCHES, "", "", self.shortest)] if self.batch else [(ALL_BATCHES, *rows[0][1:])]
        fields = [BATCH, named("Intercept"), named("Slope"), SHELF_LIFE]
        return Table.of_rows(fields, rows).with_notes(self.model.scale_note)


def _p(larger: LinearModel, smaller: LinearModel) -> float:
    """Lines that fit exactly leave no scatter to test by, and differ only if the smaller model misses."""
    if larger.fit.exact:
        return float(smaller.fit.exact) if larger.residual_df else np.nan
    test = larger.test_against(smaller)
    return test.p if test else np.nan
