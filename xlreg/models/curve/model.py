"""A curve as a fitted model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlreg.models.curve import many
from xlreg.models.curve.fit import CurveFit
from xlreg.models.curve.limits import profile
from xlreg.models.model import Brief, Source
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import sections as titles
from xlreg.results.table import Value
from xlreg.wording import joined


class CurveModel(CurveFit):
    key, kind, title = "curve", "a curve", "Curve fit"
    own_options = frozenset({"curve", "start", "fix", "transform", "terms"})

    @cached_property
    def profile_limits(self) -> Array:
        return profile(self)

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """A profile rests on the classical errors, so robust ones have limits that are even about the estimate."""
        lower, upper = super().limits if self.sandwich else self.profile_limits.T
        return lower, upper

    def group_fits(self, members: Sequence[NDArray[np.intp]]) -> Sequence[Self | None]:
        return many.group_fits(self, members)

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float:
        return many.shared_deviance(fits, names) - sum(fit.deviance for fit in fits)

    @classmethod
    def briefs(cls, models: Sequence[Self]) -> list[Brief | None]:
        return many.briefs(models)

    @property
    def sources(self) -> list[Source]:
        """A curve has no sum of squares of its own, since its fitted values and residuals need not add up."""
        return [Source(glossary.RESIDUAL, self.residual_df, self.deviance)]

    @property
    def headline_figures(self) -> dict[Field, Value]:
        """A named curve leads with its main parameter, unless that is a date or is not pinned down."""
        if self.definition.named and not self.data.predictors[self.numeric[0]].is_date:
            j = self.names.index(main := next(iter(self.definition.named.meanings)))
            if self.limits[0][j] <= self.coefficients.values[j] <= self.limits[1][j]:
                return {named(main): self.coefficients.values[j], **self.figures}
        return self.figures

    def notes_on(self, table: Field) -> list[str]:
        if table != titles.COEFFICIENTS:
            return []
        fixed, lost, notes = self.fixed, self.without_estimate, [self.equation_in_names]
        if fixed:
            notes.append(f"{joined(fixed, len(fixed))} {'was' if len(fixed) == 1 else 'were'} fixed, not estimated.")
        if lost:
            names = joined(lost, len(lost))
            notes.append(f"The data gives no best value of {names}. The curve still holds within the data.")
        if not self.sandwich:
            notes.append("The limits come from the profile of the sum of squares, so they need not be symmetric.")
        if np.isnan(self.limits)[:, self.definition.free].any() and self.residual_df > 0:
            notes.append("A limit of #N/A means that the data sets none on that side.")
        return notes
