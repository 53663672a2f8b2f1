"""GitHub's REST API, in the product's verbs."""
