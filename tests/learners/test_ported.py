"""The engine ``ports``."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF, ROOT
from wekabench.data.frame_tables import encode
from wekabench.learners.ported import ported
from wekabench.learners.registry import learner_for
from wekabench.learners.scheme import Scheme
from wekabench.spec import Spec

LABOR = wb.read(ARFF / "labor.arff")
TABLE = encode(LABOR, "class")


@pytest.mark.parametrize(
    "spec",
    [
        "naivebayes",
        "trees.J48 -M 3 -J -B -C 0.1",
        "J48 -U",
        "RandomTree -B -depth 3 -M 2",
        "RandomForest -I 7",
        "REPTree -P",
        "Bagging",
        "Bagging -- -M 5",
        "AdaBoostM1 -Q",
        "Bagging -S 4 -W AdaBoostM1 -- -W OneR -- -B 3",
    ],
)
def test_it_is_like_wekas_learner_but_stored_apart(spec):
    ours, theirs = ported(Spec.parse(spec)), Scheme.of(spec)
    for name in ("spec", "needs", "size", "takes_weights"):
        assert getattr(ours, name) == getattr(theirs, name)
    assert ours.reseeded(5).spec == theirs.reseeded(5).spec
    assert ours.identity != theirs.identity


@pytest.mark.parametrize(
    "spec",
    ["Logistic", "Bagging -W Logistic", "J48 -A", "J48 -U -C 0.1", "J48 -M 2 -M 3", "rules.J48", "RandomTree -S 1e10"],
)
def test_what_has_no_exact_port_is_left_to_weka(spec):
    assert ported(Spec.parse(spec)) is None


@pytest.mark.parametrize(
    ("spec", "frame", "target"),
    [
        ("REPTree", LABOR, "duration"),
        ("RandomForest", LABOR.assign(duration=np.inf), "class"),
        ("OneR", LABOR.assign(**{"@weight": 2.0}), "class"),
        ("NaiveBayes", LABOR.assign(duration=pd.Timestamp(0)), "class"),
    ],
)
def test_so_is_data_that_a_port_cannot_take(spec, frame, target):
    learner = learner_for(spec, engine="ports")
    assert (learner.for_data(TABLE).engine, learner.for_data(encode(frame, target)).engine) == ("ports", "weka")


def test_only_a_ported_ensemble_keeps_the_engine():
    tree = ported(Spec.parse("J48"))
    assert [tree.inside(Spec.parse(name)).engine for name in ("Bagging", "RandomSubSpace")] == ["ports", "weka"]


@pytest.mark.parametrize("spec", ["RandomForest -I 6", "Bagging -I 6 -W J48", "AdaBoostM1 -I 6"])
def test_the_first_members_are_the_smaller_ensemble(spec):
    ours, theirs = ported(Spec.parse(spec)), Scheme.of(spec).fit(TABLE)
    model = ours.fit(TABLE)
    for size in (1, 4):
        assert np.array_equal(model.predict(TABLE, size), ours.resized(size).fit(TABLE).predict(TABLE))
    np.testing.assert_allclose(model.member_distributions(TABLE), theirs.member_distributions(TABLE), atol=1e-12)


def test_a_study_has_wekas_scores():
    ours, theirs = (
        wb.run(LABOR, classifiers=["J48", "OneR", "Logistic"], folds=3, engine=engine).scores
        for engine in ("ports", "weka")
    )
    assert ours["engine"].tolist() == ["ports"] * 6 + ["weka"] * 3
    assert ours["correct"].equals(theirs["correct"])


@pytest.mark.slow
def test_a_study_of_ports_needs_neither_java_nor_scikit_learn():
    code = (
        "import sys, wekabench as wb; from wekabench.weka import jvm;"
        "assert len(wb.run(wb.bundled('iris'), classifiers='J48', engine='ports').scores) == 3;"
        "assert 'sklearn' not in sys.modules and not ('jpype' in sys.modules and sys.modules['jpype'].isJVMStarted())"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.slow
def test_after_warming_up_nothing_is_compiled():
    code = """
import numba, wekabench as wb
from wekabench.learners.ported import warm_up
from wekabench.learners.registry import learner_for
from wekabench.data.frame_tables import encode
from wekabench.ports import port_for
table = encode(wb.read(wb.bundled("labor")), "class")
specs = ["NaiveBayes", "J48", "RandomForest -I 2", "Bagging -I 2", "AdaBoostM1 -Q", "OneR"]
learners = [learner_for(spec, engine="ports") for spec in specs[:3]] + [learner_for(port_for(s)) for s in specs[3:]]
for learner in learners:
    warm_up(learner)
    with numba.core.event.install_recorder("numba:compiler_lock") as seen:
        learner.fit(table).predict(table)
    assert not seen.buffer, learner.spec
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
