"""Each format of file has a reader, and all give the same kind of cells."""
