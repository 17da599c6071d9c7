"""Predictions to tables."""
