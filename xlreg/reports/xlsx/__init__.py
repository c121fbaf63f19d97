"""A report is laid out as a worksheet, and its cells and charts are written as XML."""
