"""What comes next? Forecasts are made here, and tested on rows that the fit has not seen."""
