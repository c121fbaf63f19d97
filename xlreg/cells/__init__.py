"""Every host hands over areas of cells, with their contents and their addresses."""
