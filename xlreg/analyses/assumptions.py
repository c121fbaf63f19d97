"""It has moved."""

from xlreg.analyses.hypotheses import assumptions_table

__all__ = ["assumptions_table"]
