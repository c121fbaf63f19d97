"""Users type in a few small languages. Their text is parsed, never evaluated."""
