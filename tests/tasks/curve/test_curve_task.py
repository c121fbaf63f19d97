import numpy as np
import pytest
from scipy import optimize, stats

import xlreg
from tests.one_sheet import CellsAtHand
from tests.samples import refusal, sheet, spilled
from xlreg.cells.arrays import as_range
from xlreg.errors import NA, XlregError
from xlreg.results.glossary import curves
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.offers import likeliest_task
from xlreg.tasks.run import fit_study, select

DOSES = np.tile(np.geomspace(0.03, 100, 8), 4)
LOTS, IS_TEST = np.repeat(["Test", "Standard"], 16), np.arange(32) < 16
TIMES = np.array([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24])


def four(x, bottom, top, ec50, hill):
    return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)


def assay(ec50=4.0, hill=1.2, seed=0):
    y = four(DOSES, 5, 100, np.where(IS_TEST, ec50, 2), np.where(IS_TEST, hill, 1.2))
    return sheet(Dose=DOSES, Lot=LOTS, Signal=y + np.random.default_rng(seed).normal(0, 2, 32))


def report(rows, **asked):
    return compose(fit_study(select(CellsAtHand(as_range(rows).areas[0]), {"task": "curve", **asked})), Source(""))


def test_potency_and_shared_parameters_agree_with_scipy():
    y = np.array([row[2] for row in assay()[1:]])

    def parallel(x, bottom, top, hill, ec50, log_potency):
        return four(x, bottom, top, ec50 / np.exp(log_potency * IS_TEST), hill)

    found, covariance = optimize.curve_fit(parallel, DOSES, y, [5, 100, 1, 2, -0.5], ftol=1e-14)
    errors, table = np.sqrt(covariance.diagonal()), spilled("POTENCY", assay(), "Signal", "Lot")
    limits = np.exp(found[4] + stats.t.ppf([0.5, 0.025, 0.975], 27) * errors[4])
    assert list(table["Test"].values())[1:] == pytest.approx(limits, rel=1e-5)
    assert list(table["Standard"].values())[1:] == [1, "", ""]
    free = sum(xlreg.fit(DOSES[rows], y[rows], curve="4PL").value("SSE") for rows in (IS_TEST, ~IS_TEST))
    f = (np.sum((y - parallel(DOSES, *found)) ** 2) - free) / 3 / (free / 24)
    assert table["p (parallel)"]["EC50"] == pytest.approx(stats.f.sf(f, 3, 24), rel=1e-6)
    shared = spilled("GROUPS", assay(), "Signal", "Lot", curve="4PL", share="bottom; top; Hill", show="Std error")
    assert [shared["Standard"][name] for name in ("Bottom", "Top", "Hill", "EC50")] == pytest.approx(
        errors[:4], rel=1e-4
    )
    assert spilled("POTENCY", assay(), "Signal", "Lot", "Test")["Standard"]["Relative potency"] == pytest.approx(
        1 / limits[0]
    )


def test_potency_is_the_same_from_logs():
    logs = [["log dose", "Lot", "Signal"], *([np.log10(dose), *rest] for dose, *rest in assay()[1:])]
    from_logs, plain = (
        spilled("POTENCY", logs, "Signal", "Lot", curve="log 4PL"),
        spilled("POTENCY", assay(), "Signal", "Lot"),
    )
    assert from_logs["Test"] == pytest.approx(plain["Test"], rel=1e-6)


@pytest.mark.parametrize("most", [32, 3])
def test_sharing_gives_an_ec50_to_a_group_that_has_no_curve_of_its_own(most):
    rows = assay(ec50=150) if most > 3 else [row for row in assay() if row[1] != "Test" or 0.9 < row[0] < 10]
    found = spilled("POTENCY", rows, "Signal", "Lot")["Test"]
    assert found["Lower 95%"] < 2 / (150 if most > 3 else 4) < found["Upper 95%"] < 2 * found["Lower 95%"]


def test_a_group_that_never_responds_has_no_potency():
    rows = [[dose, lot, 4.0 + 0.1 * (at % 2) if lot == "Test" else y] for at, (dose, lot, y) in enumerate(assay())]
    assert spilled("POTENCY", rows, "Signal", "Lot")["Test"]["Relative potency"] == NA


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("share", "Top"), "parameters of a curve"),
        (("curve", "4PL", "share", "Slope"), "no parameter to share"),
        (("curve", "4PL", "share", "Top", "fix", "Top = 100"), "Only parameters that are fitted"),
    ],
)
def test_what_cannot_be_shared_is_refused(options, message):
    assert message in refusal("GROUPS", assay(), "Signal", "Lot", *options)[1]


def test_each_group_has_its_ec50_with_limits_and_all_are_on_one_log_plot():
    summary = report(assay()).summary
    alone = xlreg.fit([row for row in assay() if row[1] != "Standard"], "Signal", terms="Dose", curve="4PL").coef()
    for column in ("Lower 95%", "Upper 95%"):
        assert summary.below[0].cell("Test", column) == pytest.approx(alone.cell("EC50", column))
    assert summary.plot.x.is_log
    assert {"Test, fitted", "Standard, fitted"} <= {series.name for series in summary.plot.series}


@pytest.mark.parametrize(("hill", "verdict"), [(1.2, "OK"), (3, "Problem")])
def test_a_report_with_share_leads_with_the_potency_and_checks_that_the_curves_are_parallel(hill, verdict):
    made = report(assay(hill=hill), task=None, share="Bottom; Top; Hill")
    assert made.summary.headline.startswith("The relative potency of Test is 0.")
    assert made.card[curves.SHARING].result == verdict


@pytest.mark.parametrize(
    ("headers", "x", "y", "main"),
    [
        (("Dose", "y"), DOSES, four(DOSES, 5, 100, 2, 1.2), "EC50 is 2"),
        (("x", "y"), np.log10(DOSES) - 7, four(DOSES, 5, 100, 3, 1.2), "EC50 is 3"),
        (("Substrate", "Rate"), DOSES, four(DOSES, 0, 100, 2, 1), "Km is 2"),
        (("Hours", "Conc"), TIMES, 10 + 100 * 0.5 ** (TIMES / 3), "Half-life is 3"),
        (("Hours", "Conc"), TIMES, 60 * 0.5 ** (TIMES / 0.4) + 40 * 0.5 ** (TIMES / 5), "Slow half-life is 5"),
        (("Hours", "Conc"), TIMES, 100 * (0.5 ** (TIMES / 6) - 0.5 ** (TIMES / 0.6)), "Peak time is 2.2"),
    ],
)
def test_the_task_finds_the_curve_and_leads_with_its_main_figure(headers, x, y, main):
    rows = sheet(**dict(zip(headers, (x, y + np.resize([0.02, -0.02, 0.01], len(y))), strict=True)))
    name, _, value = main.partition(" is ")
    found, _, rest = report(rows).summary.headline.partition(" is ")
    assert found == name
    assert float(rest.split()[0].split("e")[0]) == pytest.approx(float(value), rel=0.02)
    assert "(95% interval " in rest


@pytest.mark.system
def test_the_time_and_the_group_are_found_among_other_columns():
    time, y = np.tile(TIMES, 2), np.concatenate([10 + 90 * 0.5 ** (TIMES / life) for life in (2, 4)])
    y += np.resize([0.02, -0.02, 0.01], 26)
    for rows in (
        sheet(Subject=np.repeat([1, 2], 13), Dose=np.repeat([4.1, 5.3], 13), Time=time, Level=y),
        sheet(Tree=np.repeat([1, 2], 13), Age=time, Level=y),
    ):
        assert list(report(rows).summary.below[0]["Half-life"][:2]) == pytest.approx([2, 4], rel=0.01)
    with pytest.raises(XlregError, match="groups could be") as refused:
        report(sheet(Site=np.repeat([*"ab"], 13), Sex=np.resize([*"mf"], 26), Time=time, Level=y))
    assert refused.value.choices[0].options == {"group": "Site"}


def test_an_equation_is_fitted_to_each_group_too():
    assert report(assay(), curve="a*Dose/(b + Dose)").summary.headline == "a for each Lot"


def test_a_drug_falls_to_nothing_in_two_phases_and_not_to_a_plateau_in_one():
    """These are two subjects of Kwan and others (1976), as in R's Indometh."""
    levels = [1.5, 0.94, 0.78, 0.48, 0.37, 0.19, 0.12, 0.11, 0.08, 0.07, 0.05]
    levels += [2.72, 1.49, 1.16, 0.8, 0.8, 0.39, 0.22, 0.12, 0.11, 0.08, 0.08]
    times = np.tile([0.25, 0.5, 0.75, 1, 1.25, 2, 3, 4, 5, 6, 8], 2)
    rows = sheet(Subject=np.repeat([*"ab"], 11), time=times, conc=levels)
    options = fit_study(select(CellsAtHand(as_range(rows).areas[0]), {"task": "curve"})).model.options
    assert (options.curve, options.fix) == ("two-phase decay", "Plateau = 0")


@pytest.mark.parametrize(("y", "task"), [("rate", "curve"), ("density", "explain")])
def test_rates_at_a_series_of_concentrations_preselect_the_task(y, task):
    rows = sheet(conc=DOSES, **{y: four(DOSES, 0, 100, 2, 1) + IS_TEST}, state=LOTS)
    assert likeliest_task(CellsAtHand(as_range(rows).areas[0]), {}) == task


def test_a_group_of_controls_alone_rules_out_no_curve():
    rows = [*assay(), *([dose, "Blank", 5.0 + dose] for dose in (0.03, 0.03, 0.1, 0.1))]
    assert report(rows).summary.headline == "EC50 for each Lot"


def test_counts_out_of_trials_are_led_to_their_ed50():
    rows = sheet(Dose=[1, 2, 3, 4, 5], Dead=[1, 3, 5, 7, 9], Total=[10] * 5)
    asked = {"x": "Dose", "y": "Dead", "trials": "Total"}
    with pytest.raises(XlregError, match="ED50") as refused:
        report(rows, **asked)
    assert report(rows, **asked, **refused.value.choices[0].options).summary.below[0]["Result"][0] == pytest.approx(3)


def test_an_ed50_is_read_from_the_logistic_fit_itself_with_its_controls():
    rows = sheet(Dose=[0, 0, 1, 2, 4, 8, 16], Dead=[3, 5, 9, 8, 14, 13, 19], Total=[20] * 7)
    ed50 = xlreg.fit(rows, "Dead", trials="Total").calibrate(0.5)["Estimate"][0]
    found = report(rows, x="Dose", y="Dead", trials="Total", task="calibrate", calibrate=0.5)
    assert "weights" not in found.formula
    assert "7 rows used, none left out" in found.facts
    assert found.summary.below[0]["Result"][0] == pytest.approx(ed50)


@pytest.mark.system
@pytest.mark.parametrize("plateau", [0, 20])
def test_one_phase_is_seldom_taken_for_two(plateau):
    chosen = []
    for misses in np.random.default_rng(0).normal(0, 1.5, (30, len(TIMES))):
        rows = sheet(Hours=TIMES, Conc=plateau + 80 * np.exp(-TIMES) + misses)
        chosen.append(fit_study(select(CellsAtHand(as_range(rows).areas[0]), {"task": "curve"})).model.options.curve)
    assert chosen.count("decay") >= 27


def test_a_plateau_that_is_to_be_shared_is_not_fixed():
    times = np.tile(TIMES, 2)
    rows = sheet(Hours=times, Lot=np.repeat([*"ab"], 13), Conc=80 * np.exp(-times) + np.resize([0.2, -0.2, 0.1], 26))
    assert "The groups share Plateau" in report(rows, share="Plateau").summary.below[0].notes[0]
