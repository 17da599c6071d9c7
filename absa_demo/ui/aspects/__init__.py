"""The aspects that a visitor names."""
