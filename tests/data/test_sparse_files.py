"""Sparse data stays sparse through ARFF and Parquet."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.data.frames_support import cells
from wekabench.data import limits
from wekabench.data.frame_tables import encode
from wekabench.data.frames import is_sparse
from wekabench.data.parquet import writer


def bag_of_words(path, rows, columns, words=5):
    """Every third word is counted, and the others are only there or not."""
    chance = np.random.default_rng(0)
    header = "".join(f"@attribute w{n} {'{0,1}' if n % 3 else 'numeric'}\n" for n in range(columns))
    lines = (
        "{" + "".join(f"{n} {'?' if n == 7 else 1}," for n in np.unique(chance.integers(columns, size=words)))
        + f"{columns} {'bc'[row % 2]}}}\n"
        for row in range(rows)
    )  # fmt: skip
    path.write_text(f"@relation r\n\n{header}@attribute class {{a,b,c}}\n\n@data\n{''.join(lines)}", "utf-8")
    return path


@pytest.mark.parametrize("block", [limits.BLOCK_BYTES, pytest.param(200_000, marks=pytest.mark.slow)])
def test_memory_follows_the_stored_values(tmp_path, monkeypatch, block):
    path = bag_of_words(tmp_path / "a.arff", 40_000, 1000, words=2)
    monkeypatch.setattr(limits, "BLOCK_BYTES", block)
    wb.convert(bag_of_words(tmp_path / "warm.arff", 2, 2), to="parquet", out=tmp_path)
    tracemalloc.start()
    try:
        wb.convert(path, to="parquet", out=tmp_path)
        wb.convert(tmp_path / "a.parquet", to="arff", out=tmp_path / "back")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 40_000 * 1000 * 0.8
    assert (tmp_path / "back" / "a.arff").read_bytes() == path.read_bytes()
    assert wb.read(tmp_path / "a.parquet").memory_usage().sum() < 1_500_000


def test_small_sparse_data_is_ordinary_parquet_and_still_comes_back_sparse(tmp_path):
    frame = wb.read(bag_of_words(tmp_path / "a.arff", 20_000, 100))
    wb.write(frame, tmp_path / "a.parquet")
    assert pd.read_parquet(tmp_path / "a.parquet").shape == frame.shape
    pd.testing.assert_frame_equal(wb.read(tmp_path / "a.parquet"), frame)


def test_packed_columns_keep_their_places_and_types(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_PLAIN_CELLS", 0)
    counts, shares = pd.arrays.SparseArray([0, 3, 0]), pd.arrays.SparseArray([np.nan, 0, 0.5], fill_value=0.0)
    frame = pd.DataFrame({"a": [1.5, 2, 3], "counts": counts, "b": pd.Categorical(list("xyx")), "shares": shares})
    wb.write(frame, tmp_path / "a.parquet")
    assert "counts" not in pd.read_parquet(tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(wb.read(tmp_path / "a.parquet"), frame)


@pytest.mark.parametrize("ending", ["arff", "csv"])
def test_dense_rows_are_filled_in(tmp_path, ending):
    frame = wb.read(bag_of_words(tmp_path / "a.arff", 20_000, 100))
    wb.write(frame, tmp_path / f"b.{ending}", sparse=False)
    back = wb.read(tmp_path / f"b.{ending}", types={"w7": "nominal", "w8": "nominal"})
    assert not is_sparse(back)
    assert cells(back[["w6", "w7", "w8", "class"]]) == cells(frame[["w6", "w7", "w8", "class"]])


@pytest.mark.parametrize("through", ["arff", "parquet"])
def test_a_few_sparse_labels_are_written_sparse_again(tmp_path, read_text, through):
    frame = read_text("@relation r\n@attribute a {0,1}\n@attribute b {0,1}\n@data\n{1 1}\n", "a.arff")
    wb.write(frame, tmp_path / f"b.{through}")
    wb.write(wb.read(tmp_path / f"b.{through}"), tmp_path / "c.arff")
    assert (tmp_path / "c.arff").read_text("utf-8").endswith("@data\n{1 1}\n")


def test_a_few_very_wide_rows_are_one_array_and_stay_sparse_in_a_file(tmp_path, monkeypatch):
    bag_of_words(path := tmp_path / "wide.arff", 20, 60)
    wb.write(apart := wb.read(path), tmp_path / "apart.arff")
    monkeypatch.setattr("wekabench.data.arff.reader.MANY_COLUMNS", 10)
    wb.write(together := wb.read(path), tmp_path / "together.arff")
    assert isinstance(apart["w0"].dtype, pd.SparseDtype)
    assert together["w0"].dtype == np.float64
    assert (tmp_path / "together.arff").read_bytes() == (tmp_path / "apart.arff").read_bytes()
    assert encode(together).digest == encode(apart).digest
