"""A visitor's file of reviews, and its analysis."""
