"""A visitor's labels, checks, trainings and updates."""
