"""Recipes for the bundled checkpoints, and measurements. Run them from the repository's root."""
