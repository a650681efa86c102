"""The three SVM formulations, each written once in Pyomo, CVXPY and CVXOPT."""
