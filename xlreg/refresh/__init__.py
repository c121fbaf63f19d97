"""Refresh: making a report again from its recipe, in its own place, at no cost to the user."""
