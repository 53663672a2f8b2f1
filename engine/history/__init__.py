"""A repository's earlier messages: related examples and conventions."""
