"""The exact ports against Weka itself."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wekabench as wb
from tests.ports.tables import awkward_table, both_models
from tests.support import ARFF
from wekabench import ports
from wekabench.data.frame_tables import encode
from wekabench.data.table import Attribute, Header, Table
from wekabench.learners.registry import learner_for

TREES = ["J48", "RandomTree", "RandomForest -I 5", "REPTree", "DecisionStump"]
OPTIONS = [
    "J48 -U -M 1",
    "J48 -B",
    "J48 -C 0.1 -S -O -J",
    "RandomTree -B -K 1 -M 0 -S -7",
    "RandomForest -I 3 -P 50 -depth 3 -M 2.5",
    "REPTree -P -M 1",
    "REPTree -N 5 -L 2",
    "OneR -B 2",
    "NaiveBayes",
]
#: The public copies of UCI sets, which lie beside the mirror.
COPIES = sorted((Path(os.environ.get("WEKABENCH_MIRROR", "none")).parent / "arff-uci").glob("*.arff"))


def three_ways(base, members=4):
    name, _, options = base.partition(" ")
    return [base, *(f"{ensemble} -I {members} -W {name} -- {options}" for ensemble in ("Bagging", "AdaBoostM1"))]


def assert_same(spec, table, train):
    try:
        weka, port = both_models(spec, train)
    except wb.WekaError as refusal:
        assert "Only missing values" in str(refusal) or "more folds" in str(refusal)
        return
    theirs, ours = weka.predict(table), port.predict(table)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9, err_msg=spec)
    assert np.array_equal(ours.argmax(axis=1), theirs.argmax(axis=1)), spec
    assert port.members == weka.members
    np.testing.assert_allclose(port.portable().predict(table.values), ours, rtol=0, atol=1e-12, err_msg=spec)


def check_awkward(base, seeds):
    for seed in seeds:
        table = awkward_table(seed, weighted=not base.startswith("OneR"))
        plain, bagged, boosted = three_ways(base)
        for spec in (plain, bagged, boosted, boosted.replace("-I 4", "-Q -I 2", 1)):
            assert_same(spec, table, table.take(np.arange(len(table) * 3 // 4)))


@pytest.mark.parametrize("base", TREES + OPTIONS)
def test_awkward_tables(base):
    # These once differed: a tie between classes under boosting, and a node with almost no weight.
    check_awkward(base, [4, 25, 39, 67])


@pytest.mark.slow
@pytest.mark.parametrize("base", TREES + OPTIONS)
def test_many_awkward_tables(base):
    check_awkward(base, range(100, 125))


def check_file(path, members):
    frame = wb.read(path)
    table = encode(frame, frame.columns[-1])
    train = table.take(np.flatnonzero(np.arange(len(table)) % 4)[:3000])
    for spec in (spec for base in TREES for spec in three_ways(base, members)):
        assert_same(spec, table.take(np.arange(min(len(table), 4000))), train)


def test_a_bundled_dataset_with_labels_numbers_and_gaps():
    check_file(ARFF / "labor.arff", 10)


@pytest.mark.slow
@pytest.mark.parametrize("path", [*sorted(ARFF.glob("*.arff")), *COPIES], ids=lambda path: path.stem)
def test_real_datasets(path):
    check_file(path, 3)


@pytest.mark.parametrize("spec", ["J48", "RandomForest -I 5", "Bagging -I 3", "AdaBoostM1 -I 3 -W RandomTree"])
@pytest.mark.parametrize("dataset", ["glass", "labor"])
def test_the_estimators_equal_wekas_classifier(spec, dataset):
    frame = wb.read(ARFF / f"{dataset}.arff")  # Glass declares a class that no row has.
    X, y, weights = frame.iloc[:, :-1], frame.iloc[:, -1], np.random.default_rng(1).uniform(0.2, 3, len(frame))
    ours, theirs = (model.fit(X, y, weights) for model in (ports.port_for(spec), wb.WekaClassifier(spec)))
    assert ours.classes_.tolist() == theirs.classes_.tolist()
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=0, atol=1e-9)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


def test_the_place_of_the_class_changes_a_forest_as_it_does_wekas():
    frame = wb.read(ARFF / "iris.arff")
    X, y = frame.iloc[:, :-1], frame["class"]
    theirs = wb.train("RandomForest -I 5", frame[["class", *X]], target="class").predict(X).iloc[:, -3:]
    first, last = (ports.RandomForest(n_estimators=5, target_position=place).fit(X, y) for place in (0, None))
    assert np.array_equal(first.predict_proba(X), theirs) and not np.array_equal(last.predict_proba(X), theirs)


def test_members_are_fitted_estimators():
    frame = wb.read(ARFF / "vote.arff")
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    for model in (ports.RandomForest(n_estimators=3), ports.Bagging(ports.REPTree(), n_estimators=3)):
        members = [member.predict_proba(X) for member in model.fit(X, y).estimators_]
        np.testing.assert_allclose(np.mean(members, axis=0), model.predict_proba(X))


@pytest.mark.parametrize("spec", ["J48 -U -J", "RandomTree", "REPTree -P"])
def test_a_tree_may_be_thousands_of_levels_deep(spec):
    blocks = np.arange(2000)
    X, y = blocks.repeat(2)[:, None], blocks.repeat(2) % 2
    model = ports.port_for(spec).fit(X, y, np.full(len(y), 25))  # J48 wants a weight of 25 on each side.
    assert model.score(X, y) > 0.99
    assert model.predict_proba([[np.nan]])[0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("spec", ["J48 -U", "RandomForest -I 2", "REPTree -P"])
def test_room_grows_for_many_labels_and_many_gaps(spec):
    random = np.random.default_rng(1)
    values = random.integers(0, [60, 150, 150, 3], (1200, 4)).astype(float)
    values[:, :3][random.random((1200, 3)) < [0.6, 0.1, 0]] = np.nan
    sizes = {"a": 60, "b": 900, "c": 150, "y": 3}
    header = Header(tuple(Attribute(name, "nominal", tuple(map(str, range(n)))) for name, n in sizes.items()), 3)
    table = Table(header, values, np.ones(1200))
    assert_same(spec, table.take(np.arange(50)), table)


@pytest.mark.parametrize("binary", [False, True])
def test_rounding_in_huge_weights_is_no_gain(binary):
    random = np.random.default_rng(1)
    X = pd.DataFrame({"same": pd.Categorical(["a"] * 200, ["a", "b"]), "x": random.integers(0, 20, 200).astype(str)})
    port = ports.J48(binary_splits=binary, min_leaf_weight=0, confidence=None, collapse=False)
    tree = port.fit(X, random.integers(0, 3, 200), random.lognormal(0, 1, 200) * 1e9).portable()
    assert 1 in tree.column and 0 not in tree.column


def test_dates_seed_a_tree_as_in_weka():
    random = np.random.default_rng(1)
    days = pd.Timestamp("1960-03-01") + pd.to_timedelta(random.integers(0, 2**41, 80), "ms")
    table = encode(
        pd.DataFrame({"day": days, "x": random.normal(size=80), "y": random.integers(0, 2, 80)}), "y", nominal="y"
    )
    assert_same("RandomForest -I 20 -K 1", table, table)


def test_sparse_rows_seed_a_forest_as_in_weka():
    table = awkward_table(7, weighted=False)
    table = replace(table, values=sparse.csr_array(table.values)).take(np.flatnonzero(~np.isnan(table.y)))
    port = ports.RandomForest(n_estimators=9, target_position=table.header.target)
    theirs, ours = (learner_for(side).fit(table).predict(table) for side in ("RandomForest -I 9", port))
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)
