"""Sparse columns, beside the dense ones that they stand for."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wekabench as wb
from wekabench.data.common_header import merge, outline, under_header
from wekabench.data.dataset import TASKS, Dataset, Requirements
from wekabench.data.frame_tables import decode, encode
from wekabench.data.frames import is_sparse
from wekabench.data.matching import conform
from wekabench.data.sparse import SparseLabels, sparse_labels
from wekabench.data.table import Attribute, Header, Table

LABELS = ("none", "some", "unused", "much")


@pytest.fixture
def pair():
    """The same frame with sparse labels and with categories."""
    chance, columns = np.random.default_rng(0), {}
    for name in "abcy":
        rows = np.sort(chance.choice(80, 15, replace=False))
        columns[name] = sparse_labels(chance.choice([-1, 1, 3], 15), rows, 80, LABELS, among=10**6)
    frame = pd.DataFrame(columns)
    assert isinstance(frame["a"].array, SparseLabels)
    return frame, frame.astype("category")


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame[::-3],
        lambda frame: frame[frame["a"] == "none"],
        lambda frame: frame.sample(200, replace=True, random_state=0),
        lambda frame: frame.dropna(),
        lambda frame: frame.fillna("unused"),
        lambda frame: frame.reindex(range(90)),
        lambda frame: frame.sort_values("a", kind="stable"),
        lambda frame: frame.drop_duplicates(),
        lambda frame: pd.concat([frame, frame[:7]]),
    ],
)
def test_sparse_labels_behave_as_categories(pair, change):
    thin, dense = map(change, pair)
    assert thin.to_csv() == dense.to_csv() and repr(thin.head()) == repr(dense.head())
    assert encode(thin).header.attributes == encode(dense).header.attributes
    np.testing.assert_array_equal(encode(thin).values.toarray(), encode(dense).values)
    assert str(wb.inspect(thin)) == str(wb.inspect(dense))


def test_sparse_labels_are_matched_by_name(pair):
    thin, dense = pair
    header = encode(dense.assign(a=dense["a"].cat.reorder_categories(LABELS[::-1]))).header
    np.testing.assert_array_equal(conform(thin, header).values.toarray(), conform(dense, header).values)


def test_a_small_table_of_labels_comes_back_as_categories_and_stays_sparse(pair):
    table = encode(pair[0])
    frame = decode(table)
    pd.testing.assert_frame_equal(frame, pair[1])
    assert is_sparse(frame) and encode(frame).digest == table.digest


def test_a_bag_of_words_is_never_spread_out():
    rows, width = 50_000, 2000
    values = sparse.random_array((rows, width), density=0.0005, format="csr", rng=0).ceil()
    words = tuple(Attribute(f"w{n}", "nominal", ("0", "1")) for n in range(width))
    table = Table(Header(words, width - 1), values, np.ones(rows))
    tracemalloc.start()
    try:
        frame = decode(table)
        again = Dataset.of(frame, TASKS).table(Requirements())
        matched, found = conform(frame, again.header), wb.inspect(frame)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert again.digest == matched.digest == table.digest
    assert (found.columns["distinct"] == 2).all()
    assert peak < rows * width / 4


def test_a_common_header_keeps_labels_sparse(pair):
    thin, dense = pair
    header = merge([outline(thin), outline(dense.assign(a=dense["a"].cat.add_categories("all")))])
    found = under_header(thin, header)
    assert found["a"].dtype.labels == (*LABELS, "all") and found.to_csv() == dense.to_csv()


@pytest.mark.filterwarnings("error")
def test_columns_that_a_file_without_a_header_never_mentions_are_zero():
    wide = pd.DataFrame({"a": [1.0, 2], "b": [3.0, 4], "y": pd.Categorical(["p", "q"])})
    narrow = wide.drop(columns="b")
    narrow.attrs["open_ended"] = True
    assert conform(narrow, encode(wide, "y").header).values.toarray().tolist() == [[1, 0, 0], [2, 0, 1]]
    assert under_header(narrow, merge([outline(narrow), outline(wide)]))["b"].tolist() == [0, 0]
