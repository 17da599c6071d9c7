"""The aspects that a visitor names, and the offer to name them."""
