"""Which group is higher, and which predictor matters most: what a report with categories or several predictors asks."""

import textwrap

from xlreg.language.terms import derived_in
from xlreg.models import sections
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.results.glossary import sections as titles
from xlreg.results.report import Report, Section
from xlreg.tasks import Job
from xlreg.tasks.experiment.task import experiment_of, leads
from xlreg.tasks.study import Study

LONGEST_NOTE = 3_000  # characters that one row of a sheet can show


def with_equation(report: Report, model: Model) -> Report:
    """Under the coefficients, where the first screen no longer has it."""
    equation = model.equation()
    if report.summary.headline == equation or sections.headline(equation) != equation:
        return report
    lines = textwrap.wrap(f"The equation: {equation}", LONGEST_NOTE, break_on_hyphens=False)
    return report.with_section(Section(titles.COEFFICIENTS, (model.coefficient_table().with_notes(*lines),)))


def _revise(report: Report, study: Study) -> Report:
    model = study.model
    if not isinstance(model, TermsModel) or not (model.levels or len(model.values) > 1):
        return report
    if leads(study.questions) or derived_in(model.design.terms) or model.data.absorbed or experiment_of(study):
        return report
    from xlreg.tasks.compare.report import revised

    return revised(report, model)


JOB = Job(revise=_revise)
