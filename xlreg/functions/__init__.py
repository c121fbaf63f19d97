"""Every host calls the REG.* functions of one catalogue, by one path."""

from xlreg.functions import catalogue  # noqa: F401  # importing it fills CATALOGUE
from xlreg.functions.calling import call, compute
from xlreg.functions.registry import CATALOGUE, OPTION_PAIRS, Function

__all__ = ["CATALOGUE", "OPTION_PAIRS", "Function", "call", "compute"]
