"""These labels belong to forecasts, to tests on held-out rows, and to panels."""

from xlreg.results.field import Field, Units
from xlreg.results.formats import PERCENT

FORECAST, VALIDATION = Field("forecast", "Forecast"), Field("validation", "Validation")  # a report's sections
PREDICTORS, METHOD = Field("predictors", "What the predictors are worth"), Field("method", "Method")
AFTER = Field("after", "After the change")
SERIES, PERIOD = Field("series", "Series"), Field("period", "Period")
NEXT = Field("next", "Next period", units=Units.Y)
SHARE_MISSED = Field(
    "share_missed",
    "Miss in test",
    "The average miss on the last cycle, as a share of the average value.",
    format=PERCENT,
)
NAIVE_SHARE_MISSED = Field(
    "naive_share_missed", "Naive miss", "The same, from repeating the last cycle or the last value.", format=PERCENT
)
WORTH, MEASURED_IN = Field("worth", "Effect", units=Units.COEFFICIENT), Field("measured_in", "In")
SAVING = Field("saving", "Saving", "What the baseline predicts, less what was used.", Units.Y)
SHARE_SAVED = Field("share_saved", "Share saved", format=PERCENT)
CV_RMSE = Field("cv_rmse", "CV(RMSE)", "The baseline's typical miss, as a share of the average use.", format=PERCENT)

# The lines of a forecast's card, and of a saving's
BACKTEST, INTERVALS = Field("backtest", "Test on the latest values"), Field("intervals", "Intervals")
HISTORY = Field("history", "History")
BASELINE_FIT, CONDITIONS = Field("baseline_fit", "Baseline fit"), Field("conditions", "Conditions")
DRIFT = Field("drift", "Drift")
TREND_AND_SEASON = Field("trend_and_season", "Trend and season")

FITTED_ROWS = Field(
    "fitted_rows", "Fitted rows", "The rows that the model was fitted to, which flatter it.", by_row=True
)
TEST_ROWS = Field("test_rows", "Test rows", "The rows that were kept from the fit, and then predicted.", by_row=True)
RMSE = Field("rmse", "RMSE", "The root of the mean squared miss. Large misses count extra.", Units.Y)
MAE = Field("mae", "MAE", "The average miss.", Units.Y)
MAPE = Field("mape", "MAPE", "The average miss, as a percentage of the observed value.", format=PERCENT)
BIAS = Field("bias", "Bias", "Predicted less observed, on average.", Units.Y)
NAIVE = {
    each: Field(f"naive_{each.key}", f"Naive {each.label}", "", each.units, format=each.format)
    for each in (RMSE, MAE, MAPE)
}
OBSERVED_TOTAL = Field("observed_total", "Observed total", units=Units.Y)
PREDICTED_TOTAL = Field("predicted_total", "Predicted total", units=Units.Y)
TOTAL_LOWER = Field("total_lower", "Total lower", "The range that the model expects the observed total in.", Units.Y)
TOTAL_UPPER = Field("total_upper", "Total upper", units=Units.Y)
SHORTFALL = Field(
    "shortfall", "Difference", "The predicted total less the observed. After a change, the saving.", Units.Y
)
SHORTFALL_LOWER = Field("shortfall_lower", "Difference lower", units=Units.Y)
SHORTFALL_UPPER = Field("shortfall_upper", "Difference upper", units=Units.Y)
OBSERVED = Field("observed", "Observed", units=Units.Y)
PREDICTED = Field("predicted", "Predicted", units=Units.Y)
MISS = Field("miss", "Miss", "Predicted less observed.", Units.Y)

WITHIN_R_SQUARED = Field(
    "within_r_squared",
    "Within R-squared",
    "The share that the predictors explain of the variation that the absorbed categories leave.",
    other_names=("Within r2",),
)
ABSORBED = Field("absorbed", "Absorbed")
