"""The sentences of each kind of model."""
