"""A report laid out as a worksheet, and written as XML."""
