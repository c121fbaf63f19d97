"""Any model gets these tables, from what it declares."""
