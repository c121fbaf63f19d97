"""Comparisons between groups and designed experiments share these labels."""

from xlreg.results.field import Field, Units
from xlreg.results.formats import PERCENT

# Titles of sections
COMPARISONS = Field("comparisons", "Comparisons")
IMPORTANCE = Field("importance", "Importance")
FACTOR_EFFECTS = Field("factor_effects", "Effect sizes")
EFFECT_PLOTS = Field("effect_plots", "Effect plots")
BEST_SETTINGS = Field("best_settings", "Best settings")

LEVEL = Field("level", "Level")
ADJUSTED_MEAN = Field(
    "adjusted_mean",
    "Mean",
    "What the model gives for this level, with numbers at their means and other categories weighted equally.",
    Units.Y,
)
LETTERS = Field("letters", "Group", "Levels that share no letter differ by more than chance explains.")
PAIR = Field("pair", "Pair")
DIFFERENCE = Field("difference", "Difference", "The first level's mean less the second's.", Units.FIT)
OWN_DIFFERENCE = Field("own_difference", "Difference of means", "The same gap, in y's own units.", Units.Y)
PERCENT_DIFFERENCE = Field("percent_difference", "Percent", format=PERCENT)
PERCENT_LOWER = Field("percent_lower", "Percent lower", format=PERCENT)
PERCENT_UPPER = Field("percent_upper", "Percent upper", format=PERCENT)

SHARE = Field(
    "share",
    "R-squared share",
    "What a variable adds to R-squared, averaged over every order in which the variables could enter.",
    decimals=4,
)
SHARE_PERCENT = Field("share_percent", "Percent", format=PERCENT)

VARIANCES, VARIANCE, SD = Field("variances", "Variances"), Field("variance", "Variance"), Field("sd", "SD")
MARGINAL_R_SQUARED = Field(
    "marginal_r_squared", "R-squared of the terms", "The share of the variation in y that the fixed terms explain."
)
CONDITIONAL_R_SQUARED = Field(
    "conditional_r_squared", "R-squared with groups", "The share that the terms and the random effects explain."
)

EFFECT = Field(
    "effect",
    "Effect",
    "How far y moves from a factor's low setting to its high one. For a product, half of how far one factor's effect "
    "moves with the other. For a square, the mean of the two ends less the middle.",
    Units.FIT,
)
ALIASES = Field("aliases", "Aliased with", "Effects that the runs cannot tell from this one, which is their sum.")
DESIRABILITY = Field(
    "desirability", "Desirability", "How well the aims are met together, from 0 to 1 (Derringer and Suich).", decimals=3
)
RUN, BLOCK = Field("run", "Run"), Field("block", "Block")
HIGHEST, LOWEST = Field("highest", "Highest"), Field("lowest", "Lowest")
