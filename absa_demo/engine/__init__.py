"""What a user can do: analyze, train, save, load, publish."""
