"""A model that gives only its arithmetic gets the functions and the report, and is refused where it lacks a part."""

from functools import cached_property

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import xlreg
from tests.samples import column, plant, refusal, sheet, spilled
from xlreg import options
from xlreg.cells.arrays import as_range
from xlreg.checks import card_of
from xlreg.files.new_workbook import zipped
from xlreg.finding.selection import Selection
from xlreg.functions import CATALOGUE
from xlreg.functions.cache import MODELS
from xlreg.models import kinds
from xlreg.models.generalized.binary import BinaryModel
from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.model import Model
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.likelihood.links import PROBIT
from xlreg.options import Questions, model_options
from xlreg.reports.xlsx.render import render
from xlreg.results.glossary import outcomes
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

DATA = plant()
CELLS = sheet(a=DATA["a"], b=DATA["b"], site=DATA["site"], y=DATA["y"])
NEW_X = [["a", "b", "site"], [2.5, 1.0, "east"]]


class Plain(TermsModel):
    """Least squares, as a newcomer would write it."""

    key, kind = "plain", "a plain model"

    @cached_property
    def design_coefficients(self):
        x = np.array([each.rounded for each in self.columns]).T
        inverse = np.linalg.pinv(x)
        values = inverse @ self.observed
        return Estimates(values, inverse * np.linalg.norm(self.observed - x @ values) / np.sqrt(self.n - len(values)))

    @property
    def df(self):
        return self.residual_df


class WithoutErrors(Plain):
    has_errors = False

    @cached_property
    def design_coefficients(self):
        return Estimates.without_errors(super().design_coefficients.values)


class WithOwnDf(Plain):
    def df_of(self, estimates):
        return 3.0 + np.arange(len(estimates.values))


class WithLevels(Plain):
    outcome_levels = ("Low", "High")

    @property
    def response(self):
        return 1.0 * (self.y.values > 30)

    def probabilities(self, points):
        high = stats.norm.cdf(self.fitted_at(points) - 30)
        return np.column_stack([1 - high, high])


class Smoother(Model):
    key, kind, has_errors = "smoother", "a smoother", False
    names, coefficients = (), Estimates.without_errors(np.empty(0))

    def predict(self, points):
        nearness = np.exp(-((points["a"][:, None] - self.values["a"]) ** 2))
        return Prediction(Estimates.without_errors(nearness @ self.observed / nearness.sum(axis=1)), np.nan)


class Twin(BinaryModel, GeneralizedModel):
    """The probit, under a name that nothing else knows."""

    key, kind = "twin", "a twin model"
    link, ratio_field = PROBIT, None


@pytest.fixture
def use(monkeypatch):
    def use(model):
        MODELS.clear()
        monkeypatch.setitem(kinds.HOMES, "linear", (__name__, model.__name__))

    yield use
    MODELS.clear()


@pytest.mark.parametrize(
    "call, terms, label",
    [
        (["COEF"], "a*site + b", "p"),
        (["COEF"], "a + b", "VIF"),
        (["EFFECTS"], "a*site + b", "p"),
        (["PAIRS", "site"], "a + site", "Lower 95%"),
        (["MEANS", "site"], "a*site", "Upper 95%"),
        (["PREDICT", NEW_X], "poly(a,2) + b + site", "CI lower"),
        (["RESIDUALS"], "a + b", "Residual"),
    ],
)
def test_coefficients_and_their_covariance_give_what_the_linear_model_does(use, call, terms, label):
    name, *arguments = call
    expected = spilled(name, CELLS, "y", *arguments, terms=terms)
    use(Plain)
    found = spilled(name, CELLS, "y", *arguments, terms=terms)
    assert found.keys() == expected.keys()
    assert column(found, label) == pytest.approx(column(expected, label))


def test_a_new_link_reads_words_and_gets_the_checks_of_a_yes_or_no(monkeypatch):
    monkeypatch.setitem(kinds.HOMES, "twin", (__name__, "Twin"))
    monkeypatch.setitem(options.MODELS, "twin", options.TWO_WORDS)
    separated = as_range(sheet(a=DATA["a"], y=np.where(DATA["a"] > np.median(DATA["a"]), "Yes", "No")))
    twin, probit = (card_of(kinds.read_model(separated, "y", options.Options(model=key))) for key in ("twin", "probit"))
    assert twin[outcomes.SEPARATION].result == "Problem"
    assert twin == probit


def test_a_function_that_needs_what_a_model_lacks_says_so(use):
    use(Plain)
    assert "A plain model has no AICc. So REG.STEPWISE cannot be used." in refusal("STEPWISE", CELLS, "y")[1]
    assert "no analysis of variance" in refusal("ANOVA", CELLS, "y")[1]
    assert "influence" in refusal("UNUSUAL", CELLS, "y")[1]
    with pytest.raises(xlreg.XlregError, match="no R-squared"):
        xlreg.fit(CELLS, "y").rsq()


def test_a_model_with_no_errors_shows_no_p(use):
    use(WithoutErrors)
    assert xlreg.call("COEF", CELLS, "y")[0] == ["Term", "Coefficient", "VIF"]
    assert xlreg.call("PREDICT", CELLS, "y", NEW_X)[0] == ["Point", "Fitted", "Note"]
    assert xlreg.call("MEANS", CELLS, "y", "site")[0] == ["Level", "Mean"]
    for name, *arguments in (["EFFECTS"], ["HYPOTHESIS", "a = 0"], ["PAIRS", "site"]):
        assert "no standard errors" in refusal(name, CELLS, "y", *arguments)[1]


def test_each_estimate_may_have_its_own_df(use):
    use(WithOwnDf)
    table = spilled("COEF", CELLS, "y", terms="a + b")
    assert column(table, "df") == [3, 4, 5]
    assert_allclose(column(table, "p"), 2 * stats.t.sf(np.abs(column(table, "t")), [3, 4, 5]))
    pairs = spilled("PAIRS", CELLS, "y", "site")
    expected = stats.studentized_range.sf(np.abs(column(pairs, "t")) * 2**0.5, 3, [3, 4, 5])
    assert_allclose(column(pairs, "p"), expected, rtol=1e-6)


def test_a_row_may_have_a_probability_for_each_level(use):
    use(WithLevels)
    for table in spilled("PREDICT", CELLS, "y", NEW_X), spilled("RESIDUALS", CELLS, "y"):
        assert_allclose(np.add(column(table, "Low"), column(table, "High")), 1)


@pytest.mark.parametrize("model", [Plain, WithoutErrors, WithOwnDf, WithLevels, Smoother])
def test_every_function_gives_cells_or_a_refusal_and_there_is_a_report(use, model):
    use(model)
    arguments = {"new_x": NEW_X, "new_y": 30, "name": "n", "text": "a = 0", "terms_1": "a", "terms_2": "a + b"}
    arguments |= {"group": "site", "window": 9, "category": "site", "goal": "max", "list": ["a", "a + b"]}
    for name, function in CATALOGUE.items():
        own = [arguments[each.name] for each in function.arguments[2:] if each.name in arguments]
        assert xlreg.call(name, CELLS, "y", *own) is not None
    report = compose(fit_study(Selection(as_range(CELLS), "y", model_options(), Questions())), Source("book.xlsx"))
    assert {"statistics", "residuals"} <= {section.title.key for section in report.sections}
    assert zipped(render(report, "Regression"))
