"""One table of node kinds for each grammar."""
