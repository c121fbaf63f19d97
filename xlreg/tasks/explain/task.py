"""A plain regression asks only for its columns."""

from xlreg.finding.find import find
from xlreg.tasks.events_out_of_trials import finding_trials
from xlreg.tasks.task import Task

TASK = Task(
    "How does y depend on x?",
    {"y": "What to explain (y)", "x": "What may explain it (x)", "group": "For each"},
    find=finding_trials(find),
)
