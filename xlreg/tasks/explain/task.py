"""A plain regression asks only for its columns."""

from xlreg.finding.find import find
from xlreg.tasks.task import Task
from xlreg.tasks.trials import finding_trials

TASK = Task(
    "How does y depend on x?",
    {"y": "What to explain (y)", "x": "What may explain it (x)", "group": "For each"},
    find=finding_trials(find),
)
