"""From labelled texts to a checkpoint."""
