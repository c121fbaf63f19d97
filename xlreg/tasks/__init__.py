"""A task is what a user wants to know. Each has a folder, in which `task.py` asks and `report.py` answers."""
