"""The models that a server holds, and the ones that each visitor uses."""
