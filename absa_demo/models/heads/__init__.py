"""A file for each paper's model, and the baselines."""
