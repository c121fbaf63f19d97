"""A fault is judged by what its remedy does to the answer, and each cause is one finding."""

import numpy as np
import pytest

import xlreg
from tests.checks import simulated
from tests.samples import findings, plant
from xlreg.cells.area import Area
from xlreg.checks import PREDICTING, card_of
from xlreg.checks.faults import Between
from xlreg.checks.verdicts import Purpose
from xlreg.examples import DELIVERY
from xlreg.models.model import Model
from xlreg.numerics.estimates import Estimates
from xlreg.results.card import CAUTION, Finding
from xlreg.results.glossary import diagnosis
from xlreg.sentences import explain


def flagged(fitted):
    return {check: finding.result for check, finding in findings(fitted).items() if finding.severity}


def uneven(widths):
    """Two predictors, so that no rule of weights is offered. `widths` gives the scatter from the first."""
    a, b, noise = np.random.default_rng(0).normal(size=(3, 600))
    return {"a": a, "b": b, "y": a + b + noise * widths(a)}


def test_an_unequal_spread_that_changes_nothing_is_no_problem():
    data = uneven(lambda a: np.where(a > 0, 2.5, 1))
    finding = findings(xlreg.fit(data, "y"))["Equal spread"]
    assert finding.result == "Caution"
    assert "Allowing for the unequal spread, the interval of" in finding.evidence
    assert finding.evidence.endswith("Nothing changes.")


def test_one_that_widens_an_interval_is_a_problem_and_quotes_the_remedy_truly():
    data = uneven(lambda a: np.exp(0.7 * a))
    fitted = xlreg.fit(data, "y")
    finding = findings(fitted)["Equal spread"]
    mended = xlreg.fit(data, "y", **finding.remedy.options)
    new, old = ("{:.3g} to {:.3g}".format(*(side[1] for side in each.model.limits)) for each in (mended, fitted))
    assert finding.result == "Problem"
    assert f"the interval of the coefficient of a is {new} and not {old}" in finding.evidence
    assert "Problem" not in mended.check()["Result"]


def test_a_remedy_that_moves_no_digit_quotes_no_figures():
    data = plant()
    data["region"] = np.where(data["site"] == "east", 1.0, 2.0)
    evidence = findings(xlreg.fit(data, "y", terms="a + b + site + region"))["Collinearity"].evidence
    assert evidence.endswith("so it has no coefficient. Without region, nothing changes.")


def test_weights_of_brains_and_bodies_are_one_finding():
    rng = np.random.default_rng(1)
    body = np.exp(rng.normal(1.3, 3, 60))
    data = {"body": body, "y": 8 * body**0.75 * np.exp(rng.normal(0, 0.7, 60))}
    fitted = xlreg.fit(data, "y")
    (cause,) = flagged(fitted)
    assert findings(fitted)[cause].remedy.options == {"terms": "ln(body)", "transform": "ln"}
    assert sum(f"See {cause}." in each.evidence for each in findings(fitted).values()) >= 2


@pytest.mark.parametrize("fault", simulated.GRADED)
def test_remedies_work_and_never_contradict_each_other(fault):
    columns, _, options = fault(np.random.default_rng(0), 120, 0.9)
    options |= {"terms": "x"}
    remedies = [each.remedy.options for each in findings(xlreg.fit(columns, "y", **options)).values() if each.remedy]
    names = [name for each in remedies for name in each]
    assert remedies and len(names) == len(set(names))
    together = {name: value for each in remedies for name, value in each.items()}
    assert "Problem" not in xlreg.fit(columns, "y", **options | together).check()["Result"]


def test_leaving_out_a_row_keeps_those_that_were_left_out():
    assert findings(xlreg.fit(DELIVERY, "time", exclude=3))["Influence"].remedy.options == {"exclude": "3, 10"}


def test_predictions_are_offered_no_robust_errors_and_no_fewer_predictors():
    data = uneven(lambda a: np.exp(0.7 * a))
    card = card_of(xlreg.fit(data | {"twin": data["b"] + np.resize([0.01, -0.01], 600)}, "y").model, PREDICTING)
    assert card[diagnosis.EQUAL_SPREAD].severity and diagnosis.COLLINEARITY not in card
    assert not any(each.remedy and "errors" in each.remedy.options for each in card.values())


def test_a_barred_option_is_not_advised():
    x = np.linspace(0, 5, 60)
    model = xlreg.fit(x, np.exp(x + np.random.default_rng(0).normal(0, 0.2, 60))).model
    free, barred = (
        [
            name
            for each in card_of(model, Purpose(barred=frozenset(names))).values()
            if each.remedy
            for name in each.remedy.options
        ]
        for names in ((), ("transform",))
    )
    assert "transform" in free and "transform" not in barred


def field_trial(effects):
    variety, plot = np.divmod(np.arange(24), 6)
    y = 50 + np.array(effects)[variety] + np.random.default_rng(0).normal(size=24)
    return xlreg.fit({"Sorte": variety + 1, "Parzelle": plot + 1}, y)


def test_numbered_varieties_are_tried_as_a_category():
    finding = findings(field_trial([0, 9, -6, 5]))["Categories"]
    assert finding.result == "Problem" and "As a category, Sorte becomes significant" in finding.evidence
    assert finding.remedy.options == {"terms": "factor(Sorte) + Parzelle"}


def test_whole_numbers_that_y_follows_are_left_as_amounts():
    assert "Categories" not in findings(field_trial([0, 3, 6, 9]))
    dose = np.repeat(np.arange(1, 10), 3)
    assert flagged(xlreg.fit(dose, (dose - 5) ** 2 + np.resize([-1, 0.2, 0.9, -0.3], 27))) == {"Curvature": "Problem"}


def test_a_decay_that_misses_its_tail_is_offered_two_phases():
    hours = np.array([0.25, 0.5, 0.75, 1, 1.25, 2, 3, 4, 5, 6, 8])
    y = (2 * np.exp(-1.8 * hours) + 0.2 * np.exp(-0.17 * hours)) * (1 + np.random.default_rng(1).normal(0, 0.03, 11))
    finding = findings(xlreg.fit(hours, y, curve="decay", fix="Plateau = 0"))["Lack of fit"]
    assert finding.severity and finding.remedy.options == {"curve": "two-phase decay", "fix": "Plateau = 0"}


def test_weights_from_duplicates_are_not_advised():
    x = np.repeat(np.linspace(1, 6, 60), 2)
    card = findings(xlreg.fit(x, 3 * x + np.random.default_rng(1).normal(0, 0.1, 120), weights="1/x^2"))
    assert card["Equal spread"].severity and "1/s^2" not in card["Equal spread"].advice


class Median(Model):
    """The least that a model can give, with one check of its own."""

    key, kind, own_options, has_errors = "median", "a median", frozenset(), False
    names = ("Middle",)

    @property
    def coefficients(self):
        return Estimates(np.array([np.median(self.observed)]), np.full((1, 1), np.nan))

    def predict(self, points):
        raise NotImplementedError

    def own_findings(self):
        return {diagnosis.OUTLIERS: Finding(CAUTION, "It ignores them.")}


def test_any_model_has_a_card_and_sentences():
    line = xlreg.fit(DELIVERY, "time").model
    assert explain(Median(line.data, line.options)) == [
        "This is a median of time, from 25 rows.",
        "Middle is 18.1.",
        "Caution (outliers): It ignores them.",
    ]


def test_a_comparison_of_groups_is_judged_by_its_gaps():
    rng, sizes = np.random.default_rng(0), np.repeat([14, 15, 2, 5, 3, 17], 12)
    data = {"spray": np.repeat(list("ABCDEF"), 12).tolist(), "count": sizes + sizes * rng.normal(size=72) / 3}
    spread = card_of(xlreg.fit(data, "count").model, Purpose(between=Between("spray")))[diagnosis.EQUAL_SPREAD]
    assert spread.result == "Problem" and "the gap " in spread.evidence and "spray=" not in spread.evidence


def test_a_hint_is_a_caution_where_it_would_make_the_intervals_too_narrow():
    rng = np.random.default_rng([26, 40])
    columns, *_ = simulated.following(rng, 40, rng.uniform())
    model = xlreg.fit(columns, "y", terms="x")
    assert 0.02 < model.assumptions().cell("Durbin-Watson", "p") < 0.05
    assert model.check().cell("Independence", "Result") == "Caution"


def test_a_length_in_whole_units_is_no_cluster_but_a_scattered_id_is():
    rng = np.random.default_rng(1)
    x, number = rng.normal(size=300), rng.integers(170, 210, 300)
    own = rng.normal(size=210)[number]
    for y, is_id in (own + number / 5, False), (own, True):
        model = xlreg.fit({"x": x, "flipper": number, "y": x + y + rng.normal(size=300)}, "y", terms="x")
        assert ("within each flipper" in model.check().cell("Independence", "Evidence")) == is_id


def test_categories_do_not_bend_but_may_need_a_product_of_three():
    a, b, c = np.indices((2, 2, 3, 3)).reshape(4, -1)[:3]
    y = a + b + 8 * (a * b * (c == 1)) + np.random.default_rng(0).normal(size=36) / 2
    data = {name: np.array(list("pqr"))[codes].tolist() for name, codes in zip("abc", (a, b, c), strict=True)}
    card = xlreg.fit(data, y, terms="a*b + a*c + b*c").check()
    assert "bend" not in card.cell("Curvature", "Evidence") and "a:b:c" in card.cell("Curvature", "Evidence")


def test_an_outlier_is_named_by_its_label_too():
    x = np.arange(20.0)
    y = x + np.random.default_rng(0).normal(size=20) + 20 * (x == 7)
    data = {"city": [f"Town {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"], "x": x, "y": y}
    assert "(Town H) lies" in xlreg.fit(data, "y", terms="x").check().cell("Outliers", "Evidence")


def test_a_wild_replicate_is_left_out_alone():
    x = np.arange(1.0, 13)
    y = 2 * x[:, None] + np.random.default_rng(0).normal(size=(12, 2))
    y[11, 1] += 30
    cells = Area([["x", *x.tolist()]], left=1), Area([["y 1", *y[:, 0].tolist()], ["y 2", *y[:, 1].tolist()]], left=2)
    card = card_of(xlreg.fit(*cells, replicates=True).model)
    assert [each.remedy.options for each in card.values() if each.remedy] == [{"exclude": "C13"}]
