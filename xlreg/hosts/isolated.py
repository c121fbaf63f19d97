"""Excel and Calc start Python in isolated mode, in which it may not find the xlreg that is being installed."""

import subprocess
import sys

import xlreg


def why_not_loaded(*others: str) -> str:
    """The reason is empty if such a Python imports this very xlreg, and the other modules."""
    script = f"import {', '.join([*others, 'xlreg'])}; print(ascii(xlreg.__file__))"
    run = subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, text=True, errors="replace")
    if run.stdout.strip() == ascii(xlreg.__file__):
        return ""
    return "".join(run.stderr.strip().splitlines()[-1:]) or "it finds another copy"
