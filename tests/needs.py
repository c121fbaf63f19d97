"""What a test needs from outside the checkout. Without it the test skips, but in CI it fails."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
IN_CI = bool(os.environ.get("CI"))
# The sets of reference answers that must pass: natively in .ci/run, in a browser and in Calc.
REFERENCE_SETS = (ROOT / "tests/reference_sets.txt").read_text().split()


def missing(reason):
    (pytest.fail if IN_CI else pytest.skip)(reason)


def shared(name):
    """A file or folder of the reference material, which is other people's and lives beside the checkout."""
    if not (SHARED / name).exists():
        missing(f"needs ../shared/{name}")
    return SHARED / name


def program(name):
    return shutil.which(name) or missing(f"needs {name} on the PATH")
