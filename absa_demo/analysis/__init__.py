"""One run over a file of reviews, and what it shows."""
