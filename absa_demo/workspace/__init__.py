"""What one visitor has: reviews, results and models, kept on disk. Nothing here knows the page."""
