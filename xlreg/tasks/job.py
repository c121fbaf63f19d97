"""A job is the steps that answer a task, each of which works on a study: a fitted model with its answers so far."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from xlreg.checks import EXPLAINING
from xlreg.checks.faults import Between
from xlreg.checks.verdicts import Purpose
from xlreg.finding.selection import Selection
from xlreg.models.model import Model
from xlreg.options import Options, Questions
from xlreg.reading.dataset import Dataset
from xlreg.reports.formula import formula
from xlreg.reports.sections import model_report
from xlreg.results.field import Field
from xlreg.results.recipe import Recipe
from xlreg.results.report import Report
from xlreg.results.table import Table, Value
from xlreg.tasks.task import implied_tasks, module_of, task_named, task_of
from xlreg.wording import LONGEST_NAME, counted, joined, shortened

Many: TypeAlias = Literal["groups", "responses"]


class Part(NamedTuple):
    """A part is one group, or one of several columns of y, on its own."""

    label: str
    data: Dataset
    study: "Study | None" = None  # None if it cannot be fitted
    report: Report | None = None  # None also where there are too many groups to check each
    failure: str = ""


@dataclass(frozen=True)
class Study:
    model: Model  # where there are parts, it only describes the data, and is never shown as a fit
    questions: Questions = Questions()  # noqa: RUF009  # it is frozen
    notes: tuple[str, ...] = ()  # each guess that was made, and what was passed over
    answers: Mapping[Field, Table] = field(default_factory=dict)  # by the title of the section that shows each
    whole: Model | None = None  # the fit to every row, where `model` leaves out the rows that test it
    responses: tuple[Dataset, ...] = ()  # one for each column of y, if there are several
    parts: tuple[Part, ...] = ()
    recipe: Recipe | None = None
    worked_out: dict[object, Any] = field(default_factory=dict)  # by `once`; a revised study shares it


class Job(NamedTuple):
    """Each step has a default."""

    propose: Callable[[Selection, Dataset], Selection | None] = lambda selection, data: None  # its usual model
    settle: Callable[[Study], Study] = lambda study: study  # may change the model that the report shows
    answer: Callable[[Study], Mapping[Field, Table]] = lambda study: {}  # the command prints these too
    start: Callable[[Study], Report] | None = None  # in the place of the model's own full report
    revise: Callable[[Report, Study], Report] = lambda report, study: report
    formula: Callable[[Study], str] = lambda study: formula(study.model)  # that gives the same answer
    purpose: Purpose = EXPLAINING  # which changes its card counts, and which remedies it may advise

    # With `group` or several y, the steps above run for each, but `propose` runs once, on the largest. Then:
    row: Callable[[Study], Mapping[Field, Value]] | None = None  # one group's figures; by default, its first screen's
    answer_groups: Callable[[Study], Mapping[Field, Table]] = lambda study: {}  # from `study.parts`
    revise_groups: Callable[[Report, Study], Report] = lambda report, study: report
    formula_groups: Callable[[Study], str] = lambda study: ""
    # Or the job takes the groups or the responses itself, in one study, which has every y in `study.responses`.
    takes: Callable[[Dataset, Options], Collection[Many]] = lambda data, options: ()


def jobs_for(questions: Questions) -> list[Job]:
    """Another task's question still gets its answer, but the last job has the last word on the first screen."""
    asked = vars(questions)
    name = task_of(asked)
    others = [each for each in implied_tasks(asked) if each != name]
    jobs = [module_of(each, "report").JOB for each in (*others, name)]
    if questions.validate and "validate" not in task_named(name).inputs:
        place = len(jobs) if name in ("explain", "predict") else 0
        jobs.insert(place, module_of("forecast", "validation_report").JOB)
    return jobs


def proposing(selection: Selection, note: str, **options: Any) -> Selection:
    """Change some options, and add the sentence that says why."""
    return replace(selection, options=replace(selection.options, **options), notes=(*selection.notes, note))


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
    questions = study.questions
    between = Between(questions.between, questions.control) if questions.between else None
    purpose = jobs_for(questions)[-1].purpose._replace(between=between)
    return model_report(study.model, purpose, _title(study.model))


def _title(model: Model) -> str:
    names = joined(model.values)
    subject = names if len(names) < LONGEST_NAME else counted(len(model.values), "predictor")
    y = shortened(model.y_label if model.transform else model.y.name)
    return f"{model.title} of {y} on {subject}" if subject else f"{model.title} of {y}"
