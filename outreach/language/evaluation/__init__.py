"""A model-labelled test set, and the scoring of a model against it."""
