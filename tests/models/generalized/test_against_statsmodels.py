"""Seeded problems that combine the options, to 8 digits."""

import warnings
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.oneway import anova_generic

import xlreg

ERRORS = ["classical", "quasi", "HC0", "HC1", "HC2", "HC3", "newey-west", "cluster"]


def close(got, expected):
    np.testing.assert_allclose(np.array(got, float), expected, rtol=1e-8, atol=1e-12)


class Problem:
    def __init__(self, seed, is_probit=False):
        rng = np.random.default_rng(seed)
        n, self.kind = rng.integers(150, 300), ["words", "trials", "counts", "exposure"][seed % 4]
        self.errors = ERRORS[seed // 4 % len(ERRORS)]
        a, b, site = rng.normal(size=n), rng.uniform(1, 50, n), rng.integers(0, 3, n)
        size = rng.integers(1, 20, n) if self.kind in ("trials", "exposure") else np.ones(n, int)
        eta = 0.5 * a - 0.2 * np.log(b) + 0.3 * site
        self.is_logistic = self.kind in ("words", "trials")
        y = rng.binomial(size, 1 / (1 + np.exp(-eta))) if self.is_logistic else rng.poisson(size * np.exp(eta))
        weights = rng.uniform(0.5, 3, n) if rng.random() < 0.5 else None
        firm, excluded, self.intercept = rng.integers(0, 25, n), rng.random(n) < 0.1, bool(rng.random() < 0.8)
        self.x = {"a": a, "b": b, "site": np.array(list("pqr"))[site].tolist()}
        self.y = np.where(y, "Yes", "No").tolist() if self.kind == "words" else y
        self.options = {"terms": "a*site + ln(b)", "intercept": self.intercept, "weights": weights, "exclude": excluded}
        self.options |= {"cluster": firm} if self.errors == "cluster" else {"errors": self.errors}
        self.options |= {"words": {}, "counts": {"model": "poisson"}}.get(self.kind, {self.kind: size})
        self.options |= {"model": "probit"} if is_probit else {}
        self.link = sm.families.links.Probit() if is_probit else sm.families.links.Logit()

        self.used = used = ~excluded
        levels = {f"site={name}": 1.0 * (site == code) for code, name in enumerate("pqr") if code or not self.intercept}
        columns = {"Intercept": np.ones(n)} if self.intercept else {}
        columns |= {"a": a, **levels, "ln(b)": np.log(b), "a:site=q": a * (site == 1), "a:site=r": a * (site == 2)}
        self.columns = {name: values[used] for name, values in columns.items()}
        self.events, self.size, self.firm = y[used], size[used], firm[used]
        self.weights = np.ones(used.sum()) if weights is None else weights[used]

    def peer(self, columns, **how):
        x = np.column_stack(list(columns))
        if self.is_logistic:
            model = sm.GLM(
                self.events / self.size, x, sm.families.Binomial(self.link), var_weights=self.weights * self.size
            )
        else:
            model = sm.GLM(self.events, x, sm.families.Poisson(), exposure=self.size, var_weights=self.weights)
        with warnings.catch_warnings(action="ignore"):
            return model.fit(model.fit(tol=1e-12).params, tol=1e-13, **how)

    def covariance(self, peer):
        """statsmodels gives HC0 for every HC of a GLM, so the corrections are made here from its parts."""
        scores, bread = peer.model.score_obs(peer.params), peer.cov_params()
        (n, k), leverage = scores.shape, peer.get_hat_matrix_diag(observed=False)
        if self.errors in ("classical", "quasi"):
            return bread * (peer.pearson_chi2 / (n - k) if self.errors == "quasi" else 1)
        if self.errors in ("cluster", "newey-west"):
            lags = {"maxlags": int(4 * (n / 100) ** (2 / 9)), "use_correction": False}
            kind, how = ("cluster", {"groups": self.firm}) if self.errors == "cluster" else ("HAC", lags)
            return self.peer(self.columns.values(), cov_type=kind, cov_kwds=how).cov_params()
        scores = scores / (1 - leverage[:, None]) ** {"HC2": 0.5, "HC3": 1}.get(self.errors, 0)
        return bread @ scores.T @ scores @ bread * (n / (n - k) if self.errors == "HC1" else 1)


@pytest.mark.parametrize(
    "seed", [*range(32), *(pytest.param(seed, marks=pytest.mark.system) for seed in range(32, 320))]
)
def test_random_problems(seed):
    problem = Problem(seed)
    model, peer = xlreg.fit(problem.x, problem.y, **problem.options), problem.peer(problem.columns.values())
    table, covariance = model.coef(), problem.covariance(peer)
    df = {"quasi": peer.df_resid, "cluster": len(set(problem.firm)) - 1}.get(problem.errors, np.inf)
    order = [table["Term"].index(name) for name in problem.columns]
    errors = np.sqrt(covariance.diagonal())
    close(np.take(table["Coefficient"], order), peer.params)
    close(np.take(table["Std error"], order), errors)
    close(np.take(table["Ratio upper"], order), np.exp(peer.params + stats.t.ppf(0.975, df) * errors))
    close(model.value("Deviance"), peer.deviance)
    close(model.value("Dispersion"), peer.pearson_chi2 / peer.df_resid)

    rows = model.residuals()
    close(rows["Leverage"][problem.used], peer.get_hat_matrix_diag(observed=False))
    # The peer's deviances cancel near zero, and their roots would magnify that.
    close(*(each * np.abs(each) for each in (rows["Deviance residual"][problem.used], peer.resid_deviance)))
    close(rows["Pearson residual"][problem.used], peer.resid_pearson)

    if problem.errors in ("classical", "quasi"):
        statistic = problem.peer(list(problem.columns.values())[:-2]).deviance - peer.deviance
        statistic /= peer.pearson_chi2 / peer.df_resid if problem.errors == "quasi" else 1
    else:
        statistic = peer.params[-2:] @ np.linalg.solve(covariance[-2:, -2:], peer.params[-2:])
    if problem.errors == "cluster":  # Hotelling's
        statistic, df = statistic * (df - 1) / df, df - 1
    p = stats.chi2.sf(statistic, 2) if df == np.inf else stats.f.sf(statistic / 2, 2, df)
    close(model.effects().cell("a:site", "p"), p)


@pytest.mark.parametrize("seed", [0, 1, 5, 20])
def test_probit(seed):
    problem = Problem(seed, is_probit=True)
    model, peer = xlreg.fit(problem.x, problem.y, **problem.options), problem.peer(problem.columns.values())
    table, rows = model.coef(), model.residuals()
    order = [table["Term"].index(name) for name in problem.columns]
    near = partial(np.testing.assert_allclose, rtol=1e-6, atol=1e-8)  # the peer's scoring steps stop short
    near(np.take(table["Coefficient"], order), peer.params)
    near(np.take(table["Std error"], order), np.sqrt(problem.covariance(peer).diagonal()))
    near(model.value("Deviance"), peer.deviance)
    near(rows["Fitted"][problem.used], peer.fittedvalues)
    near(rows["Leverage"][problem.used], peer.get_hat_matrix_diag(observed=False))
    near(rows["Pearson residual"][problem.used], peer.resid_pearson)
    assert "Odds ratio" not in table.header and "NORMSDIST(" in model.equation()


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 7, 8, 9])
def test_groups_are_tested_by_raos_score_or_by_welchs_test(seed):
    problem = Problem(seed)
    options = problem.options | {"terms": "a + ln(b)", "intercept": True}
    pairs = [each for pair in options.items() if pair[1] is not None for each in pair]
    table = xlreg.call("REG.GROUPS", problem.x, problem.y, "site", *pairs)

    site, shared = np.array(problem.x["site"])[problem.used], [1, problem.columns["a"], problem.columns["ln(b)"]]
    own = [[column * (site == name) for name in "pqr"] for column in shared]
    problem.columns = dict(enumerate(1.0 * each for three in own for each in three))
    free = problem.peer(problem.columns.values())
    close([row[2:5] for row in table[1:4]], free.params.reshape(3, 3).T)
    df = free.df_resid if problem.errors == "quasi" else np.inf
    for at, got in enumerate(table[4][2:5]):
        if problem.errors in ("classical", "quasi"):
            others = [each for place, three in enumerate(own) if place != at for each in three]
            tied = problem.peer([sum(own[at]), *others]).params
            start = np.insert(tied[1:], 3 * at, tied[[0, 0, 0]])
            score = free.model.score(start, scale=1)
            statistic = score @ np.linalg.solve(-free.model.hessian(start, scale=1, observed=False), score)
            statistic /= free.pearson_chi2 / df if problem.errors == "quasi" else 1
        else:
            corrected = ["HC3" if each is problem.errors else each for each in pairs]
            errors = xlreg.call("REG.GROUPS", problem.x, problem.y, "site", *corrected, "show", "Std error")
            values, spreads = (np.array([row[2 + at] for row in each[1:4]]) for each in (table, errors))
            sizes = np.array([row[1] for row in table[1:4]]) - 2  # so that each has its residual df
            close(got, anova_generic(values, sizes * spreads**2, sizes).pvalue)
            continue
        close(got, stats.chi2.sf(statistic, 2) if df == np.inf else stats.f.sf(statistic / 2, 2, df))


def test_powers_of_years_come_back_in_years():
    rng = np.random.default_rng(0)
    year = rng.integers(1990, 2025, 200)
    y = rng.poisson(np.exp(1 + 0.002 * (year - 2005) ** 2))
    model = xlreg.fit({"year": year}, y, model="poisson", terms="poly(year,2)")
    a, b, c = sm.GLM(y, np.vander(year - 2005, 3, increasing=True), sm.families.Poisson()).fit(tol=1e-13).params
    close(model.coef()["Coefficient"], [a - 2005 * b + 2005**2 * c, b - 2 * 2005 * c, c])
    close(model.forecast(2010), np.exp(a + 5 * b + 25 * c))
    close(model.coef()["VIF"][1:], model.vif()["VIF"])


@pytest.mark.parametrize("model", ["logistic", "poisson"])
def test_many_rows_keep_their_digits(model):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(40_000, 3))
    y = rng.poisson(np.exp(x @ [0.5, -0.4, 0.1] - 1)).clip(max=1 if model == "logistic" else None)
    peer = (sm.Logit if model == "logistic" else sm.Poisson)(y, sm.add_constant(x)).fit(disp=False, tol=1e-13)
    table = xlreg.fit(x, y, model=model).coef()
    close([table["Coefficient"], table["Std error"]], [peer.params, peer.bse])
