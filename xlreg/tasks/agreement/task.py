"""How a comparison of two methods is asked for."""

from xlreg.tasks.task import Task

TASK = Task(
    "Do two methods agree?",
    {"x": "First method", "y": "Second method", "group": "For each"},
    implied_by=("agreement",),
)
