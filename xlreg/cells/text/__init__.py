"""Numbers and dates are often typed as text."""
