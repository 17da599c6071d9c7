"""One text, explained: attention, heatmaps, and what removing a word changes."""
