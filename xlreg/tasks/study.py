"""The first step of every report: from a selection to a fitted model, and the answers to what was asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from xlreg.finding.selection import Selection
from xlreg.models.kinds import model_of, proposed_kind
from xlreg.models.model import Model
from xlreg.numerics.precise import quiet
from xlreg.options import Questions, marking
from xlreg.reading.dataset import Dataset
from xlreg.reading.rules import read_dataset
from xlreg.results.field import Field
from xlreg.results.table import Table
from xlreg.spelling import option_text
from xlreg.tasks import jobs_for, proposing


@dataclass(frozen=True)
class Study:
    model: Model
    questions: Questions = Questions()  # noqa: RUF009  # it is frozen
    notes: tuple[str, ...] = ()  # each guess that was made, and what was passed over
    answers: Mapping[Field, Table] = field(default_factory=dict)  # by the title of the section that shows each
    whole: Model | None = None  # the fit to every row, where `model` leaves out the rows that test it


@quiet
def fit_study(selection: Selection) -> Study:
    data = _read(selection)
    if kind := proposed_kind(data, selection.options):
        note = (
            f"y has only 0 and 1, so the model is {kind}. For a straight line, give {option_text('model', 'linear')}."
        )
        selection = proposing(selection, note, model=kind)
    for job in jobs_for(selection.questions):
        if proposal := job.propose(selection, data):
            selection, data = proposal, _read(proposal)
    study = Study(model_of(data, selection.options), selection.questions, selection.notes)
    for job in jobs_for(selection.questions):
        study = job.settle(study)
    return answered(study)


@quiet
def answered(study: Study) -> Study:
    answers = {title: table for job in jobs_for(study.questions) for title, table in job.answer(study).items()}
    return replace(study, answers=answers)


def _read(selection: Selection) -> Dataset:
    return read_dataset(
        selection.x, selection.y, selection.options, selection.questions.group, **marking(selection.questions.validate)
    )
