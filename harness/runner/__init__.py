"""Suites to cells, cells to isolated workers, and what they measure to rows."""
