"""Texts in, Predictions out."""
