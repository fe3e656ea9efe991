"""What an exported file does with its data."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from wekabench.ports.portable.base import Floats, decided
from wekabench.ports.portable.plain import from_plain
from wekabench.ports.portable.rows import values_of


class Standalone:
    def __init__(self, description: str, numbers: str) -> None:
        """``description`` is JSON in which each array is a stretch of ``numbers``, once those are unpacked."""
        data = zlib.decompress(base64.b64decode(numbers))

        def array(part: dict[str, Any]) -> Any:
            if "dtype" not in part:
                return part
            count = int(np.prod(part["shape"]))
            return np.frombuffer(data, part["dtype"], count, part["start"]).reshape(part["shape"]).copy()

        self.facts = json.loads(description, object_hook=array)
        self.model = from_plain(self.facts.pop("model"))

    def predict_proba(self, rows: Any) -> Floats:
        """An array with a row for each of ``rows``, and a column for each of ``CLASSES``."""
        if not self.facts["classes"]:
            raise TypeError("This model predicts a number, so it has no probabilities; call predict.")
        return np.asarray(self.model.predict(values_of(rows, self.facts["columns"])))

    def predict(self, rows: Any) -> np.ndarray:
        """An array with each row's class (None if it is left unclassified), or its number."""
        answers = self.model.predict(values_of(rows, self.facts["columns"]))
        if not self.facts["classes"]:
            return np.asarray(answers[:, 0])
        chosen = decided(answers, self.facts["threshold"])
        return np.array([*self.facts["classes"], None], dtype=object)[chosen]
