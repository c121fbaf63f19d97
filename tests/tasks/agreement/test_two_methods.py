import numpy as np
import pytest
from scipy import stats

from tests.reports.reports import columns, fitted
from tests.samples import refusal, spilled
from tests.tasks.calibrate.test_report import report_of
from xlreg.numerics import agreement
from xlreg.results.glossary import laboratory
from xlreg.results.report import Charts


def test_agreement_agrees_with_brute_force():
    random = np.random.default_rng(2)
    truth = random.uniform(10, 90, 31)
    x, y = truth + random.normal(0, 2, 31), 3 + 1.1 * truth + random.normal(0, 4, 31)

    def slope(x, y):
        across, up = np.linalg.svd(np.c_[x - x.mean(), (y - y.mean()) / 2])[2][0]
        return 2 * up / across

    table = spilled("AGREEMENT", x, y, ratio=4)
    others = np.array([slope(np.delete(x, row), np.delete(y, row)) for row in range(31)])
    margin = stats.t.ppf(0.975, 29) * others.std() * 30**0.5
    assert list(table["Deming slope"].values()) == pytest.approx(slope(x, y) + np.array([0, -margin, margin]))
    assert table["Passing-Bablok slope"]["Value"] == pytest.approx(
        1 / spilled("AGREEMENT", y, x)["Passing-Bablok slope"]["Value"]
    )
    assert table["Upper limit of agreement"]["Value"] == pytest.approx(
        np.mean(y - x) + 1.959964 * np.std(y - x, ddof=1)
    )
    assert "cannot use the option weights" in refusal("AGREEMENT", x, y, "weights", "1/x")[1]


@pytest.mark.parametrize("n", [8, 20])
@pytest.mark.system
def test_the_intervals_of_agreement_cover(n):
    rng, hits = np.random.default_rng(0), []
    for _ in range(600):
        x, y = rng.uniform(-5, 25, n) + rng.normal(0, 1, (2, n))
        intercept, limit = agreement.passing_bablok(x, y, 0.95)[1], agreement.bland_altman(y - x, 0.95)[2]
        hits.append([intercept.lower <= 0 <= intercept.upper, limit.lower < 1.96 * 2**0.5 < limit.upper])
    assert np.mean(hits, axis=0).min() >= 0.93


def test_a_proportional_bias_is_not_also_called_constant_and_the_first_screen_tells_of_it():
    random = np.random.default_rng(2)
    truth = random.uniform(10, 90, 40)
    model = fitted(columns(old=truth + random.normal(size=40), new=1.1 * truth + random.normal(size=40)))
    report = report_of(model, agreement=True)
    assert report.card[laboratory.CONSTANT_BIAS].result == "OK"
    assert report.summary.sentences[-1].startswith("Caution (proportional bias)")
    assert not any("stand in" in sentence for sentence in report.summary.sentences)


@pytest.mark.parametrize(("bias", "verdict"), [(0, "OK"), (5, "Caution")])
def test_a_comparison_of_methods_has_its_two_plots_and_its_own_card(bias, verdict):
    random = np.random.default_rng(1)
    truth = random.uniform(10, 90, 40)
    model = fitted(columns(old=truth + random.normal(size=40), new=truth + bias + random.normal(size=40)))
    report = report_of(model, agreement=True)
    blocks = [*report.summary.below, *(block for section in report.sections for block in section.blocks)]
    plots = [report.summary.plot, *(plot for block in blocks if isinstance(block, Charts) for plot in block.plots)]
    assert [plot.title for plot in plots[:2]] == ["new against old", "Difference against mean"]
    assert report.card[laboratory.CONSTANT_BIAS].result == verdict
    assert report.formula.startswith("=REG.AGREEMENT(")
