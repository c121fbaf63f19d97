"""A data set becomes the numbers that a model is fitted to."""
