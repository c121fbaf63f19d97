"""Only curves have these labels."""

from xlreg.results.field import Field

PARAMETER = Field("parameter", "Parameter")
POTENCY = Field("relative_potency", "Relative potency", "The reference's EC50 over this group's.")
PARALLEL = Field("parallel", "p (parallel)")

# Lines of the card
PARAMETERS = Field("parameters", "Parameters")
SHARING = Field("sharing", "Sharing")
OTHER_FITS = Field("other_fits", "Other fits")
