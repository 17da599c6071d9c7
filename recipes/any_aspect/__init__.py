"""The recipe of the models whose aspects the user names."""
