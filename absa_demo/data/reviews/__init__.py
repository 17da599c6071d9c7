"""A table to reviews: columns, dates and duplicates."""
