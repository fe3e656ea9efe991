"""Sparse rows for models that take only dense ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekabench.ports.portable.base import Floats


def dense_blocks(values: Any) -> Iterator[Floats]:
    """A dense array as it is, or a sparse one spelled out some rows at a time. There is always a block."""
    if isinstance(values, np.ndarray):
        yield values
        return
    rows = max(1, (1 << 22) // values.shape[1])
    for start in range(0, values.shape[0] or 1, rows):
        yield values[start : start + rows].toarray()
