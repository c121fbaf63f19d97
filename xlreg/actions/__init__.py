"""Each button's action is written once, as steps that any host can perform."""
