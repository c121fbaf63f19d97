"""What the logistic and Poisson models both say. Each part is loaded only when it is asked for."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from xlreg.models.equation import right_side
from xlreg.models.generalized import tables
from xlreg.models.generalized.contrasts import Contrast, contrasts
from xlreg.models.generalized.likelihood_model import LikelihoodModel
from xlreg.models.generalized.phrases import Phrases
from xlreg.models.model import Brief
from xlreg.numerics.precise import Array
from xlreg.results.field import Field
from xlreg.results.plot import Plot
from xlreg.results.report import Section
from xlreg.results.table import Table

if TYPE_CHECKING:
    from xlreg.models.generalized.plots import OutcomePlots

EQUATION_TOLERANCE = 1e-5  # in the log of the odds or the rate


class GeneralizedModel(LikelihoodModel):
    ratio_field: ClassVar[Field]
    coefficient_meaning: ClassVar[str]

    @property
    @abstractmethod
    def phrases(self) -> Phrases: ...

    @property
    def scarcer_outcome(self) -> tuple[float, str]:
        """The number of cases that limits what the data can tell, and what they are."""
        return float(self.fit.counts.events.sum()), "event"

    def own_sentences(self) -> list[str]:
        """That follow the comparisons."""
        return []

    def own_plots(self) -> list[Plot]:
        return []

    def own_figures(self) -> dict[Field, float]:
        """That end its table of statistics."""
        return {}

    def own_sections(self) -> list[Section]:
        return []

    @cached_property
    def right_side(self) -> str:
        return right_side(self, EQUATION_TOLERANCE)

    @cached_property
    def separation_cause(self) -> str:
        from xlreg.models.generalized.separation import cause

        return cause(self)

    @cached_property
    def contrasts(self) -> dict[str, list[Contrast]]:
        return contrasts(self)

    @cached_property
    def plots(self) -> "OutcomePlots":
        from xlreg.models.generalized.plots import OutcomePlots

        return OutcomePlots(self)

    @property
    def y_label(self) -> str:
        return self.phrases.link

    @property
    def prediction_note(self) -> str:
        return f"{self.phrases.quantity}; Std error is of {self.phrases.link}"

    @property
    def errors_note(self) -> str:
        if np.isnan(self.inference.dispersion):
            return "There are no quasi errors, because no rows are left over to measure the dispersion."
        if self.inference.quasi:
            return f"Tests and intervals allow for a dispersion of {self.inference.dispersion:.3g}."
        return super().errors_note

    def by_group(self, members: Sequence[NDArray[np.intp]]) -> tuple[list[Brief | None], Array]:
        from xlreg.models.generalized.groups import by_group

        return by_group(self, members)

    @classmethod
    def briefs(cls, models: Sequence[Self]) -> list[Brief | None]:
        from xlreg.models.generalized.groups import with_methods

        briefs = super().briefs(models)
        return with_methods(briefs, [brief and model.fit for brief, model in zip(briefs, models, strict=True)])

    def coefficient_table(self) -> Table:
        return tables.coefficients(self)

    def statistics_table(self) -> Table:
        return tables.statistics(self)

    def anova_table(self) -> Table:
        return tables.deviances(self)

    def residual_table(self) -> Table:
        from xlreg.models.generalized.diagnostics import residual_table

        return residual_table(self)

    def unusual_table(self) -> Table:
        from xlreg.models.generalized.diagnostics import unusual_table

        return unusual_table(self)
