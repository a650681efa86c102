"""The formulations in CVXPY."""
