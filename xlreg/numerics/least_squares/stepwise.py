"""Scores for a stepwise search."""

from xlreg.numerics.stepwise import CompressedScorer

__all__ = ["CompressedScorer"]
