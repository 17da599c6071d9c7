"""Files and text in."""
