"""A saving is the use that a baseline predicts for the time after a change, less the use that was measured."""
