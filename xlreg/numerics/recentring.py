"""Powers of dates and years cancel beyond any precision, so they are fitted about a centre and translated back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlreg.numerics.precise import Array, quiet


class Recentring(NamedTuple):
    """Z = X to_original and X = Z to_centred, where Z has the centred columns and X those that were asked for."""

    to_original: Array
    to_centred: Array

    @quiet
    def original(self, centred: Array, dependencies: Mapping[int, Sequence[int]]) -> Array:
        """The coefficients of X from those of Z, or the rows of a root of their covariance."""
        dropped = list(dependencies)
        kept = np.setdiff1d(np.arange(len(centred)), dropped)
        mixing, unknown = self.to_original[:, kept], np.isnan(centred[kept])
        original = np.where((mixing != 0) @ unknown, np.nan, mixing @ np.where(unknown, 0, centred[kept]))
        for column, others in dependencies.items():
            if self.to_original[column, kept].any():  # its share would belong to the columns that determine it
                original[list(others)] = np.nan
        original[dropped] = np.nan
        return original
