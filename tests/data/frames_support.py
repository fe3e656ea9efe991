"""Shared by the tests of files: generated frames, and frames as plain lists."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from wekabench.data.frames import STRINGS, WEIGHT, kind_of

awkward_text = st.one_of(
    st.sampled_from(["", "?", " ", "NA", "@data", "a b", "1e3", "\\n", "\ufeffa", "%", "{1}", "'", "\x1e", "\0001"]),
    st.text("ab1 ,'\"%{}\\?\n\r\t\0é緑\x85\u2028", max_size=6),
    st.text(max_size=4),
)
_names = st.lists(awkward_text.filter(lambda name: name != WEIGHT), min_size=1, max_size=5, unique=True)
_milliseconds = st.integers(-11_000_000_000_000, 100_000_000_000_000)


def _cells(values, rows):
    return st.lists(st.none() | values, min_size=rows, max_size=rows)


@st.composite
def frames(draw, *, sparse=False, nested=False):
    """Frames of every type, in the dtypes that reading ARFF gives."""
    rows, columns = draw(st.integers(1, 6)), {}
    kinds = ["numeric", "nominal", "string", "date", *["relational"] * (not nested)]
    for name in draw(_names):
        kind = draw(st.sampled_from(kinds))
        if kind == "numeric":
            numbers = np.array(draw(_cells(st.just(0.0) | st.floats(allow_nan=False), rows)), float)
            columns[name] = pd.arrays.SparseArray(numbers, fill_value=0.0) if sparse else numbers
        elif kind == "nominal":
            labels = draw(st.lists(awkward_text, min_size=1, max_size=4, unique=True))
            codes = draw(st.lists(st.integers(-1, len(labels) - 1), min_size=rows, max_size=rows))
            columns[name] = pd.Categorical.from_codes(codes, pd.Index(labels, dtype=str))
        elif kind == "string":
            columns[name] = pd.array(draw(_cells(awkward_text, rows)), dtype=STRINGS)
        elif kind == "date":
            columns[name] = np.array(draw(_cells(_milliseconds, rows)), "M8[ms]").astype("M8[us]")
        else:
            bag = draw(frames(nested=True))
            columns[name] = np.full(rows, np.nan, object)
            for row, size in enumerate([len(bag), *draw(_cells(st.integers(0, len(bag)), rows - 1))]):
                if size is not None:
                    columns[name][row] = _without_plain_weights(bag.iloc[:size])
    columns[WEIGHT] = draw(st.lists(st.just(1.0) | st.floats(0, 1e9), min_size=rows, max_size=rows))
    return _without_plain_weights(pd.DataFrame(columns))


def _without_plain_weights(frame):
    return frame.drop(columns=WEIGHT) if WEIGHT in frame and (frame[WEIGHT] == 1).all() else frame


def plain(frame):
    """Everything that Weka's data holds, as lists that compare exactly."""
    columns = [(name, column) for name, column in frame.items() if name != WEIGHT]
    return {
        "attributes": [
            (name, kind_of(column), list(column.cat.categories) if kind_of(column) == "nominal" else None)
            for name, column in columns
        ],
        "rows": [[_plain_cell(cell) for cell in row] for row in zip(*(column for _, column in columns), strict=True)],
        "weights": list(frame[WEIGHT]) if WEIGHT in frame else [1.0] * len(frame),
    }


def _plain_cell(cell):
    if isinstance(cell, pd.DataFrame):
        return plain(cell)
    if pd.isna(cell):
        return None
    return int(cell.to_datetime64().astype("M8[ms]").astype(int)) if isinstance(cell, pd.Timestamp) else cell


def cells(frame):
    """Each column's values, with None for missing and dates as text."""
    return {
        name: [None if pd.isna(cell) else str(cell) if isinstance(cell, pd.Timestamp) else cell for cell in column]
        for name, column in frame.items()
    }
