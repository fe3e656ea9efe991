"""Small frames, made quickly."""

from functools import lru_cache
from typing import Any

import pandas as pd


def frame(columns: dict[str, Any], index: "pd.Index[Any] | None" = None) -> pd.DataFrame:
    """Making the index of names takes pandas as long as all the rest, so it is kept for the next time."""
    made = pd.DataFrame(dict(enumerate(columns.values())), index, copy=False)
    made.columns = names(*columns)
    return made


def names(*texts: str) -> "pd.Index[str]":
    return _index(texts).view()


@lru_cache(maxsize=32)
def _index(texts: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(texts)
