"""Every label has its meaning and its number format. This page has the common ones, and each topic has its own."""

from xlreg.results.field import Field, Units
from xlreg.results.formats import P_VALUE, PERCENT
from xlreg.results.thresholds import HIGH_VIF, NOT_SIGNIFICANT, SEVERE_VIF, SIGNIFICANT

# Columns of labels and notes
TERM = Field("term", "Term")
TERMS = Field("terms", "Terms")
STATISTIC = Field("statistic", "Statistic")
VALUE = Field("value", "Value", by_row=True)
MEANING = Field("meaning", "Meaning")
SOURCE = Field("source", "Source")
ROW = Field("row", "Row")
POINT = Field("point", "Point")
GROUP = Field("group", "Group")
RESPONSE = Field("response", "Response", units=Units.Y)
STEP = Field("step", "Step")
NOTE = Field("note", "Note")
ITEM, PLACE, DETAIL = Field("item", "Item"), Field("place", "Place"), Field("detail", "Detail")

# The whole fit
MULTIPLE_R = Field("multiple_r", "Multiple R", "The correlation between the observed and the fitted values.")
R = Field("r", "r", "The correlation between the predictor and y, with the sign of the slope.")
R_SQUARED = Field(
    "r_squared",
    "R-squared",
    "The share of the variation in y that the model explains.",
    other_names=("r2", "R Square", "RSQ", "R-sq"),
)
CENTRED_R_SQUARED = Field(
    "centred_r_squared",
    "Centred R-squared",
    "R-squared measured from the mean of y, as it is in a model with an intercept.",
    other_names=("Centered R-squared",),
)
ADJUSTED_R_SQUARED = Field(
    "adjusted_r_squared",
    "Adjusted R-squared",
    "R-squared less a charge for each coefficient. It can be negative.",
    other_names=("Adjusted r2", "Adj r2", "Adj R-squared", "Adjusted R Square", "R-sq(adj)"),
)
PREDICTED_R_SQUARED = Field(
    "predicted_r_squared",
    "Predicted R-squared",
    "R-squared with each row predicted from the others. A large drop means overfitting.",
    other_names=("Predicted r2", "Pred r2", "R-sq(pred)", "Q2"),
)
S = Field(
    "s",
    "Standard error",
    "S, the typical distance between an observed y and its fitted value.",
    Units.FIT,
    other_names=("S", "RMSE", "Root MSE", "STEYX", "SEE", "Sy.x", "Residual standard error"),
)
WEIGHTED_S = Field(
    S.key,
    S.label,
    "S, the scatter of a row whose weight is 1. Divide it by the root of a row's weight for that row's scatter.",
    other_names=S.other_names,
)
MEAN = Field("mean", "Mean", "The mean of y, weighted if the fit is.", Units.FIT)
VARIATION = Field(
    "variation",
    "Coefficient of variation",
    "The typical miss as a percentage of the mean of y, both in y's own units and with no weights.",
    format=PERCENT,
    other_names=("CV", "CV(RMSE)", "%CV"),
)
OBSERVATIONS = Field("observations", "Observations", "The number of rows used.", other_names=("n", "Count"))
LEFT_OUT = Field("left_out", "Rows left out", "The number of rows that were missing a value, excluded, or totals.")
DURBIN_WATSON = Field(
    "durbin_watson",
    "Durbin-Watson",
    "Near 2 when each residual is unrelated to the one before it.",
    other_names=("DW",),
)
PRESS = Field("press", "PRESS", "The sum of the squared errors when each row is predicted from the others.")
AIC = Field("aic", "AIC", "Fit against size, for comparing models of the same y and rows. Lower is better.")
AICC = Field("aicc", "AICc", "AIC corrected for few rows.")
BIC = Field("bic", "BIC", "Like AIC, with a heavier charge for each coefficient.")
CRITERIA = {"AIC": AIC, "AICc": AICC, "BIC": BIC}

# Coefficients and tests
INTERCEPT, SLOPE = Field("intercept", "Intercept"), Field("slope", "Slope")
COEFFICIENT = Field(
    "coefficient",
    "Coefficient",
    "How much y differs, on average, for one more unit of this term, with the others the same.",
    Units.COEFFICIENT,
    other_names=("Coef", "Estimate", "Slope"),
)
STD_ERROR = Field(
    "std_error",
    "Std error",
    "How far the estimate would typically move in another sample.",
    other_names=("Standard error", "SE"),
)
T = Field("t", "t", "The coefficient over its standard error.", decimals=2, other_names=("t Stat",))
Z = Field("z", "z", "The coefficient over its standard error.", decimals=2)
F = Field("f", "F", "The variation explained over the variation left, each per degree of freedom.", decimals=2)
CHI_SQUARE = Field("chi_square", "Chi-square", "How much worse the fit is without the terms tested.", decimals=2)
P = Field(
    "p",
    "p",
    "The chance of a result at least this strong if the true effect were zero.",
    format=P_VALUE,
    other_names=("p value", "Significance F"),
)
LOWER, UPPER = Field("lower", "Lower", units=Units.COEFFICIENT), Field("upper", "Upper", units=Units.COEFFICIENT)
VIF = Field(
    "vif",
    "VIF",
    "How many times the coefficient's variance grows because other predictors share its variation.",
    decimals=2,
)
TOLERANCE, READING = Field("tolerance", "Tolerance"), Field("reading", "Reading")
STD_COEFFICIENT = Field(
    "std_coefficient",
    "Std coefficient",
    "The coefficient in standard deviations of y per standard deviation of the term.",
    decimals=3,
    other_names=("Beta",),
)
DF = Field("df", "df", "Degrees of freedom: the number of independent pieces of information.")
SS = Field("ss", "SS", "A sum of squares: an amount of variation.")
MS = Field("ms", "MS", "SS over df.")
MODEL, TOTAL = Field("model", "Model"), Field("total", "Total")
LACK_OF_FIT, PURE_ERROR = Field("lack_of_fit", "Lack of fit"), Field("pure_error", "Pure error")
RESIDUAL_DF = Field("residual_df", "Residual df", other_names=("df",))
RESIDUAL_SS = Field("residual_ss", "Residual SS", other_names=("SSE", "RSS", "SSresid"))
RESIDUAL_MS = Field("residual_ms", "Residual MS", other_names=("MSE",))
MODEL_SS = Field("model_ss", "Model SS", other_names=("SSR", "SSreg", "Regression SS"))
TOTAL_SS = Field("total_ss", "Total SS", other_names=("SST", "TSS"))
ALTERNATIVE = Field("alternative", "Alternative")
CHANGE = Field("change", "Change")
GROUPS_EQUAL = Field("groups_equal", "p (groups equal)", format=P_VALUE)

# Rows and new points
OBSERVED, FITTED = Field("observed", "Observed", units=Units.FIT), Field("fitted", "Fitted", units=Units.Y)
RESIDUAL = Field("residual", "Residual", "Observed minus fitted.")
LEVERAGE = Field("leverage", "Leverage", "How far the row's predictors are from the rest, from 0 to 1.")
COOKS_D = Field("cooks_d", "Cook's D", "How far all the fitted values move without the row. Above 1 is large.")
CI_LOWER, CI_UPPER = Field("ci_lower", "CI lower", units=Units.Y), Field("ci_upper", "CI upper", units=Units.Y)
PI_LOWER, PI_UPPER = Field("pi_lower", "PI lower", units=Units.Y), Field("pi_upper", "PI upper", units=Units.Y)

P_NOTE = (
    f"A p of {SIGNIFICANT} or less is significant. Above {NOT_SIGNIFICANT:.2f} it is not. Between, the data leaves the "
    "question unsettled."
)
# How to read a figure, for a report that shows it.
READING_NOTES = {
    P: P_NOTE,
    VIF: f"A VIF of 1 means no overlap with other predictors. Below {HIGH_VIF} is moderate, {HIGH_VIF} to {SEVERE_VIF} "
    "is high, and more is severe.",
    DURBIN_WATSON: "A Durbin-Watson below 1 or above 3 is a concern when the rows are in time order.",
    R_SQUARED: "A high R-squared shows neither that the model has the right shape nor that x causes y. "
    "Look at the plots.",
}
UNCENTRED_NOTE = (
    "With no fitted intercept, R-squared and VIF are uncentred, and so higher. "
    "Compare other models with the centred R-squared."
)
SELECTION_NOTE = "p values after a selection flatter the model: the same data chose its terms."


def vif_reading(vif: float) -> str:
    if vif < 1.005:  # 1.00, as it is shown
        return "none"
    return "moderate" if vif < HIGH_VIF else "high" if vif <= SEVERE_VIF else "severe"
