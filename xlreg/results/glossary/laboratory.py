"""A calibration, and a comparison of two methods, use these labels."""

from xlreg.results.field import Field, Units

ESTIMATE = Field("estimate", "Estimate", units=Units.X)
LOWER_X, UPPER_X = Field("lower", "Lower", units=Units.X), Field("upper", "Upper", units=Units.X)
STANDARD = Field("standard", "Standard", units=Units.X)
READ_BACK = Field("read_back", "Read back", units=Units.X)
ERROR_PERCENT = Field("error_percent", "Error %", decimals=1)
DETECTION_LIMIT = Field("detection_limit", "Detection limit", units=Units.X)
QUANTITATION_LIMIT = Field("quantitation_limit", "Quantitation limit", units=Units.X)

SAMPLE = Field("sample", "Sample")
WELL, NAME, READING = Field("well", "Well"), Field("name", "Name"), Field("reading", "Reading", units=Units.Y)
MEAN = Field("mean_reading", "Mean", "The mean of a sample's readings.", Units.Y)
CV = Field("cv", "%CV", "The standard deviation of a sample's readings, as a percentage of their mean.", decimals=1)
NOMINAL = Field("nominal", "Nominal", units=Units.X)
MAP, STANDARDS = Field("map", "Map"), Field("standards", "Standards")
CONCENTRATION = Field("concentration", "Concentration", units=Units.X)
LEVELS_PASSED = Field("levels_passed", "Levels that pass")
FLAG = Field("flag", "Flag")
DILUTION = Field("dilution", "Dilution")
RESULT = Field("result", "Result", "What the sample holds: its estimate, times any dilution.", Units.X)
RESULT_LOWER = Field("result_lower", "Result lower", units=Units.X)
RESULT_UPPER = Field("result_upper", "Result upper", units=Units.X)
REPLICATES = Field("replicates", "Replicates")
MEAN_RESPONSE = Field("mean_response", "Mean response", units=Units.Y)
MEAN_READ_BACK = Field("mean_read_back", "Mean read back", units=Units.X)
RECOVERY = Field("recovery", "Recovery %", "The amount that is read back, as a percentage of the true one.", decimals=1)
RSD = Field("rsd", "%RSD", "The standard deviation of a level's readings, as a percentage of their mean.", decimals=1)
RECOVERY_CHECK = Field("recovery_check", "Recovery")
WEIGHTING = Field("weighting", "Weighting")
SUM_OF_ERRORS = Field(
    "sum_of_errors", "Sum of errors %", "The standards' relative errors, added whatever their signs.", decimals=1
)
LARGEST_ERROR = Field("largest_error", "Largest error %", decimals=1)

AGREEMENT = Field("agreement", "Agreement")
DEMING_SLOPE = Field("deming_slope", "Deming slope", "The slope when both methods have errors. 1 is agreement.")
DEMING_INTERCEPT = Field("deming_intercept", "Deming intercept", "That line's y where x is 0. 0 is agreement.")
BABLOK_SLOPE = Field("bablok_slope", "Passing-Bablok slope", "A median slope, which a few wild rows do not move.")
BABLOK_INTERCEPT = Field("bablok_intercept", "Passing-Bablok intercept", "That line's y where x is 0.")
MEAN_DIFFERENCE = Field("mean_difference", "Mean difference", "The mean of y less x.", Units.Y)
LOWER_AGREEMENT = Field(
    "lower_agreement", "Lower limit of agreement", "Most differences lie between the two limits.", Units.Y
)
UPPER_AGREEMENT = Field("upper_agreement", "Upper limit of agreement", units=Units.Y)
AGREEMENT_ROWS = (
    *(DEMING_SLOPE, DEMING_INTERCEPT, BABLOK_SLOPE, BABLOK_INTERCEPT),
    *(MEAN_DIFFERENCE, LOWER_AGREEMENT, UPPER_AGREEMENT),
)
CONSTANT_BIAS = Field("constant_bias", "Constant bias")
PROPORTIONAL_BIAS = Field("proportional_bias", "Proportional bias")
