"""Predictions at the user's new points."""

import math
from collections.abc import Mapping

from xlreg.analyses.predictions import prediction_table
from xlreg.checks import PREDICTING
from xlreg.design.observations import Points
from xlreg.models.model import Model
from xlreg.reports.formula import formula
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary.sections import PREDICTIONS
from xlreg.results.report import MOST_SHORT_ROWS, Report, Section
from xlreg.results.table import Table
from xlreg.tasks.study import Study
from xlreg.tasks.task import Job

MOST_NAMED = 4  # predictors whose values fit in a point's label


def _answer(study: Study) -> Mapping[Field, Table]:
    if not study.questions.predict:
        return {}
    return {PREDICTIONS: prediction_table(study.model, study.model.read_points(study.questions.predict))}


def _revise(report: Report, study: Study) -> Report:
    if not study.questions.predict:
        return report
    model, table = study.model, study.answers[PREDICTIONS]
    if len(table) <= MOST_SHORT_ROWS and len(model.values) <= MOST_NAMED:
        table = table.with_column(glossary.POINT, _labels(model, model.read_points(study.questions.predict)))
    return report.with_section(Section(PREDICTIONS, (table,)))


def _labels(model: Model, points: Points) -> list[str]:
    """Such as "2: cases = 5, site = Leeds"."""
    columns = (
        [f"{name} = {'?' if math.isnan(value) else model.shown(name, value)}" for value in points[name].tolist()]
        for name in model.values
    )
    return [f"{number}: {', '.join(point)}" for number, point in enumerate(zip(*columns, strict=True), 1)]


def _formula(study: Study) -> str:
    return formula(study.model, "PREDICT", study.questions.predict)


JOB = Job(answer=_answer, revise=_revise, formula=_formula, purpose=PREDICTING)
