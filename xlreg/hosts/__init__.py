"""Each host is a door to the engine. It keeps its own quirks, and knows no other host."""
