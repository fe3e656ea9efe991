"""Columns as delimited lines of text, for ARFF and CSV alike."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.columns import TEXT, pick, stored_numbers, stored_of
from wekabench.data.threads import in_order

_BATCH_CELLS = 1 << 17


def join(*parts: pa.Array | str, between: str = "", missing: str | None = None) -> pa.Array:
    """Join arrays and constants row by row. A null makes the row null, unless ``missing`` stands in for it."""
    arguments = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, between))
    handling = "emit_null" if missing is None else "replace"
    return pc.binary_join_element_wise(*arguments, null_handling=handling, null_replacement=missing or "")


def join_groups(text: pa.Array, edges: Any, between: str) -> pa.Array:
    """Join the texts from each edge up to the next."""
    return pc.binary_join(pa.LargeListArray.from_arrays(edges, text), pa.scalar(between, TEXT))


def as_text(values: pa.Array) -> pa.Array:
    """Numbers in the fewest digits that read back as the same double. Text stays as it is."""
    text = values.cast(TEXT)
    if not pa.types.is_floating(values.type) or not ((sizes := np.abs(np.asarray(values))) >= 1e10).any():
        return text
    # Arrow gives these an exponent, which would disguise an identifier.
    whole = pa.array((sizes >= 1e10) & (sizes <= 2**53) & (sizes == np.floor(sizes)))
    digits = pc.if_else(whole, values, None).cast(pa.int64()).cast(TEXT)
    return pc.if_else(whole, digits, pc.replace_substring(text, "inf", "Infinity"))


class Spread:
    """A sparse column as text. Its zeros are filled in a slice at a time, so that they never all take memory."""

    def __init__(self, column: Any, quote: Callable[[pa.Array], pa.Array]) -> None:
        stored = stored_of(column)
        assert stored is not None
        values, self._rows, labels = stored
        self._length, values = len(column), np.append(values, values.dtype.type(0))
        if labels is None:
            self._text = as_text(stored_numbers(values))
        else:
            self._text = pick(quote(pa.array(labels, TEXT)), values)

    def __len__(self) -> int:
        return self._length

    def slice(self, start: int, size: int) -> pa.Array:
        first, last = self._rows.searchsorted([start, start + size])
        places = np.full(min(size, self._length - start), len(self._rows))
        places[self._rows[first:last] - start] = np.arange(first, last)
        return self._text.take(places)


def join_columns(columns: list[pa.Array | Spread], delimiter: str, missing: str) -> Iterator[pa.Array]:
    """The rows as lines without their ends, a batch at a time."""

    def batch(start: int, size: int) -> pa.Array:
        return join(*(as_text(column.slice(start, size)) for column in columns), between=delimiter, missing=missing)

    return in_batches(batch, len(columns[0]), max(_BATCH_CELLS // len(columns), 500))


def in_batches(batch: Callable[[int, int], pa.Array], rows: int, size: int) -> Iterator[pa.Array]:
    return in_order(lambda start: batch(start, size), range(0, rows, size))


def as_bytes(lines: pa.Array) -> pa.Buffer:
    """The lines, each with a line feed at its end."""
    ended = join(lines, "\n")
    return ended.buffers()[2][: pc.sum(pc.binary_length(ended)).as_py()]
