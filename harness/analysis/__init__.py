"""Agreement, ranking, and the comparison of two runs."""
