"""The check card and the tables about residuals use these labels."""

from xlreg.results.field import Field

CHECK, RESULT = Field("check", "Check"), Field("result", "Result")
EVIDENCE, ADVICE = Field("evidence", "Evidence"), Field("advice", "What to do")

# The lines of the card
DATA = Field("data", "Data")
SAMPLE_SIZE = Field("sample_size", "Sample size")
CATEGORIES = Field("categories", "Categories")
CURVATURE = Field("curvature", "Curvature")
EQUAL_SPREAD = Field("equal_spread", "Equal spread")
NORMALITY = Field("normality", "Normality")
INDEPENDENCE = Field("independence", "Independence")
OUTLIERS = Field("outliers", "Outliers")
INFLUENCE = Field("influence", "Influence")
COLLINEARITY = Field("collinearity", "Collinearity")

# The tests behind them
TEST = Field("test", "Test")
ANDERSON_DARLING = Field("anderson_darling", "Anderson-Darling")
BREUSCH_PAGAN = Field("breusch_pagan", "Breusch-Pagan")
RESET = Field("reset", "RESET")
LARGEST_OUTLIER = Field("largest_outlier", "Largest outlier")

STANDARDISED = Field("standardised", "Residual / S", "The residual in standard errors.")
INTERNAL = Field(
    "internal",
    "Internally studentized",
    "The residual over its own standard error, which allows for the row's leverage.",
)
EXTERNAL = Field(
    "external", "Externally studentized", "The same, with S taken from the other rows. Beyond 3 is unusual.", decimals=2
)
DFFITS = Field("dffits", "DFFITS", "How far the row's own fitted value moves without it, in standard errors.")
ROBUST_WEIGHT = Field("robust_weight", "Weight", "How much the row counts in a robust fit, from 0 to 1.", decimals=3)
SET_ASIDE = Field("set_aside", "Rows set aside", "The rows whose weight is below 0.1.")
WHY = Field("why", "Why")
MOVES_MOST = Field("moves_most", "Moves most")
CHANGE_WITHOUT = Field("change_without", "Change without it")
IN_STD_ERRORS = Field("in_std_errors", "In std errors", decimals=2)
