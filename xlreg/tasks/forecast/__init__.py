"""What comes next? Forecasts, and tests of them on rows that the fit has not seen."""
