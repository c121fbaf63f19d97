"""How a comparison of groups is asked for."""

from xlreg.finding.find import find_groups
from xlreg.tasks.task import Task

TASK = Task(
    "Do the groups differ?",
    {"y": "What was measured", "x": "The groups, and what to allow for", "group": "For each"},
    find=find_groups,
)
