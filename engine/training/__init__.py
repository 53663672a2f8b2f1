"""Mining, training and scoring."""
