"""How a forecast is asked for."""

from xlreg.tasks.task import Task

TASK = Task(
    "What comes next?",
    {"x": "Dates", "y": "What to forecast", "ahead": "Periods ahead", "group": "For each"},
    implied_by=("ahead",),
)
