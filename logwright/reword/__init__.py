"""Replaces messages on a local branch."""
