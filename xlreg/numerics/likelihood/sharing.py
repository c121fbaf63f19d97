"""Groups of rows, fitted with some coefficients in common while the others are free to differ."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlreg.numerics.groups import common_value
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.likelihood.newton import MOST_HALVINGS, MOST_STEPS
from xlreg.numerics.precise import Array, Pair, lengths, quiet

RIDGE = 1e-12  # beside the whole data's information: it lets a step be taken where a group has none
LAST_GAIN = 1e-11  # in the deviance


@quiet
def score_for_sharing(whole: LikelihoodFit, groups: Sequence[LikelihoodFit], directions: Array) -> float:
    """Rao's statistic is the fall in the deviance that the shared fit's slopes promise, if the groups are set free.

    That fit is found by Newton's method in all the groups at once, with steps that keep the coefficients common.
    `directions` has their rows of the whole fit's root.
    """
    sizes = np.array([group.n for group in groups])
    starts, directions = sizes.cumsum() - sizes, directions / lengths(directions)[:, None]
    events, exposures = (
        np.concatenate(each) for each in zip(*((g.counts.events, g.counts.sizes) for g in groups), strict=True)
    )
    counts = replace(whole.counts, events=events, sizes=exposures)
    eta, rows = whole.at([Pair(np.concatenate([g.x[at].high for g in groups])) for at in range(len(whole.x))])
    deviance, spans = counts.deviances(eta).sum(), list(map(slice, starts, starts + sizes))

    def inverses(weights: Array) -> Array:
        scaled = rows * np.sqrt(weights)[:, None]
        products = np.array([own.T @ own for own in map(scaled.__getitem__, spans)])
        return np.linalg.inv(products + RIDGE * np.eye(whole.rank)).astype(float)

    for _ in range(MOST_STEPS):
        slopes, curvatures = counts.curvatures(eta)
        scores = np.add.reduceat(rows * slopes[:, None], starts)
        covariances = inverses(curvatures)
        free, along = _times(covariances, scores), covariances @ directions.T
        wanted, precisions = free @ directions.T, np.linalg.inv(directions @ along).astype(float)
        steps = free + _times(along @ precisions, common_value(wanted, precisions) - wanted)
        move = np.vecdot(rows, steps.repeat(sizes, axis=0))
        if np.vdot(steps, scores) < LAST_GAIN * max(1.0, deviance / 1000):
            slopes, information = counts.scores(eta + move)
            scores = np.add.reduceat(rows * slopes[:, None], starts)
            return float(np.vdot(scores, _times(inverses(information), scores)))
        for _ in range(MOST_HALVINGS):
            if (lower := counts.deviances(eta + move).sum()) <= deviance:
                break
            move /= 2
        eta, deviance = eta + move, lower
    return np.nan


def _times(matrices: Array, vectors: Array) -> Array:
    return np.asarray(np.vecdot(matrices, vectors[:, None]))
