"""The formulations as the matrices of `cvxopt.solvers.qp`."""
