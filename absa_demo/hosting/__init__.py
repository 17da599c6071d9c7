"""The models that a server holds, and putting the app on a Space."""
