"""A labelled file to Examples."""
