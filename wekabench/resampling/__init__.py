"""Which rows train and which test. No Java."""
