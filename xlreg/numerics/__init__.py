"""These routines take numbers and give numbers. They know no labels."""
