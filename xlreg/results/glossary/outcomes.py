"""The models of a yes or no, a count, a rating or a choice share these labels."""

from xlreg.results.field import Field

METHOD = Field("method", "Method", "How the coefficients were found.")
EVENTS = Field("events", "Events", "The number of times that the event happened.")
DEVIANCE = Field(
    "deviance", "Deviance", "How far the fit is from the data. Lower is better.", other_names=("Residual deviance",)
)
NULL_DEVIANCE = Field("null_deviance", "Null deviance", "The deviance of a model with no predictors.")
DEVIANCE_R_SQUARED = Field(
    "deviance_r_squared",
    "Deviance R-squared",
    "The share of the null deviance that the model removes. For a yes or no it is low even when the model is useful.",
    decimals=3,
    other_names=("R-squared", "r2", "RSQ", "Pseudo R-squared"),
)
DISPERSION = Field(
    "dispersion",
    "Dispersion",
    "The counts' variance over what the model allows. Near 1 is sound. It says nothing for a single yes or no.",
    decimals=2,
)
THETA = Field(
    "theta",
    "Theta",
    "A count's variance is its mean + mean²/Theta, so a small Theta is a wide scatter. #N/A is none beyond Poisson's.",
)
AUC = Field(
    "auc",
    "AUC",
    "The chance that an event gets a higher probability than another case: 0.5 is guessing, and 1 is perfect.",
    decimals=3,
    other_names=("Area under the curve", "C statistic"),
)
BRIER_SCORE = Field(
    "brier_score",
    "Brier score",
    "The mean squared error of the probabilities. Lower is better.",
    other_names=("Brier",),
)

# What a coefficient means
LOG_ODDS = "The change in the log of the odds for one more unit of this term."
PROBITS = "The change in the probit, which is the z of the probability, for one more unit of this term."
LOG_RATE = "The change in the log of the rate for one more unit of this term."
LOG_ODDS_OF_LEVEL = "The change in the log of this level's odds, against the first level, for one more unit of a term."
LOG_ODDS_OF_HIGHER = (
    "The change in the log of the odds of a higher level, for one more unit of this term. "
    "A threshold, such as Low|Medium, is the sum of the terms at which either side of it is as likely."
)
ODDS_RATIO = Field(
    "odds_ratio",
    "Odds ratio",
    "What the odds are multiplied by for one more unit of this term: 1 is no link. Odds of 1 to 4 are 20 in 100.",
    other_names=("OR",),
)
RATE_RATIO = Field(
    "rate_ratio",
    "Rate ratio",
    "What the expected count is multiplied by for one more unit of this term: 1 is no link.",
    other_names=("IRR",),
)
RATIO_LOWER, RATIO_UPPER = Field("ratio_lower", "Ratio lower"), Field("ratio_upper", "Ratio upper")

DEVIANCE_RESIDUAL = Field(
    "deviance_residual",
    "Deviance residual",
    "The root of the row's part of the deviance, with the residual's sign. Beyond 3 is unusual.",
    decimals=2,
)
PEARSON_RESIDUAL = Field(
    "pearson_residual", "Pearson residual", "The residual over the scatter that the model expects.", decimals=2
)

# Classification
CLASSIFICATION = Field("classification", "Classification")
CUTOFF = Field("cutoff", "Cutoff", "The probability from which an event is predicted.", format="General")
TRUE_POSITIVES = Field("true_positives", "True positives", "Events that were predicted.")
FALSE_POSITIVES = Field("false_positives", "False positives", "Predicted events that did not happen.")
TRUE_NEGATIVES = Field("true_negatives", "True negatives", "Cases rightly predicted to have no event.")
FALSE_NEGATIVES = Field("false_negatives", "False negatives", "Events that were missed.")
SHARE = "0.0%"
ACCURACY = Field("accuracy", "Accuracy", "The share of all cases that are predicted rightly.", format=SHARE)
SENSITIVITY = Field("sensitivity", "Sensitivity", "The share of the events that are predicted.", format=SHARE)
SPECIFICITY = Field("specificity", "Specificity", "The share of the other cases that are cleared.", format=SHARE)
PRECISION = Field("precision", "Precision", "The share of the predicted events that happen.", format=SHARE)

# The lines of the card
SEPARATION = Field("separation", "Separation")
SHAPE = Field("shape", "Shape")
CALIBRATION = Field("calibration", "Calibration")
PROPORTIONAL_ODDS = Field("proportional_odds", "Proportional odds")
OVERDISPERSION = Field("overdispersion", "Overdispersion")
