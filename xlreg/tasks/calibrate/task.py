"""How a calibration is asked for."""

from xlreg.tasks.task import Task

TASK = Task(
    "What do my samples hold?",
    {"x": "Standards", "y": "Their readings", "calibrate": "Samples"},
    implied_by=("calibrate",),
)
