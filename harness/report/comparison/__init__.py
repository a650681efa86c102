"""A comparison of runs, for the terminal, Markdown and JUnit."""
