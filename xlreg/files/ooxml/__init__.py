"""The inside of an xlsx file: its zip, its XML parts, and how a new sheet is grafted among them."""
