import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import wekabench as wb
from tests.support import ARFF, wekabench

FIXTURES = Path(__file__).parent / "fixtures"
QUICK = {"classifiers": ["OneR", "J48"], "ensembles": "Bagging -I 2", "folds": 3}
LONG = ["run", ARFF / "glass.arff", ARFF / "vote.arff", "--classifier", "J48", "--repeats", 5]


def stored_folds(out):
    try:
        with closing(sqlite3.connect(f"file:{out}/wekabench.sqlite?mode=ro", uri=True)) as store:
            return store.execute("SELECT count(*) FROM folds").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def start(out, **options):
    command = [sys.executable, "-m", "wekabench", *map(str, LONG), "--out", out]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def wait_for_more(process, out):
    before = stored_folds(out)
    while stored_folds(out) <= before and process.poll() is None:
        time.sleep(0.01)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    assert wekabench(*LONG, "--out", out).returncode == 0
    return (out / "scores.csv").read_bytes()


def test_only_what_is_missing_is_fitted(tmp_path, fits):
    data, out = Path(shutil.copy(ARFF / "iris.arff", tmp_path)), tmp_path / "out"

    def cost(paths=data, **changes):
        fits.clear()
        wb.run(paths, out=out, **{**QUICK, **changes})
        return len(fits)

    assert cost() == 12
    assert cost() == 0
    assert cost(classifiers=["J48 -C 0.25", "NaiveBayes"]) == 6
    assert cost([data, ARFF / "labor.arff"]) == 12
    assert cost(repeats=2) == 12
    assert cost(seed=5) == 12
    data.write_text(data.read_text() + "% only a comment\n")
    assert cost() == 0
    data.write_text(data.read_text().replace("5.1,3.5", "5.1,3.6"))
    assert cost() == 12


def test_nothing_is_fitted_twice(fits):
    iris = wb.read(ARFF / "iris.arff")
    sweep = {"spec": "AdaBoostM1", "sweep": {"I": [1, 5, 20]}}
    results = wb.run({"a": iris, "b": iris}, classifiers=["OneR", "OneR -B 6"], ensembles=[sweep], folds=3)
    assert (results.scores["status"] == "ok").sum() == 16
    assert len(fits) == 6
    assert sum("-I 20" in spec for spec in fits) == 3


def test_an_unchanged_study_and_loading_need_no_java(tmp_path):
    wb.run(ARFF / "iris.arff", out=tmp_path, **QUICK)
    code = f"""
import sys, wekabench as wb
again = wb.run({str(ARFF / "iris.arff")!r}, out={str(tmp_path)!r}, **{QUICK!r})
assert again.scores.equals(wb.load({str(tmp_path)!r}).scores) and len(again.scores) == 4
assert "jpype" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_other_peoples_files_are_never_touched(tmp_path, fits):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "scores.csv").write_text("mine too")
    with pytest.raises(wb.UsageError, match=r"scores\.csv was not written by this study"):
        wb.run(ARFF / "iris.arff", out=tmp_path, **QUICK)
    assert not fits
    (tmp_path / "scores.csv").rename(tmp_path / "old.csv")
    wb.run(ARFF / "iris.arff", out=tmp_path, **QUICK)
    assert [(tmp_path / name).read_text() for name in ("notes.txt", "old.csv")] == ["mine", "mine too"]


def test_results_inside_the_data_folder_are_not_data(tmp_path):
    shutil.copy(ARFF / "iris.arff", tmp_path)
    for _ in range(2):
        assert set(wb.run(tmp_path, out=tmp_path / "results", **QUICK).scores["dataset"]) == {"iris"}


def test_what_is_not_a_store_of_ours_is_refused(tmp_path):
    with pytest.raises(wb.DataError, match="holds no results"):
        wb.load(tmp_path)
    shutil.copytree(FIXTURES / "format-1", tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(tmp_path / "wekabench.sqlite")) as store:
        store.execute("PRAGMA user_version = 99")
    with pytest.raises(wb.DataError, match="newer wekabench"):
        wb.load(tmp_path)
    (tmp_path / "wekabench.sqlite").write_text("something else" * 20)
    with pytest.raises(wb.DataError, match="not a database"):
        wb.load(tmp_path)


@pytest.mark.slow
def test_killed_at_random_moments_and_resumed(tmp_path, unbroken):
    moments, progress = random.Random(1), []
    for attempt in range(5):
        with start(tmp_path) as process:
            if attempt:
                wait_for_more(process, tmp_path)
            time.sleep(moments.uniform(0, 0.3 if attempt else 2))
            process.kill()
        progress.append(stored_folds(tmp_path))
    assert len({count for count in progress if 0 < count < 300}) >= 2
    assert wekabench(*LONG, "--out", tmp_path).returncode == 0
    assert (tmp_path / "scores.csv").read_bytes() == unbroken


@pytest.mark.slow
def test_two_runs_on_one_folder(tmp_path, unbroken):
    with start(tmp_path) as first, start(tmp_path) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert (tmp_path / "scores.csv").read_bytes() == unbroken


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_with_a_sentence_and_keeps_the_work(tmp_path, number):
    with start(tmp_path) as process:
        wait_for_more(process, tmp_path)
        process.send_signal(number)
        errors = process.communicate()[1]
    assert (process.returncode, errors.count("\n")) == (128 + number, 1)
    assert "Finished work is kept" in errors
    assert stored_folds(tmp_path) > 0
    assert "pending" in set(wb.load(tmp_path).scores["status"])


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_full_disk_ends_with_a_sentence_and_keeps_the_work(tmp_path, unbroken):
    import resource

    with start(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))) as process:
        errors = process.communicate()[1]
    assert (process.returncode, errors.count("\n")) == (1, 1)
    assert "disk is full" in errors
    assert 0 < stored_folds(tmp_path) < 300
    assert wekabench(*LONG, "--out", tmp_path).returncode == 0
    assert (tmp_path / "scores.csv").read_bytes() == unbroken


def test_a_file_that_a_spec_names_is_part_of_the_model(tmp_path):
    costs = tmp_path / "my.cost"
    spec = f"CostSensitiveClassifier -M -C '{costs}' -W NaiveBayes"
    found = []
    for cost in (1, 1000):
        costs.write_text(f"2 2\n0 {cost}\n1 0\n")
        results = wb.run(ARFF / "diabetes.arff", classifiers=spec, ensembles="none", folds=2, out=tmp_path / "out")
        found.append(results.scores["accuracy"].item())
    assert found[0] != found[1] == wb.evaluate(spec, ARFF / "diabetes.arff", folds=2).summary["accuracy"]


def test_exports_beside_the_data_are_not_data(tmp_path):
    shutil.copy(ARFF / "iris.arff", tmp_path)
    study = {"classifiers": "OneR", "ensembles": "none", "folds": 2, "out": tmp_path}
    for name in ("experiment.arff", "predictions.parquet"):
        wb.run(tmp_path, **study).export(tmp_path / name)
    assert wb.run(tmp_path, **study).scores["dataset"].tolist() == ["iris"]
