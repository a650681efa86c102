"""From what a user names or passes to the arrays that are solved."""
