"""What a user wants to know. Each task has a folder, in which `task.py` asks and `report.py` answers."""
