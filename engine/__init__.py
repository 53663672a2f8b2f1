"""Understands a change. Knows nothing of GitHub, the database or the queue."""
