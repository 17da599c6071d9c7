"""Each visitor's workspace on disk, and its background tasks."""
