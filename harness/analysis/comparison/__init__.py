"""Two results folders, held against each other."""
