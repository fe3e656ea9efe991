"""Which of a column's labels a value means. Exported models carry this source, so it needs only NumPy."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

#: What stands for a missing value in text that another program read, unless the model knows it as a label.
_MISSING = frozenset({"", "?", "na", "n/a", "nan", "null"})
#: With more labels than this, as with surnames or postcodes, new ones are to be expected.
MANY_LABELS = 20


def label_text(value: object) -> str:
    """A value as a Weka label. A whole number has no decimals, so 1 and 1.0 are one label."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def folded(label: str) -> str:
    """A label without its case, width and padding."""
    return unicodedata.normalize("NFKC", label).casefold().strip()


def means_missing(value: object) -> bool:
    """Whether a value that is no label is a mark for missing, and so not an unknown label."""
    return isinstance(value, str | bytes) and folded(label_text(value)) in _MISSING


def spell(values: Sequence[Any], labels: Sequence[str]) -> list[str]:
    """Each value as a label. One that is spelled like no label finds the only label that means the same.

    That is text in another case or with padding, ``TRUE`` for True, ``01`` or ``1.0`` for 1, and a date's ISO text.
    Raises ``ValueError`` if a number could be either of two labels.
    """
    texts, known = [label_text(value) for value in values], set(labels)
    if others := [value for value in values if not isinstance(value, str | bytes)]:
        meaning = _by(float, labels) | _by(datetime.fromisoformat, labels)
        for value in others:
            if len(alike := meaning.get(value, [])) > 1:
                raise ValueError(
                    f"The labels {alike[0]!r} and {alike[1]!r} cannot be told apart in a column of numbers."
                )
        texts = [t if t in known else meaning.get(v, [t])[0] for v, t in zip(values, texts, strict=True)]
    if known.issuperset(texts):
        return texts
    spellings = {key: alike[0] for key, alike in _by(folded, labels).items() if len(alike) == 1}
    return [text if text in known else spellings.get(folded(text), text) for text in texts]


def _by(meaning: Callable[[str], Any], labels: Sequence[str]) -> dict[Any, list[str]]:
    found: dict[Any, list[str]] = {}
    for label in labels:
        with suppress(ValueError):
            found.setdefault(meaning(label), []).append(label)
    return found


def is_mismatch(labels: int, unknown_values: int, unknown_rows: int, rows: int) -> bool:
    """Whether a column is spelled another way, judged on its ``rows`` with a value. A few may just have rare labels."""
    if labels > MANY_LABELS:
        return unknown_rows > 0.95 * rows and unknown_rows >= MANY_LABELS
    all_renamed = unknown_rows == rows and unknown_values >= max(2, min(labels, 3))
    return all_renamed or (2 * unknown_rows > rows and unknown_rows >= 5)
