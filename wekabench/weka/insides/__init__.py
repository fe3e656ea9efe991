"""What fitted Weka models have learned, read from their objects into plain arrays and dicts."""
