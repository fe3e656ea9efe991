import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.data.frames_support import plain
from tests.support import ARFF
from wekabench.api.splitting import split
from wekabench.data.frames import is_sparse
from wekabench.resampling.folds import draw_split
from wekabench.resampling.shares import draw_share


def visits(rows=60):
    random = np.random.default_rng(0)
    columns = {"x": random.normal(size=rows), "patient": random.integers(12, size=rows), "y": np.arange(rows) % 3 // 2}
    return pd.DataFrame(columns)


@pytest.mark.parametrize("options", [{"folds": 3, "seed": 7}, {"split": 66}, {"split": 70, "preserve_order": True}])
def test_the_files_give_evaluates_predictions(tmp_path, options):
    # Bagging depends on the order of the training rows.
    spec, source = "Bagging -I 3", ARFF / "labor.arff"
    report = split(source, out=tmp_path, **options)
    parts = [wb.evaluate(spec, fold.train, test=fold.test).predictions for fold in report.itertuples()]
    expected = wb.evaluate(spec, source, **options).predictions
    assert sorted(pd.concat(parts)["p_good"]) == sorted(expected["p_good"])


def test_groups_are_evaluates_and_a_table_gets_one_header(tmp_path):
    frame = visits().assign(y=lambda frame: frame["y"].mask(frame.index == 0, 2))
    wb.write(frame, source := tmp_path / "visits.csv")
    with pytest.raises(wb.UsageError, match="--task"):
        split(source, out=tmp_path, folds=4)
    report = split(source, out=tmp_path / "folds", folds=4, group="patient", task="classification")
    folds = wb.evaluate("ZeroR", source, folds=4, group="patient", task="classification").predictions.groupby("fold")
    for fold, (_, tested) in zip(report.itertuples(), folds, strict=True):
        train, test = wb.read(fold.train), wb.read(fold.test)
        assert sorted(test["x"]) == sorted(frame["x"][tested.index]) and len(train) + len(test) == 60
        assert not set(train["patient"]) & set(test["patient"])
        assert plain(train)["attributes"] == plain(test)["attributes"]
        assert list(test["y"].cat.categories) == ["0", "1", "2"]
    assert frame["y"].dtype.kind == "i"


@pytest.mark.parametrize("seed", range(5))
def test_a_share_by_class_or_by_group(seed):
    random = np.random.default_rng(seed)
    y, groups = random.choice(3, 200, p=[0.7, 0.2, 0.1]).astype(float), pd.factorize(random.integers(40, size=200))[0]
    assert np.array_equal(draw_share(200, 66, seed, None, None).train, draw_split(200, 66, seed).train)
    fold = draw_share(200, 75, seed, y, None)
    assert len(fold.train) == 150 and sorted([*fold.train, *fold.test]) == list(range(200))
    assert np.abs(np.bincount(y[fold.train].astype(int)) - 0.75 * np.bincount(y.astype(int))).max() < 1.5
    for classes in (None, y):
        fold = draw_share(200, 75, seed, classes, groups)
        assert not set(groups[fold.train]) & set(groups[fold.test]) and abs(len(fold.train) - 150) <= 6


def test_sparse_and_weighted_rows_stay_so(tmp_path):
    text = "@relation r\n@attribute a numeric\n@attribute b {0,1}\n@attribute y {n,p}\n@data\n{0 2},{3}\n{1 1,2 p}\n"
    (source := tmp_path / "a.arff").write_text(text, "utf-8")
    (fold,) = split(source, out=tmp_path, split=50, preserve_order=True).itertuples()
    train, test = wb.read(fold.train), wb.read(fold.test)
    assert is_sparse(train) and (plain(train)["rows"], plain(train)["weights"]) == ([[2, "0", "n"]], [3])
    assert plain(test)["rows"] == [[0, "1", "p"]]


def test_nothing_is_replaced_unasked(tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    split(ARFF / "iris.arff", out=tmp_path, folds=2)
    split(ARFF / "iris.arff", out=tmp_path, folds=2)
    (tmp_path / "iris-1of2-train.arff").unlink()
    before = contents()
    with pytest.raises(wb.UsageError, match="--overwrite"):
        split(ARFF / "iris.arff", out=tmp_path, folds=2, seed=2)
    assert contents() == before
    split(ARFF / "iris.arff", out=tmp_path, folds=2, seed=2, overwrite=True)
    assert contents()["iris-1of2-test.arff"] != before["iris-1of2-test.arff"]
    (tmp_path / "iris.arff").hardlink_to(tmp_path / "iris-2of2-test.arff")
    with pytest.raises(wb.UsageError, match="is an input"):
        split(tmp_path / "iris.arff", out=tmp_path, folds=2, overwrite=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 2, "split": 50}, "Choose one"),
        ({"split": 0.66}, "percentage"),
        ({"split": 100}, "no rows"),
        ({"folds": 61, "task": "classification"}, "more folds"),
        ({"folds": 100_000}, "At most 1,000"),
        ({"to": "sav"}, "cannot be written"),
        ({"preserve_order": True}, "Only a split"),
    ],
)
def test_wrong_choices_write_nothing(tmp_path, options, message):
    with pytest.raises(wb.UsageError, match=message):
        split(visits(), out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_the_commands_split_and_join_again(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "wekabench", *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert "Wrote 10 folds" in run("split", ARFF / "iris.arff", "--folds", 10, "--out", tmp_path, "--to", "xrff.gz")
    tests = sorted(tmp_path.glob("*test*"))
    assert len(tests) == len(list(tmp_path.glob("*train*"))) == 10
    assert "150 rows from 10 files" in run("append", *tests, "--out", tmp_path / "all.arff")
    again, iris = plain(wb.read(tmp_path / "all.arff")), plain(wb.read(ARFF / "iris.arff"))
    assert sorted(again["rows"]) == sorted(iris["rows"]) and again["attributes"] == iris["attributes"]
