"""The cells of y and x are found on a sheet. Every guess about a sheet lives here."""
