"""An xlsx file is a zip of XML parts, and a new sheet is grafted among them."""
