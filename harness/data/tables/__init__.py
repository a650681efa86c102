"""From cells as people save them to typed columns."""
