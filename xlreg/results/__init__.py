"""What xlreg says is held in frozen values: tables, plots, the check card and the report."""
