"""Maintenance types, and whether a message needs replacing."""
