"""A report's sections are chosen here, and laid out as a worksheet."""
