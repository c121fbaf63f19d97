"""The labels that only curves have."""

from dataclasses import replace

from xlreg.results.field import Field
from xlreg.results.glossary import COEFFICIENT

PARAMETER_VALUE = replace(COEFFICIENT, meaning="The value of this parameter at which the curve fits best.")
PARAMETER = Field("parameter", "Parameter")
POTENCY = Field("relative_potency", "Relative potency", "The reference's EC50 over this group's.")
PARALLEL = Field("parallel", "p (parallel)")

# Lines of the card
PARAMETERS = Field("parameters", "Parameters")
SHARING = Field("sharing", "Sharing")
OTHER_FITS = Field("other_fits", "Other fits")
