"""How the analysis of an experiment is asked for."""

from xlreg.design.experiments import Experiment, experiment_in
from xlreg.models.kinds import kind_of
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task


def experiment_for(data: Dataset, options: Options) -> Experiment | None:
    is_plain = kind_of(data, options) == "linear" and options.intercept and options.through is None
    return experiment_in(data) if is_plain else None


TASK = Task(
    "Which factors matter, and which setting is best?",
    {"x": "Factors", "y": "Responses"},
    suits=lambda selection, data: bool(experiment_for(data, selection.options)),
)
