"""The figures. Only `canvas` imports matplotlib, and only once something is drawn."""
