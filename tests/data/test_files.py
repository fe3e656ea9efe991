import gzip
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.data.frames_support import cells
from tests.support import ARFF
from wekabench.data import limits, source
from wekabench.data.files import find_files, stem


@pytest.mark.parametrize("ending", ["arff", "ARFF.GZ", "csv", "tsv.gz", "xlsx", "parquet", "parquet.gz"])
def test_every_format_holds_an_ordinary_dataset(tmp_path, ending):
    labor = wb.read(ARFF / "labor.arff")
    wb.write(labor, tmp_path / "new" / f"labor.{ending}")
    assert cells(wb.read(tmp_path / "new" / f"labor.{ending}")) == cells(labor)


def test_stem():
    assert [stem(name) for name in ("a/iris.arff", "v1.2.CSV.GZ", "plain")] == ["iris", "v1.2", "plain"]


def test_folders_are_searched_for_data(tmp_path):
    for name in ("b.CSV", "a/z.arff.gz", "a/c.data", "a/c.names", "notes.txt", ".x.csv", ".git/y.csv", "~$b.xlsx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_files([tmp_path / "notes.txt", tmp_path])
    assert [path.relative_to(tmp_path).as_posix() for path in found] == [
        "notes.txt",
        "a/c.data",
        "a/z.arff.gz",
        "b.CSV",
    ]
    (tmp_path / "bare").mkdir()
    with pytest.raises(wb.DataError, match="holds no data files"):
        find_files(tmp_path / "bare")
    with pytest.raises(wb.DataError, match="does not exist"):
        find_files([tmp_path / "absent"])


def test_what_is_not_a_data_file_is_refused(tmp_path, read_text):
    with pytest.raises(wb.DataError, match="does not exist"):
        wb.read(tmp_path / "absent.csv")
    with pytest.raises(wb.DataError, match="cannot be read"):
        wb.read(tmp_path)
    with pytest.raises(wb.DataError, match=r"not Weka's JSON"):
        read_text("[1, 2]", "a.json")
    with pytest.raises(wb.DataError, match="gzip file is damaged"):
        read_text(gzip.compress(b"a,b\n1,2\n" * 100)[:-12], "a.csv.gz")
    with pytest.raises(wb.DataError, match="not a whole Parquet file"):
        read_text("a,b\n1,2\n", "a.parquet")


@pytest.mark.parametrize(
    "options",
    [
        {"format": "sav"},
        {"decimal": ";"},
        {"delimiter": "::"},
        {"header": 0},
        {"ignore_lines": 2},
        {"encoding": "utf-9"},
    ],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(wb.UsageError, match=next(iter(options))):
        wb.read(ARFF / "iris.arff", **options)


def test_line_length_has_a_limit(read_text, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 100)
    assert len(read_text("a\n" + ("x" * 100 + "\n") * 5)) == 5
    with pytest.raises(wb.DataError, match="line 3: the line is longer than the limit"):
        read_text("a\nb\n" + "x" * 101 + "\nc\n")


def test_unpacked_size_has_a_limit(read_text, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 4000)
    monkeypatch.setattr(source, "_TRUSTED_BYTES", 100)
    assert len(read_text(gzip.compress(b"1\n" * 2000), "a.csv.gz")) == 2000
    with pytest.raises(wb.DataError, match="unpacks to more than the limit"):
        read_text(gzip.compress(b"1\n" * 2001), "a.csv.gz")
    wb.write(pd.DataFrame({"a": range(500)}), tmp_path / "a.xlsx")
    with pytest.raises(wb.DataError, match="unpacks to more than the limit"):
        wb.read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("frame", "name", "cause"),
    [
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), "a.arff", "two columns are named '1'"),
        (pd.DataFrame({"a": [1], "@weight": [np.nan]}), "a.arff", "@weight must hold a number"),
        (pd.DataFrame({"a": [1j]}), "a.arff", "complex numbers"),
        (pd.DataFrame({"a": pd.Series(["\udc80"], dtype=object)}), "a.csv", "not valid Unicode"),
        (pd.DataFrame({"a": pd.Series([pd.DataFrame({"b": [1]})])}), "a.csv", "only ARFF and Parquet"),
        (pd.DataFrame(), "a.parquet", "no columns"),
        (pd.DataFrame({"a": [1]}), "a.txt", "must end in one of"),
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, frame, name, cause):
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(wb.WekabenchError, match=cause):
        wb.write(frame, tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_only_a_named_index_is_written(tmp_path):
    frame = pd.DataFrame({"x": [1.5]}, index=["a"])
    for index, expected in ((None, "x\n1.5\n"), ("key", "key,x\na,1.5\n")):
        wb.write(frame.rename_axis(index), tmp_path / "a.csv")
        assert (tmp_path / "a.csv").read_text("utf-8") == expected


def test_parquet_keeps_pandas_own_types(tmp_path):
    frame = pd.DataFrame(
        {
            "count": pd.array([2**60 + 1, None], "Int64"),
            "small": np.float32([0.1, 2]),
            "flag": [True, False],
            "grade": pd.Categorical([2, 1], categories=[3, 2, 1], ordered=True),
            "when": pd.to_datetime(["2024-01-01", None]).as_unit("s"),
            "zoned": pd.to_datetime(["2024-07-01 12:00:00.123456789", None]).tz_localize("Europe/Oslo"),
        }
    )
    wb.write(frame, tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(wb.read(tmp_path / "a.parquet"), frame, check_exact=True)


def test_parquet_from_other_programs(tmp_path):
    other = pd.DataFrame({"c": ["b", "a", "b"], "price": [Decimal("0.1"), None, Decimal(2)]}, index=[7, 3, 4])
    other.to_parquet(tmp_path / "a.parquet")
    frame = wb.read(tmp_path / "a.parquet")
    assert cells(frame) == {"c": ["b", "a", "b"], "price": [0.1, None, 2]}
    assert list(frame["c"].cat.categories) == ["b", "a"]


def test_reading_arff_imports_little_and_starts_no_java():
    code = f"import sys, wekabench; wekabench.read({str(Path(ARFF, 'iris.arff'))!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"jpype", "scipy", "sklearn", "joblib", "clevercsv", "python_calamine", "rich"} & set(loaded)
