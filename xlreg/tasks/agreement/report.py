"""The report on two methods leads with one against the other, and with their differences."""

from dataclasses import replace

import numpy as np

from xlreg.checks.data import check_missing
from xlreg.checks.rows import check_outliers
from xlreg.checks.spread_and_normality import check_spread
from xlreg.checks.verdicts import by_size
from xlreg.errors import XlregError
from xlreg.models.linear import LinearModel
from xlreg.models.wording import change_text
from xlreg.numerics.least_squares.assumptions import is_testable
from xlreg.plots.data import Plots, axis_of
from xlreg.reports.formula import formula
from xlreg.results import glossary
from xlreg.results.card import CAUTION, NOT_TESTED, OK, Card, Finding, closing_sentence
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis, laboratory
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import CONFIDENCE, FITTED, GUIDE, PREDICTION
from xlreg.results.report import Charts, Report, Section, Summary
from xlreg.results.table import Table
from xlreg.tables.statistics import with_meanings
from xlreg.tasks.agreement.statistics import agreement_table, paired_values
from xlreg.tasks.job import Job, Study
from xlreg.wording import level_text, number

FIGURES = laboratory.MEAN_DIFFERENCE, laboratory.LOWER_AGREEMENT, laboratory.UPPER_AGREEMENT


def _model(study: Study) -> LinearModel:
    if not isinstance(study.model, LinearModel):
        raise XlregError(f"agreement has no meaning for {study.model.kind}.")
    return study.model


def _report(study: Study) -> Report:
    model, table = _model(study), study.answers[laboratory.AGREEMENT]
    (first,), second, plots = model.values, model.y.name, Plots(model, np.empty(0, np.intp))
    plots.logged = []  # the lines are straight only on plain axes
    mean, least, most = _interval(table, laboratory.MEAN_DIFFERENCE)
    lower, upper = (change_text(model.y, _interval(table, field)[0]) for field in FIGURES[1:])
    card, level = _card(model, table), level_text(model.options.level)
    headline = f"{second} shows no clear bias against {first}"
    if least > 0 or most < 0:
        gap = f"{change_text(model.y, abs(mean))} {'higher' if mean > 0 else 'lower'}"
        headline = f"{second} reads {gap} than {first}, on average"
    sentences = (
        f"The bias, which is the mean of {second} less {first}, has a {level} interval of "
        f"{change_text(model.y, least)} to {change_text(model.y, most)}.",
        f"For {level} of samples, the difference lies between {lower} and {upper}: the limits of agreement.",
        "The difference changes with the size, so one average and one pair of limits can mislead."
        if card[laboratory.PROPORTIONAL_BIAS].severity
        else "One method can stand in for the other if differences of that size do not matter to you.",
        closing_sentence(card),
    )
    figures = {field: table.cell(field) for field in FIGURES}
    summary = Summary(_lines(plots, table), headline, figures, sentences, (Charts((_differences(plots, table),)),))
    section = Section(laboratory.AGREEMENT, (with_meanings(table),))
    return Report(f"Agreement of {second} with {first}", summary, card, (section,))


def _interval(table: Table, row: Field) -> tuple[float, ...]:
    cells = (table.cell(row, column) for column in (glossary.VALUE, glossary.LOWER, glossary.UPPER))
    return tuple(cell if isinstance(cell, float) else np.nan for cell in cells)


def _differences(plots: Plots, table: Table) -> Plot:
    """This is Bland and Altman's plot."""
    model, (name,) = plots.model, plots.model.values
    x = plots.predictor(name)[1]
    means, differences = (x + plots.y) / 2, plots.y - x
    mean, lower, upper = (_interval(table, field)[0] for field in laboratory.AGREEMENT_ROWS[-3:])
    across = axis_of(model.y, means, "Mean of the two")
    limits = np.array([lower, lower, np.nan, upper, upper])
    lines = [
        Series("Mean difference", across.ends, np.full(2, mean), FITTED, in_legend=True),
        Series("Limits of agreement", np.resize([*across.ends, np.nan], 5), limits, PREDICTION, in_legend=True),
    ]
    up = Axis.spanning(f"{model.y.name} less {name}", np.append(differences, limits))
    alt_text = "The difference between the two methods against their mean, with the limits of agreement."
    return Plot("Difference against mean", across, up, plots.points(means, differences, lines), alt_text)


def _lines(plots: Plots, table: Table) -> Plot:
    (name,) = plots.model.values
    axis, x = plots.predictor(name)
    ends = np.array([x.min(), x.max()])
    lines = [Series("Equality", ends, ends, GUIDE, in_legend=True)]
    for label, slope, intercept, look in (
        ("Deming", laboratory.DEMING_SLOPE, laboratory.DEMING_INTERCEPT, FITTED),
        ("Passing-Bablok", laboratory.BABLOK_SLOPE, laboratory.BABLOK_INTERCEPT, CONFIDENCE._replace(dash="sysDash")),
    ):
        y = _interval(table, intercept)[0] + _interval(table, slope)[0] * ends
        lines.append(Series(label, ends, y, look, in_legend=True))
    both = axis.including(plots.y)
    title = f"{plots.model.y.name} against {name}"
    alt_text = f"Scatter plot of {title}, with the line of equality and both fitted lines."
    return Plot(title, both, both._replace(title=plots.model.y.name), plots.points(x, plots.y, lines), alt_text)


def _card(model: LinearModel, table: Table) -> Card:
    """The limits hold if the differences are alike at every size, so those are checked against the means."""
    x, y = paired_values(model)
    ((name, first),) = model.data.predictors.items()
    data = replace(model.data, y=replace(model.y, values=y - x), predictors={name: replace(first, values=(x + y) / 2)})
    differences = LinearModel(data, model.options)
    proportional = _bias(table, laboratory.DEMING_SLOPE, 1, "Correct one method by the line, or recalibrate it.")
    constant = _bias(table, laboratory.MEAN_DIFFERENCE, 0, "Allow for it, or adjust one method.")
    if constant.severity and proportional.severity:  # a slope other than 1 may be all that moves the mean difference
        constant = _bias(table, laboratory.DEMING_INTERCEPT, 0, constant.advice)
    card = {
        diagnosis.DATA: check_missing(model),
        laboratory.CONSTANT_BIAS: constant,
        laboratory.PROPORTIONAL_BIAS: proportional,
    }
    if not (np.ptp(x + y) and is_testable(differences.fit)):
        return card
    found = {diagnosis.EQUAL_SPREAD: check_spread(differences), diagnosis.OUTLIERS: check_outliers(differences)}
    checks = {line: by_size(each) for line, each in found.items() if each}
    if checks[diagnosis.EQUAL_SPREAD].severity:
        advice = "One pair of limits does not suit every size. Compare the logarithms of the two columns."
        checks[diagnosis.EQUAL_SPREAD] = checks[diagnosis.EQUAL_SPREAD]._replace(advice=advice)
    return card | checks


def _bias(table: Table, row: Field, agreed: int, advice: str) -> Finding:
    value, lower, upper = _interval(table, row)
    if np.isnan(lower + upper):
        return Finding(NOT_TESTED, "There are too few different values.")
    agrees = lower <= agreed <= upper
    digits = 3 + agreed  # a slope near 1 spends a digit on the 1
    value_text, low, high = (number(each, digits) for each in (value, lower, upper))
    evidence = f"{row.label}: {value_text}. Its interval, {low} to {high}, "
    evidence += f"{'includes' if agrees else 'leaves out'} {agreed}."
    return Finding(OK, evidence) if agrees else Finding(CAUTION, evidence, advice)


def _formula(study: Study) -> str:
    ratio = study.questions.ratio
    return formula(study.model, "AGREEMENT", ratio=None if ratio == 1 else ratio)


JOB = Job(
    answer=lambda study: {laboratory.AGREEMENT: agreement_table(_model(study), study.questions.ratio)},
    start=_report,
    formula=_formula,
)
