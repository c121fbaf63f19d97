"""Planning an experiment, and finding which factors matter and which setting is best."""
