"""Each module turns the evidence into one part of the report."""
