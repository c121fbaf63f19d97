"""These forecasts follow the recent level and season of a series."""
