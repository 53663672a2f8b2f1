"""Commits, ranges and the index, read from git as values."""
