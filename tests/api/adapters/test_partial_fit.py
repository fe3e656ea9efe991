"""Learning batch by batch, groups, and text that no scheme should get as labels."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import wekabench as wb
from tests import oracle
from tests.support import ARFF
from wekabench.weka.jvm import java
from wekabench.weka.specs import build, resolve


def split(name):
    frame = wb.read(ARFF / f"{name}.arff")
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("NaiveBayesUpdateable", "labor"),
        ("NaiveBayesMultinomialUpdateable", "iris"),
        ("IBk -K 3", "labor"),
        ("HoeffdingTree", "vote"),
        ("SGD -F 1", "vote"),
        ("KStar", "labor"),
        ("MultiClassClassifierUpdateable -W SGD", "iris"),
    ],
)
def test_batches_give_the_model_that_weka_builds_row_by_row(spec, name):
    (X, y), data = split(name), oracle.instances(ARFF / f"{name}.arff")
    theirs = build(resolve(spec, "classifier"))
    theirs.buildClassifier(java("weka.core.Instances")(data, 0))
    for row in data:
        theirs.updateClassifier(row)
    ours = wb.WekaClassifier(spec)
    for rows in np.split(np.arange(len(X)), [1, 10, 30]):
        ours = pickle.loads(pickle.dumps(ours.partial_fit(X.iloc[rows], y.iloc[rows])))
        ours.predict(X.iloc[-5:])  # Which must leave no trace.
    expected = np.array([theirs.distributionForInstance(row) for row in data])
    np.testing.assert_array_equal(ours.predict_proba(X), expected[:, y.cat.categories.get_indexer(ours.classes_)])


def test_classes_that_the_first_batch_lacks():
    X, y = (part.to_numpy() for part in split("iris"))
    model = wb.WekaClassifier("NaiveBayesUpdateable")
    with pytest.raises(wb.UsageError, match="classes="):
        model.partial_fit(X[:50], y[:50])
    model.partial_fit(X[:50], y[:50], classes=np.unique(y))
    with pytest.raises(wb.DataError, match="'rose', which is not among"):
        model.partial_fit(X[:1], ["rose"])
    assert model.predict_proba(X).shape == (150, 3) and model.score(X, y) < 0.7
    assert model.partial_fit(X[50:], y[50:]).score(X, y) > 0.9


def test_a_fitted_regressor_goes_on_learning_with_weights():
    model = wb.WekaRegressor("IBk -K 2").fit([[0.0]], [1.0]).partial_fit([[0.0]], [5.0], sample_weight=[3])
    assert model.predict([[0.0]]).tolist() == [4.0]


def test_only_updateable_schemes_have_the_method():
    assert hasattr(wb.WekaClassifier("IBk"), "partial_fit")
    assert not hasattr(wb.WekaClassifier("J48"), "partial_fit")
    assert not hasattr(wb.WekaClassifier("IBk", filters="Normalize"), "partial_fit")


def test_groups_reach_the_inner_folds():
    random = np.random.default_rng(1)
    X = random.normal(size=(80, 2))
    y = (X[:, 0] + random.normal(size=80) > 0).astype(int)
    groups = np.repeat(np.arange(80), 3)
    tuned = wb.WekaClassifier(wb.Tuned("IBk", {"K": [1, 45]}))
    assert clone(tuned).fit(X[groups], y[groups]).chosen_ == {"K": 1}  # It finds each row's twins.
    assert clone(tuned).fit(X[groups], y[groups], groups=groups).chosen_ == {"K": 45}
    with pytest.raises(wb.DataError, match="groups must name"):
        tuned.fit(X, y, groups=groups)


def test_free_text_is_refused_unless_something_reads_it():
    y = ["good", "bad"] * 10
    X = pd.DataFrame({"review": [f"a {word} film number {n}" for n, word in enumerate(y)], "year": 2000.0})
    with pytest.raises(wb.DataError, match="'review' is free text"):
        wb.WekaClassifier("J48").fit(X, y)
    assert wb.WekaClassifier("J48", filters="StringToWordVector").fit(X, y).score(X, y) == 1
    streamed = wb.WekaClassifier("NaiveBayesMultinomialText").partial_fit(X[:2], y[:2], classes=y[:2])
    assert streamed.partial_fit(X[2:], y[2:]).score(X, y) == 1


def test_a_clone_still_gives_frames_with_labels():
    step = clone(wb.WekaFilter("unsupervised.attribute.Discretize").set_output(transform="pandas"))
    assert step.fit_transform(np.arange(20.0)[:, None]).dtypes.tolist() == ["category"]
