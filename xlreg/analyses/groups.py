"""Are the groups equal? A fit that shares some coefficients is compared with one that leaves them free."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.errors import XlregError
from xlreg.models.model import Brief, Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import Estimates, JointTest, deviance_test, related_test, welch_test
from xlreg.numerics.precise import lengths
from xlreg.reading.dataset import Variable

NO_TEST = JointTest(0, np.nan, np.nan, np.nan)


def members_of(group: Variable) -> list[NDArray[np.intp]]:
    """Return the positions of each level's rows."""
    if len(group.levels) > limits.GROUPS:
        raise XlregError(f"There are {len(group.levels):,} groups; the limit is {limits.GROUPS:,}.")
    codes = group.values.astype(np.intp)
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


class GroupComparison:
    """`fits` has the model in each set of rows, and `briefs` their figures; None where it cannot be fitted."""

    def __init__(self, model: Model, members: Sequence[NDArray[np.intp]]) -> None:
        self.model, self.fits = model, model.group_fits(members)
        self.briefs = [self._brief(fit) if fit else None for fit in self.fits]
        self._fitted = [(fit, brief) for fit, brief in zip(self.fits, self.briefs, strict=True) if fit and brief]

    def _brief(self, fit: Model) -> Brief | None:
        """A coefficient that is tangled with another in this group alone does not mean what it does elsewhere."""
        brief, whole = fit.brief(), self.model
        if not (isinstance(fit, TermsModel) and isinstance(whole, TermsModel) and fit.dependencies):
            return brief
        lost = np.zeros(len(brief.names))
        for column, others in fit.dependencies.items():
            if column not in whole.dependencies:
                lost[others] = np.nan
        brief = brief._replace(coefficients=brief.coefficients + lost, errors=brief.errors + lost)
        return None if np.isnan(brief.coefficients[fit.places_of_terms(fit.design.terms)]).all() else brief

    def test_equal(self, names: Sequence[str]) -> JointTest:
        """Test that these coefficients are the same in all the groups that have them, while the others are free."""
        if not (self.model.has_errors and self._fitted and set(names) <= set(self._fitted[0][1].names)):
            return NO_TEST
        places = [self._fitted[0][1].names.index(name) for name in names]
        fits = [fit for fit, brief in self._fitted if not math.isnan(sum(brief.coefficients[at] for at in places))]
        if len(fits) < 2 or not any((fit.standard_errors[places] > 0).all() for fit in fits):
            return NO_TEST
        if len(self.model.data.roles.get("cluster", ())) > 1:  # the groups' errors are related in two ways at once
            return NO_TEST
        if self.model.data.cluster and _share_clusters(fits):
            return _test_by_clusters(fits, places)
        if self.model.sandwich or (gain := self.model.cost_of_sharing(fits, names)) is None:
            return _test_by_errors(fits, places)
        return deviance_test(gain, (len(fits) - 1) * len(names), *self._pooled_dispersion)

    @cached_property
    def _pooled_dispersion(self) -> tuple[float, float]:
        """Return the dispersion within all the groups, and its df."""
        if self._fitted[0][0].df == np.inf:
            return 1.0, np.inf
        measured = [fit for fit, _ in self._fitted if np.isfinite(fit.dispersion)]
        squares, spare = sum(fit.dispersion * fit.residual_df for fit in measured), sum(f.residual_df for f in measured)
        return squares / (spare or np.nan), sum(fit.df for fit in measured)


def _test_by_errors(fits: Sequence[Model], places: list[int]) -> JointTest:
    """A group with no rows to spare has no errors of its own, and is left out."""
    known = [each for fit in fits if np.isfinite((each := _own_errors(fit, places))[0].root).all()]
    if len(known) < 2:
        return NO_TEST
    estimates, dfs = zip(*known, strict=True)
    return welch_test(estimates, np.array(dfs))


def _own_errors(fit: Model, places: list[int]) -> tuple[Estimates, float]:
    """Give a group's estimates and their df. Its robust errors are too small, unless corrected as HC3 is."""
    estimates, sandwich = fit.coefficients.part(places), fit.sandwich
    if not sandwich:
        return estimates, fit.df
    df = min(fit.df, fit.residual_df)
    if sandwich.is_clustered or not fit.influence or np.isnan(pulls := fit.influence.pulls[places]).any():
        return estimates, df
    root = pulls / (1 - fit.influence.leverage)
    if sandwich.errors == "newey-west":
        span = sandwich.lags_for(fit.n) + 1
        root, df = sandwich.scores(root, np.ones(fit.n), None, 0), df * 3 * span / (2 * span**2 + 1)  # Bartlett's
    return estimates._replace(root=root), df


def _clusters_of(fit: Model) -> NDArray[np.intp]:
    return fit.data.cluster.values.astype(np.intp) if fit.data.cluster else np.empty(0, np.intp)


def _share_clusters(fits: Sequence[Model]) -> bool:
    each = np.concatenate([np.unique(_clusters_of(fit)) for fit in fits])
    return len(np.unique(each)) < len(each)


def _test_by_clusters(fits: Sequence[Model], places: list[int]) -> JointTest:
    """Groups that share clusters have related errors, so each group's are split up by cluster."""
    fewest = min(len(np.unique(_clusters_of(fit))) for fit in fits)
    count, estimates = max(_clusters_of(fit).max() for fit in fits) + 1, []
    for fit in fits:
        if not fit.influence or (len(fits) - 1) * len(places) >= fewest:
            return NO_TEST
        sums = np.array([np.bincount(_clusters_of(fit), row, count) for row in fit.influence.pulls[places]], float)
        own = fit.coefficients.part(places)
        estimates.append(Estimates(own.values, sums * (own.errors / lengths(sums))[:, None]))
    return related_test(estimates, fewest)
