"""The GitHub App: webhooks, pages, the GitHub client, the store and what is posted. Imports no torch."""
