"""These labels head the tables that choose a model, or show its working."""

from xlreg.results.field import Field, Units

SIZE = Field("size", "Size")
MALLOWS_CP = Field("mallows_cp", "Mallows Cp")
CURVE, EQUATION = Field("curve", "Curve"), Field("equation", "Equation")
PREDICTION_ERROR = Field("prediction_error", "Prediction error", units=Units.Y)
LAMBDA, SUGGESTED = Field("lambda", "Lambda"), Field("suggested", "Suggested")
PENALTY = Field("penalty", "Penalty", "How hard the coefficients are pulled towards 0.")
KEPT = Field("kept", "Terms kept", "The slopes that are not 0.")
UNSEEN_ROWS = Field("unseen_rows", "Unseen rows")
DRIVERS = Field("drivers", "Drivers")
TYPICAL_EFFECT = Field(
    "typical_effect",
    "Typical effect",
    "How far a prediction moves, on average, when a row takes another row's value of the predictor.",
    Units.Y,
)
CORRELATION = Field("correlation", "Correlation")
QUANTITY, WORKING = Field("quantity", "Quantity"), Field("working", "Working")
FUNCTION, USAGE, GIVES = Field("function", "Function"), Field("usage", "Usage"), Field("gives", "What it gives")
