"""Aspects that the user names: ready lists, and which of them a text fits."""
