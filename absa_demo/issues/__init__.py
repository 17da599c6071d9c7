"""What to fix: complaints are grouped into issues, which are then counted, priced and compared."""
