"""What to fix: sentences are read for issues, which are then counted, priced and compared."""
