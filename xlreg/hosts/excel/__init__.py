"""The Excel add-in is built and installed from here, and its VBA calls back into this folder."""
