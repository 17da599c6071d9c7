"""Checks of the bundled models beyond accuracy. See docs/models.md."""
