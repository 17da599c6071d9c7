"""The layouts of labelled files, one to a file."""
