"""`find_along` is in `find`."""

from xlreg.finding.find import find_along

__all__ = ["find_along"]
