"""The best settings are found for one goal, or for several responses that pull apart."""
