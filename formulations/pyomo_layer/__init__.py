"""The formulations in Pyomo."""
