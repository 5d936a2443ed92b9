"""Setting up a tournament, and its results."""
