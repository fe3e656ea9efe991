"""Rows of the store: a fold as bytes, and the checksum that tells whether a row is still as it was written."""

import json
import zlib
from typing import Any

import numpy as np

from wekabench.data.table import Floats
from wekabench.measures.predictions import Predictions
from wekabench.study.records import FoldResult

#: A fold's facts as JSON, then its test, training and member predictions.
Packed = tuple[str, bytes, bytes | None, bytes | None]


def seal(*values: object) -> int:
    """The CRC-32 of a row's values. It is quick enough to check at every reading."""
    total = 0
    for value in values:
        total = zlib.crc32(value if isinstance(value, bytes) else ascii(value).encode(), total)
    return total


def is_sound(row: tuple[Any, ...]) -> bool:
    """Whether a row's first value is the seal of the others."""
    return bool(row[0] == seal(*row[1:]))


def pack(result: FoldResult) -> Packed:
    training, votes = result.training, result.member_predictions
    facts = {
        "members": result.members,
        "fit_seconds": result.fit_seconds,
        "predict_seconds": result.predict_seconds,
        "chosen": result.chosen,
        "width": len(result.test.prior),
        "moved": result.test.moved is not None,
    }
    return (
        json.dumps(facts, default=_plain),
        _matrix(result.test),
        None if training is None else _matrix(training),
        None if votes is None else votes.astype("<f8").tobytes(),
    )


def unpack(text: str, test: bytes, training: bytes | None, votes: bytes | None) -> FoldResult:
    facts = json.loads(text)
    shape = facts.pop("width"), facts.pop("moved")
    tested = _predictions(test, *shape)
    return FoldResult(
        tested,
        training=None if training is None else _predictions(training, *shape),
        member_predictions=None if votes is None else np.frombuffer(votes, "<f8").reshape(-1, len(tested.rows)),
        **facts,
    )


def _plain(value: object) -> object:
    """A search may choose NumPy's numbers, or a whole estimator."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _matrix(found: Predictions) -> bytes:
    """Little-endian float64: the prior, then each row's position, actual value, weight, predictions and moved class."""
    moved = [] if found.moved is None else [found.moved]
    matrix = np.column_stack([found.rows, found.actual, found.weights, found.predicted, *moved])
    return np.concatenate([found.prior, matrix.ravel()]).astype("<f8").tobytes()


def _predictions(blob: bytes, width: int, moved: bool) -> Predictions:
    numbers: Floats = np.frombuffer(blob, "<f8")
    matrix = numbers[width:].reshape(-1, 3 + width + moved)
    rows, predicted = matrix[:, 0].astype(np.intp), matrix[:, 3 : 3 + width]
    return Predictions(rows, matrix[:, 1], matrix[:, 2], predicted, numbers[:width], matrix[:, -1] if moved else None)
