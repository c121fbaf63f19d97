"""Worksheet formulas give a curve and its standard error at the reader's point."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import NA
from xlreg.language.equation_text import equation_text
from xlreg.language.equation_values import evaluate
from xlreg.numerics.precise import Array
from xlreg.results.what_if import Formula, Strip, Working

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel

NUDGE = 1e-5  # for a central difference, whose error is then about 1e-10


class Formulas:
    """Making this fills the working. `entries` are the cells in which the reader types each predictor."""

    def __init__(self, model: "CurveModel", entries: Mapping[str, str], start: Points, working: Working) -> None:
        self.model, self.start, self.working = model, start, working
        self.inputs = [entries[name] for name in model.definition.equation.columns]
        self.choices: dict[str, Strip] = {}
        labels = (f"{name} (no estimate)" if name in model.without_estimate else name for name in model.names)
        named = zip(labels, model.parameters.tolist(), strict=False)
        self.fitted = self._curve([working.add(label, [value]).cell(0) for label, value in named])

    @staticmethod
    def why_no_intervals(model: "CurveModel") -> str:
        has_errors = np.isfinite(model.reached.errors[model.definition.free]).all()
        return "" if has_errors else "There are no intervals here, because not every parameter has a standard error."

    def is_remote(self) -> str:
        return "FALSE"

    def standard_error(self) -> str:
        """Use the delta method, with the slope along each axis of the covariance found by nudging the parameters."""
        model, slopes = self.model, []
        root = np.zeros_like(model.reached.root[: len(model.parameters)])
        root[model.definition.free] = model.reached.root[model.definition.free]
        for axis in root.T:
            shares = np.abs(axis / model.parameters)[model.solution.problem.nonlinear]
            step = NUDGE / np.fmax.reduce(shares.clip(max=1e12), initial=0.1)
            pair = [self._nudged(model.parameters + way * step * axis) for way in (1, -1)]
            cells, (up, down) = self.working.add("Nudged fit", pair), (each.value for each in pair)
            slope = (up - down) / (2 * step) if isinstance(up, float) and isinstance(down, float) else NA
            slopes.append(Formula(f"({cells.cell(0)}-{cells.cell(1)})/{float(2 * step)!r}", slope))
        return f"SQRT(SUMSQ({self.working.add('Slopes', slopes).cells()}))"

    def _nudged(self, parameters: Array) -> Formula:
        strip = self.working.add("Nudged", parameters)
        value = evaluate(self.model.definition.equation, parameters[None], self.model.columns(self.start)).item()
        return Formula(self._curve([*map(strip.cell, range(len(parameters)))]), value if np.isfinite(value) else NA)

    def _curve(self, cells: Sequence[str]) -> str:
        definition, numbers = self.model.definition, ",".join(self.inputs)
        text = equation_text(definition.equation, cells, self.inputs)
        # A worksheet cannot divide by a dose of 0.
        if definition.named and definition.named.of_doses and "Hill" in definition.parameters:
            bottom, top, hill = (cells[definition.parameters.index(name)] for name in ("Bottom", "Top", "Hill"))
            text = f"IF({numbers}=0,IF({hill}>0,{bottom},{top}),{text})"
        return f"IF(COUNT({numbers})={len(self.inputs)},{text},NA())"
