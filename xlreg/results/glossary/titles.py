"""A report's sections are known by these titles."""

from xlreg.results.field import Field

STATISTICS = Field("statistics", "Statistics")
COEFFICIENTS = Field("coefficients", "Coefficients")
ANOVA = Field("anova", "ANOVA")
EFFECTS = Field("effects", "Effects")
UNUSUAL = Field("unusual", "Unusual rows")
WHAT_IF = Field("what_if", "What if")
PREDICTIONS = Field("predictions", "Predictions")
CALIBRATION = Field("calibrations", "Calibration")
GROUPS = Field("groups", "Groups")
EACH_GROUP = Field("each_group", "Each fit")
PLOTS = Field("plots", "Plots")
RESIDUALS = Field("residuals", "Residuals")
NOTES = Field("notes", "Notes")
ABOUT = Field("about", "About")
