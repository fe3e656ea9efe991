import threading
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF, wekabench
from wekabench.errors import OutOfMemory
from wekabench.learners.scheme import Scheme
from wekabench.study import fold
from wekabench.weka import threads
from wekabench.weka.jvm import java
from wekabench.weka.threads import interruptible

IRIS = ARFF / "iris.arff"


@pytest.fixture
def sabotage(monkeypatch):
    """Call a function before each real fit of OneR."""

    def install(trouble):
        fit = Scheme.fit
        monkeypatch.setattr(Scheme, "fit", lambda self, train: ("OneR" in self.spec and trouble()) or fit(self, train))

    return install


def test_a_failed_cell_gets_a_row_and_the_rest_go_on(tmp_path):
    classifiers = ["NaiveBayesMultinomial", "J48"]
    results = wb.run([ARFF / "vote.arff", ARFF / "breast-cancer.arff"], classifiers=classifiers, folds=2, out=tmp_path)
    scores = pd.read_csv(tmp_path / "scores.csv").set_index("classifier")
    assert scores.loc["J48", "accuracy"].notna().all()
    assert set(scores.loc["NaiveBayesMultinomial", "status"]) == {"failed"}
    assert scores.loc["NaiveBayesMultinomial", "accuracy"].isna().all()
    assert scores.loc["NaiveBayesMultinomial", "reason"].str.contains("cannot handle").all()
    assert results.failures["cells"].sum() == 6 > len(results.failures)
    assert results.changes["accuracy"].isna().tolist() == (results.changes["status"] == "failed").tolist()


def test_one_failed_fold_leaves_no_score_until_it_is_retried(tmp_path, sabotage):
    calls = []

    def third_call_fails():
        calls.append(1)
        if len(calls) == 3:
            raise RuntimeError("unlucky")

    sabotage(third_call_fails)
    study = {"classifiers": "OneR", "ensembles": "none", "out": tmp_path, "jobs": 1}
    for _ in range(2):
        row = wb.run(IRIS, **study).scores.iloc[0]
        assert (row["status"], row["reason"], np.isnan(row["accuracy"])) == ("failed", "RuntimeError: unlucky", True)
    assert wb.run(IRIS, retry_failed=True, **study).scores["accuracy"].item() == 0.92
    assert len(calls) == 11


def test_a_time_limit_costs_only_the_sizes_that_pass_it(tmp_path):
    sweep = {"spec": "Bagging -W RandomForest -- -I 5", "sweep": {"I": [1, 2000]}}
    study = {"classifiers": [sweep], "ensembles": "none", "folds": 2, "out": tmp_path}
    assert wb.run(ARFF / "diabetes.arff", time_limit=2, **study).scores["status"].tolist() == ["ok", "timeout"]
    assert {thread for thread in threading.enumerate() if thread.name == "wekabench-java"} == set(threads._idle)
    left = [wb.dry_run(ARFF / "diabetes.arff", time_limit=limit, **study)["to_do"].sum() for limit in (1, 2, 3, None)]
    assert left == [0, 0, 2, 2]


def test_a_fold_that_ran_out_of_memory_is_tried_alone(sabotage):
    @dataclass
    class Heap:
        users: int = 0
        refusals: int = 0

    heap = Heap()

    def needs_it_all():
        heap.users += 1
        time.sleep(0.05)
        crowded = heap.users > 1
        heap.users -= 1
        if crowded:
            heap.refusals += 1
            raise OutOfMemory("full")

    sabotage(needs_it_all)
    assert wb.run(IRIS, classifiers="OneR", ensembles="none", jobs=2).scores["accuracy"].item() == 0.92
    assert heap.refusals


@pytest.mark.slow
def test_a_real_out_of_memory_error_marks_only_its_cell(tmp_path):
    greedy = "Bagging -I 100000000"
    arguments = ["--classifier", greedy, "--classifier", "J48", "--ensemble", "none", "--folds", 2, "--out", tmp_path]
    done = wekabench("--heap", "48m", "run", IRIS, *arguments)
    assert done.returncode == 1
    assert done.stderr.count("larger heap") == 1
    assert wb.load(tmp_path).scores["status"].tolist() == ["failed", "ok"]
    for heap, left in (("48m", 0), ("1g", 2)):
        assert f"{left} to do" in wekabench("--heap", heap, "run", IRIS, *arguments, "--dry-run").stdout


def test_a_stack_overflow_is_an_ordinary_error():
    def recurse():
        inner = java("java.util.ArrayList")()
        inner.add(java("java.util.List").of(inner))
        return inner.hashCode()

    with pytest.raises(wb.WekaError, match=r"^StackOverflowError$"):
        interruptible(recurse)
    assert wb.evaluate("J48", IRIS).summary["accuracy"] == 0.96


def test_the_time_limit_covers_filters():
    endless = "AddClassification -classification -W 'Bagging -I 3000 -W RandomForest'"
    results = wb.run(IRIS, classifiers="OneR", ensembles="none", folds=2, filters=endless, time_limit=0.3)
    assert results.scores["status"].item() == "timeout"


def test_compiling_a_port_does_not_count_against_the_time_limit(monkeypatch):
    warm_up, delays = fold.warm_up, [1.2]
    monkeypatch.setattr(fold, "warm_up", lambda learner: (time.sleep(delays.pop() if delays else 0), warm_up(learner)))
    results = wb.run(IRIS, classifiers="OneR", ensembles="none", folds=2, engine="ports", time_limit=1)
    assert (results.scores["status"].item(), delays) == ("ok", [])
