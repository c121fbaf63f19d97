"""What a change saved: the use that a baseline predicts for the time after it, less the use that was measured."""
