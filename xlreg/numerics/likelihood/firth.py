"""Firth's (1993) estimates are finite even where the data is separated.

They maximise the log-likelihood plus half the log of the information's determinant. The usual scoring steps can take
hundreds of passes on separated data, so these are Newton's, found by conjugate gradients.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from xlreg.numerics.estimates import Estimates
from xlreg.numerics.likelihood.basis import Basis, inverse_root
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.likelihood.newton import MOST_HALVINGS, MOST_STEPS, Point, climb
from xlreg.numerics.precise import Array, Pair

LAST_STEP = 1e-9  # in standard errors
SURE_STEP = 1e-3  # one so short cannot overshoot, and its gain may be lost in rounding
LAST_PROFILE_STEP, MOST_PROFILE_STEPS = 1e-4, 40  # the error of a limit is about the square of that step
LONGEST_MOVE = 10.0  # in eta, of one stage along a profile
NUDGE = 1e-4  # in eta, for a derivative that only steers the search


class Place(NamedTuple):
    """A place is some coefficients, with coordinates in which the information there is the identity."""

    basis: Basis
    counts: Counts
    position: Array
    eta: Array
    root: Array  # from those coordinates to the position's
    deviance: float  # less the log of the information's determinant, up to a constant

    def moved(self, step: Array) -> "Place | None":
        """It gives None where the information is lost."""
        change = self.root @ step
        eta = self.eta + self.basis.combined(change)
        if (root := information_root(self.basis, self.counts, eta)) is None:
            return None
        deviance = self.counts.deviances(eta).sum() + 2 * np.log(root.diagonal()).sum()
        return Place(self.basis, self.counts, self.position + change, eta, root, deviance)

    def gradient(self) -> tuple[Array, Array]:
        """Return the slope of the penalised log-likelihood, and each row's leverage."""
        scores, information = self.counts.scores(self.eta)
        leverage = information * self.basis.row_products(self.root, self.root)
        return self.basis.totals(scores + leverage * self.counts.information_slopes(self.eta) / 2) @ self.root, leverage


def firth(x: Sequence[Pair], counts: Counts, intercept: bool) -> Point | None:
    """It gives None if the search fails."""
    if (start := _start(x, counts, intercept)) is None:
        return None
    near = Place(start.basis, counts, start.position, start.basis.combined(start.position), start.root, np.nan)
    best = _best(near.moved(0 * start.position), LAST_STEP)
    return Point(start.basis, best.position, best.eta, 0 * best.position, best.root, converged=True) if best else None


def _best(place: Place | None, last_step: float, held: Array | None = None) -> Place | None:
    """Return the nearest maximum, among the places where `held` times the position is as it is here."""
    for _ in range(MOST_STEPS):
        if place is None:
            return None
        step = _newton_step(place, None if held is None else held @ place.root)
        if np.linalg.norm(step) < last_step:
            return place.moved(step)
        for _ in range(MOST_HALVINGS):
            moved = place.moved(step)
            if moved and (np.linalg.norm(step) < SURE_STEP or moved.deviance < place.deviance):
                break
            step /= 2
        place = moved
    return None


class FirthProfile:
    """Tests and limits from the profile of the penalised likelihood (Heinze and Schemper, 2002), as in R's logistf."""

    def __init__(self, estimates: Estimates, counts: Counts, eta: Array, coordinates: Array, dispersion: float) -> None:
        """The estimates' root is in the fit's coordinates, times the root of the dispersion."""
        self.estimates, self.scale, zeros = estimates, dispersion**0.5, np.zeros(len(coordinates))
        basis = Basis(list(map(Pair, coordinates)), len(eta))
        self.top = Place(basis, counts, zeros, eta, np.eye(len(zeros)), counts.deviances(eta).sum())

    @property
    def t(self) -> Array:
        """Return the signed root of what the deviance gains where each estimate is held at zero."""
        places = (self._shifted(self.top, row / self.scale, -value) for value, row in zip(*self.estimates, strict=True))
        return np.asarray(np.sign(self.estimates.values) * [self._distance(place) for place in places] / self.scale)

    def limits(self, critical: float | Array) -> tuple[Array, Array]:
        values, root = self.estimates
        distances = np.broadcast_to(critical * self.scale, len(values))
        below, above = (np.array(list(map(self._reach, side * root / self.scale, distances))) for side in (-1, 1))
        return values - below, values + above

    def _distance(self, place: Place | None) -> float:
        return float(np.sqrt(max(place.deviance - self.top.deviance, 0))) if place else np.nan

    def _reach(self, row: Array, distance: float) -> float:
        """Tell how far row times the position can rise within that distance. It is found by Newton's method."""
        place, short, beyond = self.top, 0.0, np.inf
        value = distance * float(np.linalg.norm(row))
        for _ in range(MOST_PROFILE_STEPS):
            if not (found := self._shifted(place, row, value)):
                return np.nan
            place, reached, along = found, self._distance(found), row @ found.root
            short, beyond = (value, beyond) if reached < distance else (short, value)
            step = float((reached - distance) * reached * (along @ along) / (place.gradient()[0] @ along))
            if abs(reached - distance) < LAST_PROFILE_STEP:
                return value + step
            value = (
                value + step if short < value + step < min(beyond, 3 * value) else min(short + beyond, 4 * value) / 2
            )
        return np.nan

    def _shifted(self, start: Place, row: Array, value: float) -> Place | None:
        """Return the best place at which row times the position has this value. A long way is gone in stages."""
        place: Place | None = start
        for _ in range(MOST_STEPS if np.isfinite(value) and np.isfinite(row).all() and row.any() else 0):
            if place is None:
                break
            along = row @ place.root
            step = along * (value - row @ place.position) / (along @ along)
            share = min(1.0, LONGEST_MOVE / np.abs(place.basis.combined(place.root @ step)).max())
            place = _best(place.moved(share * step), LAST_PROFILE_STEP, row)
            if share == 1:
                return place
        return None


def _start(x: Sequence[Pair], counts: Counts, intercept: bool) -> Point | None:
    """Firth's fit is the plain one with each row padded by its leverage. Begin with equal ones, and revise once."""
    point, leverage = None, np.full(len(counts.events), len(x) / len(counts.events))
    for _ in range(2):
        padded = counts.padded(leverage)
        last = deque(climb(x, padded, intercept, point and point[:2]), maxlen=1)
        if not last:
            return None
        point = last[0]
        leverage = padded.scores(point.eta)[1] * point.basis.row_products(point.root, point.root)
    return point


def information_root(basis: Basis, counts: Counts, eta: Array) -> Array | None:
    return inverse_root(basis.products(counts.scores(eta)[1]), most_inflation=1e12)


def _newton_step(place: Place, held: Array | None) -> Array:
    """It is at right angles to `held`."""
    basis, counts, eta, root = place.basis, place.counts, place.eta, place.root
    gradient, leverage = place.gradient()
    first = counts.information_slopes(eta)
    second = first**2 + (counts.information_slopes(eta + NUDGE) - counts.information_slopes(eta - NUDGE)) / (2 * NUDGE)
    slopes, bends = counts.scores(eta)[1] * first, counts.curvatures(eta)[1] - leverage * second / 2

    def free(vector: Array) -> Array:
        return vector if held is None else vector - held * (held @ vector) / (held @ held)

    def curvature(direction: Array) -> Array:
        move = basis.combined(root @ direction)
        change = root.T @ basis.products(slopes * move) @ root  # in the information
        through_others = slopes * basis.row_products(root, root @ change)
        return free(basis.totals(bends * move + through_others / 2) @ root)

    return _conjugate_gradients(curvature, free(gradient))


def _conjugate_gradients(times: Callable[[Array], Array], gradient: Array) -> Array:
    """It solves only as closely as Newton's method needs, and stops short where the surface is not concave."""
    step, left, direction = np.zeros_like(gradient), gradient, gradient
    size = float(np.linalg.norm(gradient))
    for _ in gradient:
        if np.linalg.norm(left) <= max(min(0.1, size) * size, 1e-14):
            break
        image = times(direction)
        if (bend := direction @ image) <= 0:
            return step + direction
        share = left @ left / bend
        step, before, left = step + share * direction, left, left - share * image
        direction = left + (left @ left) / (before @ before) * direction
    return step
