import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, HistGradientBoostingClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import wekabench as wb
from tests.support import ARFF
from wekabench.data.frame_tables import encode
from wekabench.learners.estimator import Estimator
from wekabench.ports import Bagging, NaiveBayes
from wekabench.spec import Spec


@pytest.fixture(scope="module")
def labor():
    return wb.read(ARFF / "labor.arff")


def table_of(frame):
    return encode(frame, [name for name in frame if name != "@weight"][-1])


def answers(estimator, train, test=None):
    return Estimator(estimator).fit(table_of(train)).predict(table_of(train if test is None else test))


class Spy(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, sample_weight=None):
        self.X_, self.y_, self.weights_ = X, y, sample_weight
        return self

    def predict(self, X):
        self.asked_ = X
        return np.repeat(self.y_[:1], X.shape[0])


class Duck:
    def get_params(self, deep=True):
        return {}

    def fit(self, X, y):
        self.model = GaussianNB().fit(X, y)

    def predict(self, X):
        return self.model.predict(X)


@pytest.mark.parametrize(
    "estimator",
    [
        GaussianNB(),
        RidgeClassifier(),
        DecisionTreeClassifier(),
        Duck(),
        BaggingClassifier(GaussianNB(), 3),
        HistGradientBoostingClassifier(max_iter=10, min_samples_leaf=2),
        VotingClassifier([("a", GaussianNB()), ("b", DecisionTreeClassifier())]),
        GridSearchCV(make_pipeline(StandardScaler(), LogisticRegression()), {"logisticregression__C": [1]}, cv=2),
        make_pipeline(SimpleImputer(strategy="median"), KNeighborsClassifier(1)),
        make_pipeline(FunctionTransformer(np.log1p), GaussianNB()),
        make_pipeline(OneHotEncoder(handle_unknown="ignore"), MultinomialNB()),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_any_estimator_learns_from_labels_and_gaps(estimator, labor):
    found = answers(estimator, labor)
    assert np.allclose(found.sum(axis=1), 1)
    assert (found.argmax(axis=1) == table_of(labor).y).mean() > 0.8


def test_gaps_are_filled_from_the_training_rows_alone():
    colours = pd.CategoricalDtype(["red", "green", "blue"])
    frame = pd.DataFrame({"x": [1, 3, np.nan, 100], "c": pd.Series(["blue", "blue", None, "red"], dtype=colours)})
    table = table_of(frame.assign(y=pd.Categorical(list("abab"))))
    fitted = Estimator(Spy()).fit(table.take(np.array([0, 1])))
    fitted.predict(table.take(np.array([2, 3])))
    assert fitted.model.asked_.tolist() == [[2, 1], [100, 0]]


def test_a_pipelines_own_imputer_sees_the_gaps():
    frame = pd.DataFrame({"x": [1, 3, np.nan], "y": pd.Categorical(list("aba"))})
    fitted = Estimator(make_pipeline(SimpleImputer(strategy="constant", fill_value=-7), Spy())).fit(table_of(frame))
    assert fitted.model[-1].X_.ravel().tolist() == [1, 3, -7]


def test_a_column_transformer_gets_the_frame_without_target_or_weights(labor):
    numbers = make_column_transformer(("passthrough", make_column_selector(dtype_include="number")))
    fitted = Estimator(make_pipeline(numbers, Spy())).fit(table_of(labor.assign(**{"@weight": 2.0})))
    assert list(fitted.model[0].feature_names_in_) == list(labor.columns[:-1])
    assert set(fitted.model[-1].weights_) == {2}


def test_column_numbers_still_count_an_identifier_that_is_left_out():
    frame = pd.DataFrame({"id": range(1, 21), "x": [0.0, 1] * 10, "other": 5.0, "y": ["a", "b"] * 10})
    second = make_pipeline(make_column_transformer(("passthrough", [1])), DecisionTreeClassifier())
    assert wb.evaluate(second, frame, folds=2).summary["accuracy"] == 1


@pytest.mark.parametrize("vectoriser", [CountVectorizer(), make_column_transformer((CountVectorizer(), "text"))])
def test_text_reaches_a_vectoriser(vectoriser):
    frame = pd.DataFrame({"text": [f"{word} n{n}" for n in range(10) for word in ("good", "bad")], "y": [1, 0] * 10})
    assert wb.evaluate(make_pipeline(vectoriser, MultinomialNB()), frame, folds=2).summary["accuracy"] == 1


@pytest.mark.parametrize("labels", [["z", "m", "a"], [30, 2, 100], [0.5, 0.25, 2.0], [True, "x", 3]])
@pytest.mark.parametrize("estimator", [DecisionTreeClassifier(), RidgeClassifier(), NaiveBayes()])
def test_probabilities_follow_the_labels_and_an_absent_class_gets_none(labels, estimator):
    y = pd.Categorical.from_codes([0, 0, 2, 2], pd.Index(labels))
    found = answers(estimator, pd.DataFrame({"x": [0.0, 1, 10, 11], "y": y}))
    assert found.argmax(axis=1).tolist() == [0, 0, 2, 2]
    assert not found[:, 1].any()


def test_parameters_can_name_the_labels():
    frame = pd.DataFrame({"x": [0.0, 1, 2], "y": pd.Categorical([7, 3, 3], [7, 3])})
    assert answers(DummyClassifier(strategy="constant", constant=7), frame).tolist() == [[1, 0]] * 3


def test_a_moved_threshold_counts(labor):
    eager = FixedThresholdClassifier(LogisticRegression(max_iter=999), threshold=1e-9, pos_label="good")
    assert answers(eager, labor)[:, list(labor["class"].cat.categories).index("good")].all()


def test_rows_with_no_class_are_not_learnt_from():
    frame = pd.DataFrame({"x": [0.0, 1, 2], "y": pd.Categorical(["a", None, "b"])})
    assert Estimator(Spy()).fit(table_of(frame)).model.y_.tolist() == ["a", "b"]


def test_sparse_data_stays_sparse_where_it_can():
    frame = pd.DataFrame({"x": [0, 0, 5, np.nan], "z": [1.0, 2, 0, 0]}).astype(pd.SparseDtype(float, 0))
    frame = frame.assign(c=pd.Categorical(list("pqrr")), y=pd.Categorical(list("aabb")))
    for estimator, kind in ((DecisionTreeClassifier(), "csr_array"), (GaussianNB(), "ndarray")):
        fitted = Estimator(estimator).fit(table_of(frame))
        assert type(fitted.features(table_of(frame))).__name__ == kind
        assert fitted.predict(table_of(frame)).argmax(axis=1).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        lambda model: make_pipeline(StandardScaler(), model),
        lambda model: VotingClassifier([("only", model)]),
    ],
)
def test_weights_are_passed_or_refused(wrap):
    frame = pd.DataFrame({"x": 1.0, "y": pd.Categorical(list("aab")), "@weight": [1, 1, 8]})
    assert answers(wrap(DummyClassifier()), frame).argmax(axis=1).tolist() == [1, 1, 1]
    with pytest.raises(wb.UsageError, match="takes no row weights"):
        Estimator(wrap(KNeighborsClassifier())).check(table_of(frame))


def test_an_unseeded_estimator_repeats_and_is_left_as_it_was(labor):
    search = GridSearchCV(ExtraTreesClassifier(2, max_depth=2), {"max_features": [1, 2]}, cv=KFold(2, shuffle=True))
    assert np.array_equal(answers(search, labor), answers(search, labor))
    assert Estimator(search).estimator.cv.random_state is not None
    assert search.cv.random_state is None and search.estimator.random_state is None
    assert Estimator(ExtraTreesClassifier(random_state=0)).estimator.random_state == 0


def test_ensembles_take_wekas_options():
    nested = Estimator(GaussianNB()).inside(
        Spec.parse("weka.classifiers.meta.Bagging -P 50 -I 3 -num-slots 1 -W AdaBoostM1 -- -Q")
    )
    assert (nested.size, nested.estimator.bag_percent, nested.estimator.estimator.resample) == (3, 50, True)


@pytest.mark.parametrize(
    ("ensemble", "message"),
    [
        ("RandomSubSpace", "Only Bagging and AdaBoostM1"),
        ("Bagging -O", "no option -O"),
        ("Bagging -I", "lacks a valid value"),
        ("Bagging -I 0", "out of range"),
        ("AdaBoostM1 -P 90", "only at its default"),
    ],
)
def test_other_ensembles_are_refused(ensemble, message):
    with pytest.raises(wb.UsageError, match=message):
        Estimator(GaussianNB()).inside(Spec.parse(ensemble))


@pytest.mark.parametrize("ensemble", ["Bagging", "AdaBoostM1"])
def test_the_first_members_are_the_smaller_ensemble(ensemble):
    table = table_of(wb.read(ARFF / "diabetes.arff"))
    learner = Estimator(DecisionTreeClassifier(max_depth=2, max_features=2)).inside(Spec.parse(f"{ensemble} -I 5"))
    large = learner.fit(table)
    assert large.members == len(large.member_distributions(table)) == 5
    assert np.array_equal(large.predict(table, 2), learner.resized(2).fit(table).predict(table))
    assert not np.array_equal(large.predict(table, 2), large.predict(table))


def test_what_cannot_predict_is_refused():
    for thing, message in ((KMeans(), "neither"), (StandardScaler(), "neither"), (GaussianNB, "is a class")):
        with pytest.raises(wb.UsageError, match=message):
            Estimator(thing)


def test_identity_sees_a_parameter_that_a_repr_would_cut():
    priors = np.full(2000, 1 / 2000)
    other = priors.copy()
    other[1000] *= 1 + 1e-12
    same, again, changed = (Estimator(Bagging(GaussianNB(priors=p))).identity for p in (priors, priors.copy(), other))
    assert same == again != changed


def test_a_regressor_is_bagged():
    frame = wb.read(ARFF / "iris.arff").iloc[:, ::-1]
    found = wb.evaluate(Estimator(Ridge()).inside(Spec.parse("Bagging -I 3")), frame, folds=3)
    assert found.summary["correlation"] > 0.9 and found.members == [3, 3, 3]


def test_a_port_in_a_study_scores_as_weka_does(labor):
    scores = wb.run(labor, classifiers={"weka": "NaiveBayes", "port": NaiveBayes()}, folds=3).scores
    weka, port = (
        scores[scores["classifier"] == name][["accuracy", "rmse", "members_mean"]] for name in ("weka", "port")
    )
    assert len(port) == 3
    np.testing.assert_allclose(port, weka, rtol=1e-9)


def test_filters_run_in_front_of_an_estimator(labor):
    weka, port = (
        wb.evaluate(model, labor, folds=3, filters="supervised.attribute.Discretize")
        for model in ("NaiveBayes", NaiveBayes())
    )
    assert port.summary["rmse"] == pytest.approx(weka.summary["rmse"])
