"""A test on held-out rows, which lists and plots each of them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlreg.checks import card_of
from xlreg.design.time.targets import is_about_time
from xlreg.errors import XlregError
from xlreg.language.terms import terms_source
from xlreg.language.tokens import bracketed
from xlreg.models.model import Model
from xlreg.models.wording import change_text, y_text
from xlreg.numerics.precise import Array
from xlreg.plots.data import ALL_SHOWN, Plots, axis_of
from xlreg.results import glossary
from xlreg.results.card import closing_sentence
from xlreg.results.field import Field, Units
from xlreg.results.formats import in_cell_format
from xlreg.results.glossary import forecasts
from xlreg.results.glossary import sections as titles
from xlreg.results.plot import Plot, Series
from xlreg.results.plot_colours import BLUE, FITTED, VERMILION, Look
from xlreg.results.report import MOST_SHORT_ROWS, Block, Charts, Report, RowTable, Section, Summary
from xlreg.results.table import Column, Table
from xlreg.spelling import option_text
from xlreg.tasks.forecast.ahead import period_cells
from xlreg.tasks.forecast.plot import time_plot, with_real_dates
from xlreg.tasks.forecast.proposal import propose_terms
from xlreg.tasks.forecast.validation import Validation
from xlreg.tasks.study import Study
from xlreg.tasks.task import Job
from xlreg.wording import counted, joined, number

ONE_SIDED = 0.9  # the bias as a share of the average miss, at which nearly every miss is on one side


def refuse_groups(study: Study, question: str) -> None:
    """The answer would come from one fit to all the groups together, which is not the fit that was asked for."""
    model = study.model
    if group := model.data.group:
        crossed = f"{bracketed(group.name)}*({terms_source(model.data.terms)})"
        cure = "take one group at a time" if model.options.curve else f"give {option_text('terms', crossed)}"
        raise XlregError(
            f"{option_text(question)} needs one model, and {option_text('group')} makes several. "
            f"For each {group.name} to have a fit of its own, leave out {option_text('group')} and {cure}."
        )


def _validation(study: Study) -> Validation:
    return Validation(study.whole or study.model, study.questions.validate)


def _settle(study: Study) -> Study:
    """The report is about the fit that was tested. Only a forecast needs every row."""
    return study if study.questions.ahead else replace(study, model=_validation(study).fitted, whole=study.model)


def _answer(study: Study) -> Mapping[Field, Table]:
    refuse_groups(study, "validate")
    return {forecasts.VALIDATION: _validation(study).table()}


def _revise(report: Report, study: Study) -> Report:
    test = _validation(study)
    plot, figures = _plot(test), study.answers[forecasts.VALIDATION]
    meanings = [field.meaning if field else "" for field in figures.row_fields]
    blocks: list[Block] = [figures.with_column(glossary.MEANING, meanings), _row_table(test)]
    if study.questions.ahead:  # the forecast has the first screen
        blocks.insert(1, Charts((plot,)))
    report = report.with_section(Section(forecasts.VALIDATION, tuple(blocks)), titles.COEFFICIENTS)
    return report.with_summary(_summary(test, plot))


def _summary(test: Validation, plot: Plot) -> Summary:
    """A clear gap between the totals leads. Without one, the size of the misses does."""
    model, figures, total = test.model, test.figures, test.total
    observed, rows = figures[forecasts.OBSERVED_TOTAL], counted(int(test.known.sum()), "test row")
    gap, closing = total.value - observed, closing_sentence(card_of(test.fitted))
    totals = f"Their total was {y_text(model, observed)}, against a predicted {y_text(model, total.value)}."
    if not abs(gap) > total.margin:
        chance = f" Chance allows a gap of {change_text(model.y, total.margin)}." * bool(np.isfinite(total.margin))
        headline = f"How well the model predicts {model.y.name} in {rows}"
        sentences = miss_sentence(test), totals + chance, closing
        return Summary(plot, headline, dict(list(_scores(figures).items())[:3]), sentences)

    share = f" ({abs(gap) / total.value:.1%})" if total.value > 0 else ""
    side, change = ("below", "saving") if gap > 0 else ("above", "rise")
    size = change_text(model.y, abs(gap))
    headline = f"In the {rows}, {model.y.name} was {size}{share} {side} the prediction"
    level, ends = model.options.level, sorted(abs(limit - observed) for limit in total.limits)
    fields = forecasts.SHORTFALL.labelled(f"{side.title()} by"), glossary.LOWER.at(level), glossary.UPPER.at(level)
    shown = {in_y_units(field, model, value): value for field, value in zip(fields, (abs(gap), *ends), strict=True)}
    verdict = (
        f"Chance does not explain that. If something changed before these rows, the gap is the {change}; "
        "if not, it is the model's bias."
    )
    fitted = f"In the rows that it was fitted to, the model {_missed(model, test.fitted_figures)}."
    return Summary(plot, headline, shown, (f"{totals} {verdict}", miss_sentence(test), fitted, closing))


def _scores(figures: Mapping[Field, float]) -> dict[Field, float]:
    others = glossary.OBSERVATIONS, forecasts.OBSERVED_TOTAL, forecasts.PREDICTED_TOTAL
    return {field: value for field, value in figures.items() if field not in others and np.isfinite(value)}


def _missed(model: Model, figures: Mapping[Field, float]) -> str:
    if forecasts.MAE not in figures:
        return "scored " + joined(f"{field.label} {number(value)}" for field, value in _scores(figures).items())
    share = f" ({figures[forecasts.MAPE]:.1f}%)" * bool(np.isfinite(figures[forecasts.MAPE]))
    return f"missed by {change_text(model.y, figures[forecasts.MAE])}{share} on average"


def miss_sentence(test: Validation) -> str:
    figures, (naive, errors), count = test.figures, test.naive, int(test.known.sum())
    sentence = f"Tried on {counted(count, 'row')} that it had not seen, the model {_missed(test.model, figures)}"
    miss, bias = figures.get(forecasts.MAE, 0), figures.get(forecasts.BIAS, 0)
    if abs(bias) > ONE_SIDED * miss and count > 3:
        sentence += f", and ran too {'high' if bias > 0 else 'low'}"
    if not naive:
        return f"{sentence}."
    rival = errors[forecasts.NAIVE[forecasts.MAE]]
    verdict = "did worse" if rival > miss else "did as well or better"
    return f"{sentence}. Just repeating {naive} {verdict}, missing by {change_text(test.model.y, rival)}."


def in_y_units(field: Field, model: Model, value: float) -> Field:
    """For a figure on the first screen, where a fraction of a large number is only clutter."""
    shown = in_cell_format("#,##0", model.y.number_format) if 100 <= abs(value) < 1e9 else None
    return replace(field, units=Units.Y, format=shown)


def _plot(test: Validation) -> Plot:
    assert test.forecast
    line, model = test.terms.timeline, test.fitted
    if not is_about_time(test.terms) and list(model.points) == model.numeric[:1]:
        return _curve_plot(test, test.forecast.points[model.numeric[0]])
    if not test.forecast.is_yes_or_no and (
        is_about_time(test.terms) or (line.clock and not (line.repeat or line.unit))
    ):
        return time_plot(line, test.forecast, "Prediction", test.observed)
    shown, y = np.flatnonzero(test.known)[:: int(test.known.sum()) // ALL_SHOWN + 1], test.model.y
    predicted, observed = test.predicted[shown], test.observed[shown]
    axis = axis_of(y, np.append(predicted, observed), f"Predicted {y.name}")
    series = [
        Series("Test rows", predicted, observed, Look(BLUE, "circle", 5), rows=test.model.data.rows[test.rows[shown]]),
        Series("Observed = predicted", axis.ends, axis.ends, FITTED, in_legend=True),
    ]
    alt_text = f"Scatter plot of observed against predicted {y.name} in the test rows. Nearer the diagonal is better."
    return Plot("The test rows", axis, axis._replace(title=f"Observed {y.name}"), series, alt_text)


def _curve_plot(test: Validation, x: Array) -> Plot:
    """With one predictor, such as the weather, the test rows can stand beside the fit itself."""
    plots, shown = Plots(test.fitted, np.empty(0, np.intp)), slice(None, None, len(x) // ALL_SHOWN + 1)
    plot, x, y = plots.curve(test.fitted.numeric[0]), x[shown], test.observed[shown]
    fitted = [
        replace(each, name="Fitted rows", in_legend=True) if each.rows is not None else each for each in plot.series
    ]
    look, rows = Look(VERMILION, "diamond", plots.size + 1), test.model.data.rows[test.rows[shown]]
    x_axis, y_axis = (
        axis._replace(low=min(axis.low, values.min()), high=max(axis.high, values.max()))
        for axis, values in ((plot.x, x), (plot.y, y))
    )
    return replace(
        plot, x=x_axis, y=y_axis, series=[*fitted, Series("Test rows", x, y, look, in_legend=True, rows=rows)]
    )


def _row_table(test: Validation) -> Block:
    assert test.forecast
    line, times = test.terms.timeline, test.forecast.targets.times
    is_dated = bool(line.clock) and len(times) <= MOST_SHORT_ROWS
    lower, upper = test.forecast.limits()
    columns: dict[Field, Column] = {
        glossary.ROW: test.model.data.rows[test.rows],
        **({forecasts.PERIOD: period_cells(line, times)} if is_dated else {}),
        forecasts.OBSERVED: test.observed,
        forecasts.PREDICTED: test.predicted,
        forecasts.MISS: test.predicted - test.observed,
        **({} if test.forecast.is_yes_or_no else {glossary.PI_LOWER: lower, glossary.PI_UPPER: upper}),
        glossary.NOTE: test.forecast.notes().tolist(),
    }
    table = Table.of_columns(columns)
    return (
        with_real_dates(table, line, times) if is_dated else table if len(table) <= MOST_SHORT_ROWS else RowTable(table)
    )


JOB = Job(propose=propose_terms, settle=_settle, answer=_answer, revise=_revise)
