"""Formulas on the same data share one fit. The key is a digest of the content, so no answer can be stale."""

import hashlib
import pickle
from collections import OrderedDict
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple

from xlreg import limits
from xlreg.cells.area import Range
from xlreg.cells.arrays import as_range
from xlreg.functions.registry import Function, Kind
from xlreg.models.kinds import read_model
from xlreg.models.model import Model
from xlreg.options import Options
from xlreg.options.readers import single
from xlreg.spelling import Spelling, current_spelling


class ModelCache:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.held_bytes = most_bytes, 0
        self._models: OrderedDict[tuple[bytes, Spelling], tuple[Model, int]] = OrderedDict()
        self._lock = Lock()

    def read(self, x: Range | None, y: Range | str | None, options: Options, **roles: Range | str | None) -> Model:
        # Pickling tells 1.0 from TRUE, which equality does not. These bytes are only hashed, never loaded.
        digest = hashlib.sha256(pickle.dumps((x, y, options, roles), protocol=5)).digest()
        key = digest, current_spelling()  # a model keeps its advice as it was first worded
        with self._lock:
            if key not in self._models:
                model = read_model(x, y, options, **roles)
                self._models[key] = model, (size := _full_size(model))
                self.held_bytes += size
            self._models.move_to_end(key)
            model, _ = self._models[key]
            while self.held_bytes > self.most_bytes:
                self.held_bytes -= self._models.popitem(last=False)[1][1]
            return model

    def clear(self) -> None:
        with self._lock:
            self._models.clear()
            self.held_bytes = 0


def _full_size(model: Model) -> int:
    """Return a generous estimate of what it holds once every table has been asked for."""
    columns = len(model.names) + len(model.data.predictors)
    return 100_000 + 8 * (len(model.data.rows) * (3 * columns + 24) + 10 * len(model.names) ** 2)


def cells_or_name(value: Any) -> Range | str | None:
    """A single text is a column's name."""
    given = single(value)
    return given if given is None or isinstance(given, str) else as_range(value)


MODELS = ModelCache(limits.CACHE_BYTES)


class Fitter(NamedTuple):
    """It holds a formula's data and options. Calling it gives the model, with any changes."""

    x: Range | None
    y: Range | str | None
    options: Options
    function: Function

    def of_kind(self, needs: type[Kind], **changes: Any) -> Kind:
        return self.function.accepted(self(**changes), needs)

    def __call__(self, group: Range | str | None = None, **changes: Any) -> Model:
        options = replace(self.options, **changes) if changes else self.options
        return self.function.accepted(MODELS.read(self.x, self.y, options, group=group), Model)
