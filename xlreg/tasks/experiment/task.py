"""A designed experiment. Every report asks whether it is one, so what it takes to show one is loaded only then."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from xlreg.design.experiments import Experiment, Kind, experiment_in
from xlreg.finding.selection import Selection
from xlreg.models.kinds import kind_of
from xlreg.options import Options, Questions
from xlreg.reading.dataset import Dataset
from xlreg.results.field import Field
from xlreg.results.report import Report
from xlreg.results.table import Table
from xlreg.spelling import option_text
from xlreg.tasks import Job, proposing
from xlreg.tasks.study import Study
from xlreg.wording import joined

if TYPE_CHECKING:
    from xlreg.tasks.experiment.report import ExperimentReport


def leads(questions: Questions) -> bool:
    """Whether a question takes the first screen. Predictions only add a section."""
    return any((questions.ahead, questions.validate, questions.calibrate, questions.group, questions.agreement))


def _experiment(data: Dataset, options: Options, questions: Questions) -> Experiment | None:
    is_plain = kind_of(data, options) == "linear" and options.intercept and options.through is None
    return experiment_in(data) if is_plain and not leads(questions) else None


def _propose(selection: Selection, data: Dataset) -> Selection | None:
    """The usual model may leave no residuals, which weights and robust errors need, so those keep the plain one."""
    options = selection.options
    if options.terms is not None or options.errors != "classical" or data.cluster or options.weights is not None:
        return None
    if not (experiment := _experiment(data, options, selection.questions)):
        return None
    terms, is_coded = experiment.usual_terms(), not experiment.categories.issuperset(experiment.coded)
    if len(terms) >= experiment.responses or experiment.is_two_by_two:
        return None
    model = "a full quadratic" if experiment.kind is Kind.SURFACE else "the factors and their products"
    model = model if any(len(term) > 1 for term in terms) else "the factors alone"
    unused = [name for name in data.predictors if name not in experiment.coded]
    note = (
        f"These runs are a {experiment.kind}, so the model is {model}{', in coded units from -1 to 1' * is_coded}. "
        + f"A constant, or the order of the runs, is no factor, so it leaves out {joined(unused)}. " * bool(unused)
        + f"To choose for yourself, give {option_text('terms')}."
    )
    return proposing(selection, note, terms=experiment.usual_source(), coded=options.coded or is_coded)


def experiment_of(study: Study) -> Experiment | None:
    """Also where the user chose the terms, if they are the factors, their squares and their products."""
    model = study.model
    experiment = _experiment(model.data, model.options, study.questions)
    if not experiment or experiment.coded.keys() != model.values.keys():
        return None
    factors = (factor for term in model.data.terms for factor in term)
    is_plain = all(factor.power in (1, 2) and factor.function in ("", "factor") for factor in factors)
    is_plain = is_plain and all(len({factor.column for factor in term}) == len(term) for term in model.data.terms)
    return experiment if is_plain and model.levels.keys() == experiment.categories and model.r_squared > 0 else None


def _report_of(study: Study) -> "ExperimentReport | None":
    if not (experiment := experiment_of(study)):
        return None
    from xlreg.models.linear.model import LinearModel
    from xlreg.tasks.experiment.report import ExperimentReport

    assert isinstance(study.model, LinearModel)
    return ExperimentReport(study.model, experiment)


def _answer(study: Study) -> Mapping[Field, Table]:
    return found.answers() if (found := _report_of(study)) else {}


def _revise(report: Report, study: Study) -> Report:
    return found.revised(report) if (found := _report_of(study)) else report


JOB = Job(propose=_propose, answer=_answer, revise=_revise)
