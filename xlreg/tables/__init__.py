"""The tables that any model gets, from what it declares."""
