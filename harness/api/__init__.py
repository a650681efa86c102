"""The public functions, which `harness` exports and the command line calls."""
