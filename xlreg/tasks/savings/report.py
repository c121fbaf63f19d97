"""A saving's report leads with the saving, its interval and the baseline's CV(RMSE)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlreg.checks import OF_ROWS, PREDICTING, card_of
from xlreg.design.time.derived_columns import TimeTerms
from xlreg.language.terms import HINGES
from xlreg.models.kinds import model_of
from xlreg.models.model import Model
from xlreg.numerics.serial import find_patterns
from xlreg.results import glossary
from xlreg.results.card import CAUTION, CAUTION_P, OK, PROBLEM, Card, Finding, closing_sentence, worst
from xlreg.results.field import Field, Units
from xlreg.results.glossary import forecasts, titles
from xlreg.results.report import Charts, Report, Section, Summary
from xlreg.tasks.forecast import validation_report
from xlreg.tasks.forecast.plot import Names, time_plot
from xlreg.tasks.forecast.report import fit_sections
from xlreg.tasks.forecast.validation import Validation, rows_to_test
from xlreg.tasks.forecast.validation_report import plot_of, row_table, validation_of
from xlreg.tasks.forecast.wording import amount, figure, interval, span
from xlreg.tasks.job import Job, Study
from xlreg.tasks.savings.baseline import LOOSE_FIT, cv_rmse, with_baseline_terms
from xlreg.tasks.savings.task import NEARLY_A_YEAR
from xlreg.wording import counted, joined, number, p_text, percent, shortened

FAR_OUTSIDE = 0.1  # of a driver's range before the change
MANY_OUTSIDE = 0.1  # of the rows after it


def _settle(study: Study) -> Study:
    """Each site has change points of its own, so they are found here and not proposed once for all."""
    model, test = study.model, study.questions.validate
    model.require_one_value()
    if not isinstance(model.options.terms, str) and model.key == "linear":
        is_before = np.ones(len(model.data.rows), bool)
        is_before[rows_to_test(TimeTerms(model.data), test if isinstance(test, int) else None)] = False
        data = with_baseline_terms(model.data, is_before[model.data.used])
        study = replace(study, model=model_of(data, replace(model.options, terms=data.terms)))
    return validation_report.settle(study)


def _saving(test: Validation) -> tuple[float, float, float]:
    """Return the saving, with its lower and upper limit."""
    assert test.trial.outlook
    total, used = test.trial.outlook.total, test.trial.figures[forecasts.OBSERVED_TOTAL]
    return total.value - used, total.limits[0] - used, total.limits[1] - used


def _row(study: Study) -> dict[Field, float]:
    test, level = validation_of(study), study.model.options.level
    saving, low, high = _saving(test)
    return {
        forecasts.SAVING: saving,
        glossary.LOWER.at(level).in_units(Units.Y): low,
        glossary.UPPER.at(level).in_units(Units.Y): high,
        forecasts.SHARE_SAVED: 100 * saving / (test.trial.figures[forecasts.PREDICTED_TOTAL] or np.nan),
        forecasts.CV_RMSE: 100 * cv_rmse(test.fitted),
    }


def _start(study: Study) -> Report:
    test, row = validation_of(study), _row(study)
    trial, y, card = test.trial, study.model.y, _card(test)
    assert trial.outlook
    saving, low, high = _saving(test)
    when = span(trial.outlook) if trial.outlook.calendar.clock else f"the last {counted(len(trial.observed), 'row')}"
    limits, share = interval(y, trial.outlook.level, (low, high)), abs(row[forecasts.SHARE_SAVED]) / 100
    if low > 0:
        headline = f"{y.name}, {when}: a saving of {amount(y, saving)}, or {percent(share)}"
    elif high < 0:
        headline = f"{y.name}, {when}: no saving, but a rise of {amount(y, -saving)}, or {percent(share)}"
    else:
        headline = f"{y.name}, {when}: no clear saving"
    used, expected = (trial.figures[field] for field in (forecasts.OBSERVED_TOTAL, forecasts.PREDICTED_TOTAL))
    sentences = [
        f"Without the change, {y.name} would have been {amount(y, expected)}. It was {amount(y, used)}, so the saving "
        f"is {amount(y, saving)}{limits}.",
        f"The baseline is fitted to the {counted(test.fitted.n, 'row')} before{''.join(_shape(test.fitted))}. Its "
        f"CV(RMSE), the typical miss as a share of the average, is {percent(cv_rmse(test.fitted), 2)}.",
    ]
    if worst(card)[1].severity:
        sentences.append(closing_sentence(card))
    figures = {figure(forecasts.SAVING, y, saving): saving} | {
        field: row[field] for field in (forecasts.SHARE_SAVED, forecasts.CV_RMSE)
    }
    over_time, other = time_plot(trial.outlook, trial, names=Names("Before", "Baseline", "After")), plot_of(test)
    sections = [
        Section(forecasts.AFTER, (row_table(trial, forecasts.SAVING),)),
        *([Section(titles.PLOTS, (Charts((other,)),))] if other.x != over_time.x else []),
        *fit_sections(test.fitted),
    ]
    summary = Summary(over_time, headline, figures, tuple(sentences))
    return Report(f"Saving in {shortened(y.name)}", summary, card, tuple(sections))


def _shape(model: Model) -> Iterator[str]:
    hinges = [term[0] for term in model.data.terms if len(term) == 1 and term[0].function in HINGES]
    if hinges:
        places = joined(f"{each.function} {number(each.knot)}" for each in hinges)
        yield f", and follows {hinges[0].column} {places}"


def _card(test: Validation) -> Card:
    """The interval already allows for scatter, so these ask what else could pass for a saving."""
    model, cv = test.fitted, cv_rmse(test.fitted)
    fit = Finding(OK, f"CV(RMSE) is {percent(cv, 2)}.")
    if not cv <= LOOSE_FIT:
        fit = fit._replace(result=CAUTION, advice="The baseline is loose. Add a driver, such as output or occupancy.")
    of_rows = {check: each for check, each in card_of(model, PREDICTING).items() if each.severity and check in OF_ROWS}
    return {forecasts.BASELINE_FIT: fit, forecasts.CONDITIONS: _conditions(test), **_drift(test), **of_rows}


def _conditions(test: Validation) -> Finding:
    assert test.forecast
    model, line = test.fitted, test.terms.timeline
    advice = (
        "The saving then rests on a guess about conditions that it did not see. A baseline of a whole year avoids that."
    )
    for name in (name for name in model.numeric if name in line.found.columns and name not in line.found.clocks):
        (least, most), values = model.ranges[name], test.forecast.points[name]
        room = FAR_OUTSIDE * (most - least)
        if (count := int(np.count_nonzero((values < least - room) | (values > most + room)))) > MANY_OUTSIDE * len(
            values
        ):
            seen = f"{model.shown(name, least)} to {model.shown(name, most)}"
            return Finding(
                CAUTION, f"In {counted(count, 'row')} after the change, {name} is well outside {seen}.", advice
            )
    if line.calendar.is_dated and (days := np.ptp(line.times[model.data.used])) < NEARLY_A_YEAR:
        evidence = f"The baseline spans {counted(round(days), 'day')}, so it has not seen every season."
        return Finding(CAUTION, evidence, advice)
    return Finding(OK, "The baseline saw conditions like those after the change.")


def _drift(test: Validation) -> Card:
    """Use that was already moving before the change would have gone on moving without it."""
    model, line = test.fitted, test.terms.timeline
    before, after = line.times[model.data.used], line.times[test.rows[test.known]]
    if model.residual_df < 5 or not (np.isfinite(before).all() and np.isfinite(after).all() and np.ptp(before)):
        return {}
    order, misses = np.argsort(before), model.response - model.means
    times = (before - before.mean()) / np.ptp(before)
    p = find_patterns(misses[order], {"trend": times[order]})["trend"].p
    saving, low, high = _saving(test)
    drift = -(misses @ times) / (times @ times) * ((after - before.mean()) / np.ptp(before)).sum()
    if not (p < CAUTION_P and abs(drift) > abs(saving) / 10):
        return {forecasts.DRIFT: Finding(OK, "There is no clear drift before the change.")}
    evidence = (
        f"{model.y.name} was already {'falling' if drift > 0 else 'rising'} before the change ({p_text(p)}). Had that "
        f"gone on, the saving would be {amount(model.y, saving - drift)} and not {amount(model.y, saving)}."
    )
    advice = "Find what was changing and add it as a driver, or use only the latest year as the baseline."
    undoes_it = not low < 0 < high and abs(drift) > abs(saving) / 3
    return {forecasts.DRIFT: Finding(PROBLEM if undoes_it else CAUTION, evidence, advice)}


def _formula_of_groups(study: Study) -> str:
    """One formula cannot give each site its own change points."""
    return validation_report.formula(study) if isinstance(study.model.options.terms, str) else ""


JOB = Job(
    settle=_settle,
    answer=validation_report.answer,
    start=_start,
    formula=validation_report.formula,
    row=_row,
    formula_groups=_formula_of_groups,
)
