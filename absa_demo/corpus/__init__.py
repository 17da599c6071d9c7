"""The three tables of a file: its reviews, their sentences, and what is said of each."""
