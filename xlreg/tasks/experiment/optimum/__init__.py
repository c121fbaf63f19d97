"""The best settings: for one goal, or for several responses that pull apart."""
