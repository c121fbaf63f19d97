import numpy as np
import pytest

import xlreg
from xlreg import limits
from xlreg.checks import card_of
from xlreg.errors import XlregError
from xlreg.results.glossary import comparisons, diagnosis

RANDOM = np.random.default_rng(3)
SUBJECT, ITEM, DAY = RANDOM.integers(0, 14, 150), RANDOM.integers(0, 9, 150), RANDOM.integers(0, 8, 150)
COLUMNS = {"subject": SUBJECT, "test item": ITEM, "day": DAY, "arm": SUBJECT % 3, "w": RANDOM.uniform(1, 3, 150)}
LEVELS, SLOPES, ITEMS = RANDOM.normal(0, [[2], [0.7], [1]], (3, 14))
COLUMNS["y"] = 5 + DAY + LEVELS[SUBJECT] + SLOPES[SUBJECT] * DAY + ITEMS[ITEM] + RANDOM.normal(size=150)


def table(**columns):
    return [list(columns), *np.array(list(columns.values())).T.tolist()]


def fit(random, terms="day", **options):
    return xlreg.fit(table(**COLUMNS), "y", terms=terms, random=random, **options)


def gauge(part_sd=3.0, operator_sd=1.0):
    part, operator, _ = np.indices((8, 5, 2)).reshape(3, -1)
    random = np.random.default_rng(1)
    y = random.normal(0, part_sd, 8)[part] + random.normal(0, operator_sd, 5)[operator]
    y += random.normal(size=40)[5 * part + operator] + random.normal(0, 0.5, 80)
    return table(Part=part, Operator=operator, y=y), y.reshape(8, 5, 2)


@pytest.mark.parametrize("sds", [(3, 1), (3000, 300)])
def test_a_balanced_gauge_study_has_the_variances_of_its_mean_squares(sds):
    cells, y = gauge(*sds)
    means = y.mean(axis=2)
    residual = y.var(axis=2, ddof=1).mean()
    both = 2 * ((means - means.mean(0) - means.mean(1)[:, None] + means.mean()) ** 2).sum() / 28
    part, operator = 10 * means.mean(1).var(ddof=1), 16 * means.mean(0).var(ddof=1)
    expected = np.array([(part - both) / 10, (operator - both) / 16, (both - residual) / 2, residual])
    found = xlreg.fit(cells, "y", random="Part + Operator + Part:Operator")
    variances = found.variances()
    assert list(variances["Source"]) == ["Part", "Operator", "Part:Operator", "Residual"]
    assert variances["Variance"] == pytest.approx(expected, rel=1e-5)
    assert variances["Percent"] == pytest.approx(100 * expected / expected.sum(), rel=1e-5)
    df = (part + operator - both) ** 2 / (part**2 / 7 + operator**2 / 4 + both**2 / 28)
    assert found.coef()["df"][0] == pytest.approx(df, rel=1e-3)


def test_a_balanced_split_plot_has_the_classical_tests():
    block, whole, sub = np.indices((5, 3, 4)).reshape(3, -1)
    random = np.random.default_rng(2)
    y = random.normal(0, 3, 5)[block] + random.normal(0, 2, 15)[3 * block + whole] + random.normal(size=60)
    cells, plots = table(B=block, V=whole, N=sub, y=y), table(B=block[::4], V=whole[::4], y=y.reshape(-1, 4).mean(1))
    found = xlreg.fit(cells, "y", terms="factor(V)*factor(N)", random="B/V")
    of_plots = xlreg.fit(plots, "y", terms="factor(V) + factor(B)")
    assert found.effects()["Residual df"] == pytest.approx([8, 36, 36], rel=1e-3)
    assert found.effects()["F"][0] == pytest.approx(of_plots.effects()["F"][0], rel=1e-5)
    assert found.pairs("V")["p"] == pytest.approx(of_plots.pairs("V")["p"], rel=1e-3)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}])
def test_slopes_and_crossed_effects_agree_with_the_whole_covariance_matrix(options):
    model = fit("day | subject + day | [test item]", **options).model
    x, y, noise = np.c_[np.ones(150), DAY], COLUMNS["y"], 1 / COLUMNS["w"] if options else np.ones(150)
    z = np.c_[np.ones(150), (DAY - DAY.mean()) / DAY.std()]

    def solved(parameters):
        roots = zip(parameters[1:].reshape(2, 2, 2), (SUBJECT, ITEM), strict=True)
        v = np.diag(parameters[0] ** 2 * noise) + sum(z @ a @ a.T @ z.T * (g[:, None] == g) for a, g in roots)
        information = x.T @ np.linalg.solve(v, x)
        b = np.linalg.solve(information, x.T @ np.linalg.solve(v, y))
        pulls = np.linalg.solve(v, y - x @ b)
        deviance = np.linalg.slogdet(v)[1] + np.linalg.slogdet(information)[1] + (y - x @ b) @ pulls
        return deviance, b, np.linalg.inv(information), parameters[0] ** 2 * noise * pulls

    best = np.append(model.s, model.fit.roots)
    least, b, covariance, misses = solved(best)
    assert model.coefficients.values == pytest.approx(b)
    assert model.coefficients.covariance == pytest.approx(covariance)
    assert model.misses == pytest.approx(misses)
    assert all(solved(best + step)[0] > least - 1e-9 for step in 1e-3 * np.r_[np.eye(9), -np.eye(9)])


def test_the_units_of_y_and_of_a_slope_change_nothing():
    moved = table(**COLUMNS | {"y": 1e-8 * (COLUMNS["y"] + 1e6), "day": 45000 + 30 * DAY})
    found = xlreg.fit(moved, "y", terms="day", random="day | subject")
    assert found.coef()["p"][1] == pytest.approx(fit("day | subject").coef()["p"][1], rel=1e-5)


def test_a_new_subject_is_predicted_with_every_variance():
    found = fit("day | subject")
    at_zero, variances = found.predict([[0]]), found.variances()["Variance"]
    margin = found.model.critical_t * np.sqrt(at_zero["Std error"][0] ** 2 + variances[0] + variances[2])
    assert at_zero["PI upper"][0] - at_zero["Fitted"][0] == pytest.approx(margin)
    assert at_zero["Note"][0] == "For a new subject"


def test_the_worksheet_formula_gives_the_scatter_of_a_prediction():
    model = fit("day | subject + test item").model
    formula = model.scatter_formula({"day": "6"}, "").replace("^", "**")
    assert eval(formula, {"SQRT": np.sqrt}) == pytest.approx(model.predict({"day": np.array([6.0])}).scatter[0])


def test_a_grouping_is_no_predictor_unless_the_terms_name_it():
    cells = table(subject=SUBJECT, day=DAY, y=COLUMNS["y"])
    assert xlreg.fit(cells, "y", random="(1 + Day | Subject)").model.names == ["Intercept", "day"]
    assert fit("day | subject", terms="factor(arm)").model.names == ["Intercept", "arm=1", "arm=2"]
    assert fit("(1|subject)", terms="1").model.names == ["Intercept"]


def test_a_variance_of_zero_gives_least_squares_and_a_caution():
    y = RANDOM.normal(size=(10, 4))
    cells = table(g=np.repeat(range(10), 4), x=np.tile(range(4), 10), y=(y - y.mean(axis=1, keepdims=True)).ravel())
    found = xlreg.fit(cells, "y", random="g")
    assert found.variances()["Variance"][0] == 0
    assert found.coef()["p"] == pytest.approx(xlreg.fit(cells, "y", terms="x").coef()["p"])
    assert card_of(found.model)[comparisons.VARIANCES].result == "Caution"
    assert card_of(fit("subject").model)[comparisons.VARIANCES].result == "OK"


@pytest.mark.parametrize("random", [None, "subject"])
def test_the_card_offers_each_subject_its_slope(random):
    cells = table(subject=SUBJECT, day=DAY, y=COLUMNS["y"] - ITEMS[ITEM])
    card = card_of(xlreg.fit(cells, "y", terms="day", random=random).model)
    assert card[diagnosis.INDEPENDENCE].remedy.options == {"random": "day | subject"}


@pytest.mark.parametrize(
    ("random", "options", "message"),
    [
        ("w", {}, "too few repeats"),
        ("subject + subject:arm", {}, "group the rows alike"),
        ("arm", {"terms": "factor(arm)"}, "already fit each level"),
        ("arm | subject", {}, "never varies within a level"),
        ("day | arm | subject", {}, "Write it like"),
        ("day |", {}, "Write it like"),
        ("subject +", {}, "Write it like"),
        ("subject/", {}, "no column"),
        ("subject", {"errors": "HC3"}, "cannot use the option errors"),
        ("subject", {"model": "robust"}, "random has no meaning"),
        ("subject", {"absorb": "arm"}, "has no meaning"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(random, options, message):
    with pytest.raises(XlregError, match=message):
        fit(random, **options)


def test_a_fit_that_does_not_settle_says_why():
    with pytest.raises(XlregError, match="fit y almost exactly"):
        xlreg.fit(table(subject=SUBJECT, day=DAY, y=DAY + LEVELS[SUBJECT]), "y", random="subject")


def test_the_limit_of_size(monkeypatch):
    monkeypatch.setattr(limits, "REML_WORK", 1000)
    with pytest.raises(XlregError, match="too large"):
        fit("subject + test item")


@pytest.mark.parametrize("call", [("PREDICT", 1), ("EFFECTS",), ("VALIDATE",), ("OPTIMUM", "max")])
def test_with_no_predictor_a_function_that_needs_one_says_so(call):
    assert "needs a predictor" in xlreg.call(call[0], gauge()[0], "y", *call[1:], "random", "Part + Operator")[0][-1]


@pytest.mark.parametrize("random", ["subject", "day | subject + [test item]", "arm/subject"])
def test_a_row_of_the_table_gets_its_own_levels_effects(random):
    rows = table(**COLUMNS)
    again, stranger = [*rows[1][:-1], None], [99, 99, rows[1][2], 99, 1, None]
    fitted = xlreg.fit([*rows, again, stranger], "y", terms="day", random=random, weights="w")
    _, *own, (of_stranger,) = fitted.fitted()
    np.testing.assert_allclose(np.ravel(own), fitted.residuals()["Fitted"][[*range(150), 0]], atol=1e-10)
    assert of_stranger == pytest.approx(fitted.forecast(float(DAY[0])))


def test_random_effects_alone_get_a_card_where_one_row_is_wild():
    part = np.repeat(list("ABCDEFGH"), 6)
    y = np.repeat(np.arange(8.0), 6) + np.random.default_rng(0).normal(0, 0.3, 48) + 4 * (np.arange(48) == 7)
    evidence = xlreg.fit({"part": part, "y": y}, "y", random="part").check().cell("Outliers", "Evidence")
    assert evidence.startswith("Row 9 lies") and "changes" not in evidence
