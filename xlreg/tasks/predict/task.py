"""How predictions are asked for."""

from xlreg.tasks.task import Task

TASK = Task(
    "What will y be for new rows?",
    {"y": "What to predict", "x": "From", "predict": "New rows"},
    implied_by=("predict",),
)
