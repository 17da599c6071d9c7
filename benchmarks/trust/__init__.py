"""Checks of the bundled models beyond accuracy. See docs/trust.md."""
