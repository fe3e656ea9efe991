"""Inner cross-validation never parts a group, or the copies of one row."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    GroupKFold,
    KFold,
    PredefinedSplit,
    TunedThresholdClassifierCV,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import wekabench as wb
from wekabench import ports
from wekabench.ports import introspection

UNITS = np.random.default_rng(1).permutation(np.repeat(np.arange(40), 3))
X, Y = UNITS[:, None].astype(float), UNITS % 2
#: For each prediction, whether a row's unit was also among the training rows.
leaks = []


class Spy(ClassifierMixin, BaseEstimator):
    def __init__(self, option=0):
        self.option = option

    def fit(self, X, y):
        self.classes_, self.seen_ = np.unique(y), X[:, 0]
        return self

    def predict_proba(self, X):
        leaks.append(np.isin(X[:, 0], self.seen_).any())
        return np.column_stack([X[:, 0] / 50, 1 - X[:, 0] / 50])

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


def search(cv=3):
    return GridSearchCV(Spy(), {"option": [0, 1]}, cv=cv)


def leaked(fit):
    leaks.clear()
    fit()
    assert leaks
    return any(leaks)


@pytest.mark.parametrize(
    "estimator",
    [
        search(),
        search(KFold(4, shuffle=True, random_state=1)),
        CalibratedClassifierCV(Spy()),
        TunedThresholdClassifierCV(Spy(), cv=0.3, random_state=1),
        StackingClassifier([("spy", Spy())]),
        VotingClassifier([("search", search())]),
        make_pipeline(FunctionTransformer(), search()),
        make_pipeline(FunctionTransformer(), ports.Bagging(search(), n_estimators=2)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_groups_stay_whole(estimator):
    before = repr(estimator)
    assert leaked(lambda: introspection.fit_weighted(estimator, X, Y, None))
    assert not leaked(lambda: introspection.fit_weighted(estimator, X, Y, None, UNITS))
    assert repr(estimator) == before


def test_a_group_splitter_gets_the_groups():
    assert not leaked(lambda: introspection.fit_weighted(search(GroupKFold(3)), X, Y, None, UNITS))


def test_a_bag_keeps_the_copies_of_a_row_together():
    rows = np.arange(40)
    assert not leaked(lambda: ports.Bagging(search(), n_estimators=2).fit(rows[:, None], rows % 2))


def test_boosting_by_resampling_does_not_reward_memory():
    random = np.random.default_rng(1)
    tuned = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9]})
    boosted = ports.AdaBoostM1(tuned, n_estimators=1).fit(random.normal(size=(300, 2)), random.integers(0, 2, 300))
    assert boosted.estimators_[0].best_score_ < 0.62  # The classes are noise; with leaked copies, 1-NN scores 0.75.


def test_a_regressor_chooses_on_whole_groups():
    noise = np.random.default_rng(1).normal(size=40)[UNITS]
    parted, whole = (
        introspection.fit_weighted(RidgeCV([1e-3, 1e3]), np.eye(40)[UNITS], noise, None, units).best_score_
        for units in (None, UNITS)
    )
    assert parted > -0.01 > whole


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (CalibratedClassifierCV(search()), "GridSearchCV is inside the folds of CalibratedClassifierCV"),
        (BaggingClassifier(search()), "GridSearchCV is inside BaggingClassifier"),
        (search(PredefinedSplit(np.arange(120) % 2)), "GridSearchCV has fixed folds"),
    ],
)
def test_what_cannot_be_made_safe_is_refused(estimator, message):
    with pytest.raises(wb.UsageError, match=message):
        introspection.fit_weighted(estimator, X, Y, None, UNITS)


def test_a_moved_threshold_keeps_its_probabilities_and_votes_with_its_predictions():
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.01).fit(X, UNITS > 20)
    labels = np.array([False, True])
    assert introspection.moves_threshold(model)
    assert np.array_equal(introspection.probabilities(model, X, labels), model.predict_proba(X))
    assert np.array_equal(introspection.votes(model, X, labels)[:, 1], model.predict(X))
