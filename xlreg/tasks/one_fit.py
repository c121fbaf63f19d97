"""One model's study, and what its report says."""

from dataclasses import replace

from xlreg.models.model import Model
from xlreg.numerics.precise import quiet
from xlreg.reports.sections import model_report
from xlreg.results.report import Report
from xlreg.tasks.study import Study
from xlreg.tasks.task import jobs_for
from xlreg.wording import LONGEST_NAME, counted, joined, shortened


@quiet
def answered(study: Study) -> Study:
    jobs = jobs_for(study.questions)
    for job in jobs:
        study = job.settle(study)
    answers = {title: table for job in jobs for title, table in job.answer(study).items()}
    return replace(study, answers=answers)


def report_of(study: Study) -> Report:
    jobs = jobs_for(study.questions)
    report = (jobs[-1].start or _model_report)(study)
    for job in jobs:
        report = job.revise(report, study)
    return report


def _model_report(study: Study) -> Report:
    purpose = jobs_for(study.questions)[-1].purpose._replace(between=study.questions.between or "")
    return model_report(study.model, purpose, _title(study.model))


def _title(model: Model) -> str:
    names = joined(model.values)
    subject = names if len(names) < LONGEST_NAME else counted(len(model.values), "predictor")
    y = shortened(model.y_label if model.transform else model.y.name)
    return f"{model.title} of {y} on {subject}" if subject else f"{model.title} of {y}"
