"""The prepare-commit-msg hook."""
