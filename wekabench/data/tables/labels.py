"""Whether a column of text holds labels or free text, for files that do not say."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data import limits
from wekabench.data.columns import TEXT, whole
from wekabench.data.frames import STRINGS, nominal_dtype


def text_column(text: pa.Array) -> Any:
    """Labels in order of first appearance, or ``str`` if the column is free text or identifiers."""
    encoded = text.dictionary_encode()
    return encoded_column(encoded.dictionary, encoded.indices)


def encoded_column(distinct: pa.Array, places: pa.Array) -> Any:
    """``text_column`` for text that is given as its distinct values and each row's place among them."""
    if _is_free_text(distinct, len(places) - places.null_count):
        return string_column(distinct if len(distinct) == len(places) else distinct.take(places))
    return nominal_column(distinct, places)


def string_column(text: pa.Array | pa.ChunkedArray) -> Any:
    return STRINGS.__from_arrow__(text.cast(TEXT))


def nominal_column(labels: pa.Array, places: pa.Array) -> Any:
    dtype = nominal_dtype(tuple(labels.to_pylist()))
    return pd.Categorical.from_codes(places.fill_null(-1).to_numpy(), dtype=dtype, validate=False)


def labelled(text: pa.Array | pa.ChunkedArray, labels: pa.Array) -> Any:
    return nominal_column(labels, whole(pc.index_in(text.cast(labels.type), labels)))


def _is_free_text(distinct: pa.Array, known: int) -> bool:
    return 2 * len(distinct) > known and bool(
        len(distinct) > 100 or 2 * pc.match_substring(distinct, " ").true_count > len(distinct)
    )


class Tally:
    """The distinct values of one of so many columns, gathered block by block until they would fill the memory."""

    def __init__(self, columns: int) -> None:
        self.distinct, self.complete = pa.array([], TEXT), True
        self._known, self._room = 0, max(limits.LABEL_BYTES // columns, limits.LABEL_BYTES >> 10)

    def add(self, text: pa.Array, missing: list[str]) -> None:
        self.complete = self.complete and self.distinct.nbytes <= self._room
        if self.complete:
            text = text.cast(TEXT).drop_null()
            self._known += len(text) - pc.is_in(text, pa.array(missing, TEXT)).true_count
            self.distinct = pa.chunked_array([self.distinct, text]).unique()

    def labels(self, distinct: pa.Array) -> pa.Array | None:
        """These distinct values, unless the column is free text."""
        return distinct if self.complete and not _is_free_text(distinct, self._known) else None
