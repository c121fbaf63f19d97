from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import xlreg
from tests.studies import noise
from xlreg.results.formats import amount_text
from xlreg.sentences import explain

X, TINY = np.arange(40.0), noise(40, 1e-4)
MONTHS = [date(2020 + month // 12, month % 12 + 1, 1) for month in range(40)]
DAYS = [date(2024, 1, 1) + timedelta(14 * step) for step in range(40)]


@pytest.mark.parametrize(
    ("x", "y", "options", "words"),
    [
        ({"area": 600 + 60 * X}, 6 * X, {}, "Each rise of 100 in area goes with a rise of 10 in y"),
        ({"area": 600 + 60 * X}, 6 * X, {"coded": True}, "Each rise of 100 in area goes with a rise of 10 in y"),
        ({"a": X, "twin": X}, 2 * X, {}, "That includes the columns that move with it."),
        ({"promo": X % 2}, X % 2 * 5, {}, "With promo on, y is 5 higher than with it off"),
        ({"promo": ["No", "Yes"] * 20}, X % 2 * -5, {}, "With promo on, y is 5 lower than with it off"),
        ({"sex": ["F", "M"] * 20}, 1 + X % 2 * 0.047, {"transform": "ln"}, "sex is M rather than F, y is 4.7% higher"),
        ({"day": DAYS}, 14 * X, {}, "Each month later in day goes with a rise of 30.4"),
        ({"day": MONTHS}, 2 * X, {"terms": "trend(day)"}, "Each further month goes with a rise of 2 in y"),
        (
            {"day": MONTHS},
            (X % 12 == 6) * 3.0 - (X % 12 == 0),
            {"terms": "month(day)"},
            "When the month is Jul rather than Jan, y is 4 higher",
        ),
        ({"ads": X % 7}, 3 * ((X - 1) % 7), {"terms": "lag(ads,1)"}, "1 in ads 1 period earlier goes with a rise of 3"),
        (
            {"t": X},
            2 * np.maximum(X - 20, 0),
            {"terms": "above(t,20)"},
            "Above 20, each rise of 1 in t goes with a rise",
        ),
        ({"t": X}, np.abs(X - 20), {"terms": "below(t,20) + t"}, "Below 20, each rise of 1 in t goes with a fall of 1"),
        ({"t": X}, 500 - (X - 19.5) ** 2, {"terms": "t + t^2"}, "rises to 500 at 19.5, then falls to 120 at 39"),
        (
            {"t": X},
            ((X / 19.5 - 1) ** 2 - 0.25) ** 2 * 1600 + 500,
            {"terms": "poly(t,4)"},
            "y falls to 500 at 9.75, then rises to 600 at 19.5, then falls to 500 at 29.2, then rises to 1,400 at 39",
        ),
    ],
)
def test_a_step_suits_its_predictor(x, y, options, words):
    assert words in xlreg.fit(x | {"y": y + TINY / 100}, "y", **options).explain()[1]


def test_money_and_percentages_keep_their_signs():
    model = xlreg.fit({"rate": X / 200, "price": 9000 - 1250 * X / 2 + TINY}, "price").model
    y, rate = replace(model.y, number_format="$#,##0"), replace(model.data.predictors["rate"], number_format="0.0%")
    sentences = explain(type(model)(replace(model.data, y=y, predictors={"rate": rate}), model.options))
    assert "Each rise of 1 percentage point in rate goes with a fall of $1,250 in price" in sentences[1]


@pytest.mark.parametrize(
    ("value", "shown", "text"),
    [(-3.5, "$0.00", "-$3.50"), (1250.4, '#,##0 "€"', "1,250 €"), (0.045, "0%", "4.5%"), (2.5, None, "2.5")],
)
def test_an_amount(value, shown, text):
    assert amount_text(value, shown) == text
