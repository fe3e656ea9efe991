"""The folds that Python draws are Weka's."""

import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wekabench.data.table import Attribute, Header, Table
from wekabench.resampling.folds import CrossValidation
from wekabench.resampling.java_random import JavaRandom
from wekabench.weka.instances import to_java
from wekabench.weka.jvm import java

SEEDS = st.integers(-(2**63) + 1, 2**63 - 1)


@given(SEEDS, st.lists(st.integers(1, 2**31 - 1) | st.sampled_from([1, 64, 2**30, 2**30 + 1]), max_size=40))
def test_integers_are_javas(seed, bounds):
    ours, theirs = JavaRandom.seeded(seed), java("java.util.Random")(seed)
    assert ours.integers(np.array(bounds, dtype=np.intp)).tolist() == [theirs.nextInt(bound) for bound in bounds]
    assert ours.doubles(1)[0] == theirs.nextDouble()


@given(
    st.lists(st.sampled_from([0, 0, 0, 1, 1, 2, 3, np.nan]), min_size=2, max_size=80), st.booleans(), SEEDS, st.data()
)
def test_folds_are_wekas(y, nominal, seed, data):
    folds, y = data.draw(st.integers(2, len(y))), np.array(y, dtype=float)
    target = Attribute("y", "nominal", tuple("abcd")) if nominal else Attribute("y", "numeric")
    rows = np.column_stack([np.arange(len(y)), y])
    theirs = to_java(Table(Header((Attribute("row", "numeric"), target), 1), rows, np.ones(len(y))))
    theirs.randomize(random := java("java.util.Random")(seed))
    if nominal:
        theirs.stratify(folds)
    ours = CrossValidation(y, 4 * nominal, folds, seed)
    ours.fold(0, folds - 1)  # The order of asking must not matter.
    for index, fold in enumerate(ours.all_folds()):
        assert fold.train.tolist() == list(theirs.trainCV(folds, index, random).attributeToDoubleArray(0))
        assert fold.test.tolist() == list(theirs.testCV(folds, index).attributeToDoubleArray(0))


def test_work_that_needs_no_java_starts_none():
    code = """
import jpype, wekabench as wb
from sklearn.naive_bayes import GaussianNB
iris = wb.bundled("iris")
classifiers = [wb.ports.NaiveBayes(), GaussianNB()]
found = wb.run(iris, classifiers=classifiers, ensembles=["Bagging", "AdaBoostM1", "Arcing"], folds=2)
assert (found.scores["status"] == "ok").all() and wb.evaluate(GaussianNB(), iris, split=66).summary["accuracy"] > 0.9
assert not jpype.isJVMStarted()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
