"""What turns words into states: word vectors under an RNN, or a transformer."""
