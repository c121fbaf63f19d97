"""The card of each kind of model."""
