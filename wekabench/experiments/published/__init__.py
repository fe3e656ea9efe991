"""Published studies: their datasets, definitions and figures."""
