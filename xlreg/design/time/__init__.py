"""Trends, months, lags and forecasts are all built on knowing when each row happened."""
