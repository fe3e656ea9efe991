"""From predictions to scores. No Java."""
