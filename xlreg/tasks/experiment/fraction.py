"""Which fraction the corners of a two-level design are, and so which of its effects are aliases."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import xor

import numpy as np

from xlreg.cells.vocabulary import BLOCK_HEADER
from xlreg.design.experiments import planned_settings
from xlreg.numerics.precise import Array
from xlreg.tasks.experiment.planning import two_level
from xlreg.tasks.experiment.runs import Experiment, runs_downwards

LEAST_SHARE = 0.7  # of a fraction's corners that must have been run. Plackett and Burman's designs have fewer.
MOST_FOR_TRIPLES = 12  # factors, up to which the products of three are named as aliases


@dataclass(frozen=True)
class Fraction:
    """A full factorial is one too. Each factor's column has a number, as in `two_level`."""

    columns: Mapping[str, int]
    first_run: Mapping[str, float]  # each factor's sign there
    size: int  # its corners
    run: int  # those of them that have a result

    @property
    def name(self) -> str:
        return two_level.fraction_name(list(self.columns.values()), self.size)

    def effects(self, order: int) -> dict[int, list[tuple[str, ...]]]:
        names, found = list(self.columns), two_level.effects_by_column(list(self.columns.values()), order)
        return {column: [tuple(names[at] for at in each) for each in own] for column, own in found.items()}

    @cached_property
    def _named(self) -> dict[int, list[tuple[str, ...]]]:
        return self.effects(3 if len(self.columns) <= MOST_FOR_TRIPLES else 2)

    def aliases(self, effect: tuple[str, ...]) -> list[tuple[bool, tuple[str, ...]]]:
        """List the other effects that have the same signs in every run, or with True, the opposite ones."""
        others = self._named.get(reduce(xor, (self.columns[name] for name in effect)), [])
        signs = (np.prod([self.first_run[name] for name in (*effect, *other)]) for other in others)
        return [(bool(sign < 0), other) for sign, other in zip(signs, others, strict=True) if {*other} != {*effect}]


def fraction_of(signs: Mapping[str, Array]) -> Fraction | None:
    """Read each factor's signs at the corners. Return None if they are no regular fraction, or if too many are lost."""
    # A column is held as a number with a bit for each run in which its sign differs from the first run's. The product
    # of columns is then their exclusive or, and elimination writes each as a product of basic ones.
    basic: list[tuple[int, int]] = []
    columns = {}
    for name, own in signs.items():
        rest, number = int.from_bytes(np.packbits(own != own[0]).tobytes()), 0
        for bits, its_number in basic:
            if rest ^ bits < rest:
                rest, number = rest ^ bits, number ^ its_number
        columns[name] = 2 ** len(basic) if rest else number
        if rest:
            basic.append((rest, number ^ columns[name]))
    size, run = 2 ** len(basic), len(set(zip(*signs.values(), strict=True)))
    if run < LEAST_SHARE * size or 0 in columns.values():
        return None
    return Fraction(columns, {name: float(own[0]) for name, own in signs.items()}, size, run)


def corner_signs(experiment: Experiment) -> dict[str, Array]:
    return {name: experiment.intended(name)[~experiment.at_centre] for name in experiment.factors}


def signs_of_every_factor(experiment: Experiment) -> dict[str, Array]:
    """This includes the two-level columns that the terms leave out, since they were varied all the same."""
    data, signs = experiment.data, corner_signs(experiment)
    y_place = data.y.address.left if data.y and data.y.address else 0
    places = {name: each.address.left for name, each in (data.spare | data.predictors).items() if each.address}
    are_before_y = places.get(experiment.factors[0], 0) < y_place
    for name, variable in data.spare.items():
        values = variable.values[data.used][~experiment.at_centre]
        if BLOCK_HEADER.fullmatch(name) or np.isnan(values).any() or (places.get(name, 0) < y_place) != are_before_y:
            continue
        own = (planned_settings({name: values}) or {}).get(name)
        if own and own.signs.all() and len(np.unique(values)) <= max(2, len(values) // 2):
            signs[name] = -own.signs if runs_downwards(variable.levels) else own.signs
    return dict(sorted(signs.items(), key=lambda pair: places.get(pair[0], 0)))
