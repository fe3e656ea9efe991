"""What a fitted model has learned, as tables. Everything here reads the array form of ``ports.portable``."""
