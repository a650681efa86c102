"""Routes: the table of built-in ones, users' own, and how one of them solves an SVM."""
