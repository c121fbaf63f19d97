"""One yes or no shows little, so most pictures of a fit to outcomes or counts pool rows into bands."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import Differences, MarginalMeans, settings_of, strongest_predictors
from xlreg.models.generalized.binary import BinaryModel
from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.generalized.outcome_model import OutcomeModel
from xlreg.models.model import Model, Quantity
from xlreg.numerics.distributions import critical_t
from xlreg.numerics.likelihood.adequacy import MOST_BANDS, bands
from xlreg.numerics.multiple_comparisons import all_pairs
from xlreg.plots.data import FitPlots, axis_of
from xlreg.plots.dots import dot_plot
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import BLUE, CONFIDENCE, FITTED, GREY, GUIDE, LEVEL_LOOKS, VERMILION, Look
from xlreg.wording import level_text, number, ratio_text, shortened

MOST_RATIOS, MOST_BINS = 7, 40  # that one chart can show legibly
MOST_CORNERS = 200  # of the ROC curve; more would not show
LONGEST_LABEL = 24  # that an axis has room for
WIDEST_RATIO = 1e4  # an interval that runs further is cut off, so that the others can be read
DOT = Look(BLUE, "circle", 6)


class Pooled(NamedTuple):
    """Each has a value for each band of rows. All but x are probabilities or rates."""

    x: Floats
    observed: Floats
    predicted: Floats
    margin: Floats  # within which the model expects the gap between the two


class Gap(NamedTuple):
    """A gap is between two settings of a predictor, on the scale of the fit."""

    name: str
    gap: float
    lower: float
    upper: float
    t: float


class OutcomePlots(FitPlots):
    model: OutcomeModel

    def __init__(self, model: Model, has_pairs: bool) -> None:
        super().__init__(model)
        self.has_pairs = has_pairs
        self.is_yes_or_no = bool(np.all(self.model.counts.single_trial_share == 1))
        self.format = "0%" if model.quantity is Quantity.PROBABILITY else None
        self.band_count = min(MOST_BANDS, max(model.n // 8, 3)) if self.is_yes_or_no else MOST_BANDS

    def main(self) -> Plot:
        return self.fitted_curve or self.ratios or self.calibration()

    def diagnostics(self) -> list[Plot]:
        model, plots = self.model, [self.calibration(), *self.binned_residuals()]
        if isinstance(model, GeneralizedModel):
            plots.append(self.leverage(model))
        if isinstance(model, BinaryModel):
            plots = [_roc_plot(model), _lift_plot(model), *plots]
        return [self.ratios, *plots] if self.fitted_curve and len(model.values) > 1 and self.ratios else plots

    @property
    def reading_note(self) -> str:
        note = "Most of these charts pool rows that are alike into bands, and show each band's average."
        return f"{note} {self.thinning_note}".strip()

    @cached_property
    def y(self) -> Floats:
        counts = self.model.counts.part(self.shown)
        return counts.events / counts.sizes

    @cached_property
    def fitted_curve(self) -> Plot | None:
        """Draw the whole model, if one picture can. Points of 0 and 1 say nothing about a category alone."""
        model = self.model
        if not (self.is_yes_or_no and len(model.values) == 1):
            return self.of_fit()
        if model.levels:
            return None
        name = model.numeric[0]
        pooled, plot = self._pooled(model.values[name], self.band_count), self.curve(name)
        lines = [each for each in plot.series if each.rows is None]
        rows = Series("Rows", self.predictor(name)[1], self.y, Look(GREY, "circle", min(self.size, 4)), rows=self.rows)
        shares = Series("Observed, in bands", pooled.x, pooled.observed, DOT._replace(size=7), in_legend=True)
        return replace(plot, series=[rows, *lines, shares])

    def of_y(self, x: Axis, series: list[Series], extra: str) -> Plot:
        plot, quantity = super().of_y(x, series, extra), self.model.phrases.quantity
        title = f"{quantity}, against {x.title}"
        y = plot.y._replace(title=quantity, cell_format=self.format)
        return Plot(title, x, y, series, f"Scatter plot of {title}, {extra}.")

    @cached_property
    def ratios(self) -> Plot | None:
        """Draw the strongest comparisons, each with its interval. A probit has no ratios, but gaps."""
        model, level = self.model, level_text(self.model.options.level)
        ranked = strongest_predictors(model) if model.has_errors else []
        ranked = [name for name in ranked if not (self.has_pairs and len(model.levels.get(name, ())) > 2)]
        if not (every := [each for name in ranked[:MOST_RATIOS] for each in _comparisons(model, name)]):
            return None
        clearest = np.sort(np.argsort([-abs(each.t) for each in every], kind="stable")[:MOST_RATIOS])
        shown = [every[at] for at in clearest]
        values = np.array([(each.gap, each.lower, each.upper) for each in shown]).T
        if model.ratio_field:
            values, none, figure = np.exp(values), 1.0, model.ratio_field.label
            title, labels = f"{figure}s, with {level} intervals", tuple(map(ratio_text, values[0]))
            values = values.clip(1 / WIDEST_RATIO, WIDEST_RATIO)
        else:
            none, figure = 0.0, f"Gap in {model.y_label}"
            title, labels = f"{figure}, with its {level} interval", tuple(number(value, 2) for value in values[0])
        x = Axis.spanning(f"{figure} ({none:g} is no link)", np.append(values, none))
        # A log axis shows whole powers of ten, which crowd close ratios.
        x = x._replace(is_log=bool(model.ratio_field) and x.high > 8 * x.low)
        names, alt_text = [each.name for each in shown], f"{title}, for {model.y.name}."
        plot = dot_plot(title, x, names, values[0], alt_text, (values[1], values[2]), labels, figure)
        plot.series.insert(0, Series("No link", np.full(2, none), plot.y.ends, GUIDE))
        return plot

    def _pooled(self, values: Floats, count: int) -> Pooled:
        model, counts = self.model, self.model.weighted_counts
        band = bands(values, counts.sizes, count)
        sizes = np.bincount(band, counts.sizes)
        x, observed, gaps, variances = (
            np.bincount(band, each) / sizes
            for each in (values * counts.sizes, counts.events, *counts.moments(model.eta))
        )
        spread = np.sqrt(variances / sizes * np.nan_to_num(model.dispersion, nan=1))
        return Pooled(x, observed, observed - gaps, critical_t(np.inf, model.options.level) * spread)

    def calibration(self) -> Plot:
        pooled = self._pooled(self.model.eta, self.band_count)
        axis = Axis.spanning("", np.append(pooled.observed, pooled.predicted), cell_format=self.format)
        series = [
            Series("Perfect", axis.ends, axis.ends, GUIDE, in_legend=True),
            Series("A band of rows", pooled.predicted, pooled.observed, DOT, in_legend=True),
        ]
        alt_text = "Calibration: what happened against what was predicted, in bands of rows from low to high."
        title = "Calibration: observed against predicted"
        return Plot(title, axis._replace(title="Predicted"), axis._replace(title="Observed"), series, alt_text)

    def binned_residuals(self) -> list[Plot]:
        """Draw Gelman and Hill's plot, against the predictions and against each number."""
        model = self.model
        count = int(np.clip(np.sqrt(model.n), 5, MOST_BINS)) if self.is_yes_or_no else min(model.n, MOST_BINS)
        by_fit = self._pooled(model.eta, count)
        by_fit = by_fit._replace(x=by_fit.predicted)
        plots = [self._binned(Axis.spanning("Predicted", by_fit.x, cell_format=self.format), by_fit, "the predictions")]
        for name in self.predictors:
            if name in model.numeric and len((pooled := self._pooled(model.values[name], count)).x) > 2:
                plots.append(self._binned(axis_of(model.data.predictors[name], pooled.x), pooled, name))
        return plots

    def _binned(self, x: Axis, pooled: Pooled, against: str) -> Plot:
        gaps, level = pooled.observed - pooled.predicted, level_text(self.model.options.level)
        outside = np.abs(gaps) > pooled.margin
        limits = np.concatenate([pooled.margin, [np.nan], -pooled.margin])
        twice = np.concatenate([pooled.x, pooled.x[:1], pooled.x])
        series = [
            Series("Zero", x.ends, np.zeros(2), GUIDE),
            Series(f"{level} should lie within", twice, limits, CONFIDENCE._replace(colour=GREY), in_legend=True),
            Series("A band of rows", pooled.x[~outside], gaps[~outside], DOT._replace(size=5), in_legend=True),
            Series("Outside", pooled.x[outside], gaps[outside], Look(VERMILION, "diamond", 7), in_legend=True),
        ]
        y = Axis.spanning("Observed less predicted", np.append(gaps, limits), cell_format=self.format)
        title = f"Binned residuals against {against}"
        return Plot(title, x, y, [each for each in series if len(each.x)], f"{title}. They should show no pattern.")

    def leverage(self, model: GeneralizedModel) -> Plot:
        fit = model.fit
        leverage, residuals = fit.leverage[self.shown], fit.deviance_residuals[self.shown]
        x, y = Axis.spanning("Leverage", np.append(leverage, 0)), Axis.spanning("Deviance residual", residuals)
        series = self.points(leverage, residuals, [Series("Zero", x.ends, np.zeros(2), GUIDE)])
        return Plot("Residuals against leverage", x, y, series, "Scatter plot of deviance residuals against leverage.")


class LevelPlots(FitPlots):
    def main(self) -> Plot:
        """The model's `response` is the position of each row's level among its `outcome_levels`."""
        model, axis = self.model, Axis("Predicted", 0, 1, cell_format="0%")
        series, count = [Series("Perfect", axis.ends, axis.ends, GUIDE)], min(MOST_BANDS, max(model.n // 20, 2))
        for code, (chances, look) in enumerate(zip(model.probabilities(model.points).T, cycle(LEVEL_LOOKS))):
            band = bands(chances, np.ones(model.n), count)
            predicted, seen = (
                np.bincount(band, each) / np.bincount(band) for each in (chances, model.response == code)
            )
            series.append(Series(model.outcome_levels[code], predicted, seen, look._replace(size=6), in_legend=True))
        alt_text = "The share of each level against its predicted probability, in bands of rows from low to high."
        return Plot("Calibration: observed against predicted", axis, axis._replace(title="Observed"), series, alt_text)


def _comparisons(model: OutcomeModel, name: str) -> Iterator[Gap]:
    """Set each of a predictor's settings against the first. A level's limits are those of its coefficient."""
    settings = settings_of(model, name)
    (base, *others), later = settings, np.arange(1, len(settings))
    marginal = MarginalMeans(model, {name: np.array(list(settings.values()))})
    found = Differences(model, marginal.differences(later, 0 * later), all_pairs(2))
    for other, gap, lower, upper, t in zip(others, found.values, *found.limits, found.t, strict=True):
        pair = f"{other} vs {base}"
        if name in model.levels and len(name + pair) + 2 > LONGEST_LABEL:
            pair = other
        if np.isfinite(gap):  # a long name gives way before the values do
            yield Gap(f"{shortened(name, max(8, LONGEST_LABEL - len(pair) - 2))}: {pair}", gap, lower, upper, t)


def _roc_plot(model: BinaryModel) -> Plot:
    events, others = (each / each[-1] for each in model.ranking)
    shown = np.unique(np.searchsorted(events + others, np.linspace(0, 2, MOST_CORNERS)).clip(max=len(events) - 1))
    ends = np.array([0.0, 1.0])
    series = [
        Series("Guessing", ends, ends, GUIDE, in_legend=True),
        Series("This model", others[shown], events[shown], FITTED, in_legend=True),
    ]
    x, y = (Axis(title, 0, 1, cell_format="0%") for title in ("Other cases wrongly flagged", "Events caught"))
    alt_text = "ROC curve: the share of events caught against the share of other cases flagged, at every cutoff."
    return Plot(f"ROC curve (AUC {model.ranking.auc:.3f})", x, y, series, alt_text)


def _lift_plot(model: BinaryModel) -> Plot:
    shares = np.arange(1, 21) / 20
    lift = model.ranking.caught(shares) / shares
    series = [
        Series("Guessing", np.array([0.0, 1.0]), np.ones(2), GUIDE, in_legend=True),
        Series("This model", shares, lift, FITTED, in_legend=True),
        Series("Tenths", shares[1::2], lift[1::2], Look(BLUE, "circle", 5)),
    ]
    x = Axis("Share of cases taken, likeliest first", 0, 1, cell_format="0%")
    y = Axis("Times the overall event rate", 0, float(lift.max()))
    title = f"Lift: the top fifth holds {model.ranking.caught(np.array([0.2]))[0]:.0%} of the events"
    return Plot(title, x, y, series, "Lift: how much commoner events are among the cases ranked highest than overall.")
