"""How each bundled checkpoint is made."""
