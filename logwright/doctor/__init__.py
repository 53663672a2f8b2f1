"""Checks of an installation. They only read, and show no secret."""
