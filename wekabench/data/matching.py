"""The one place where new data meets a model."""

from wekabench.data.frame_tables import conform, labels_for

__all__ = ["conform", "labels_for"]
