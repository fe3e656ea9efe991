import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

import wekabench as wb
from tests.ports.tables import awkward_table
from tests.support import ARFF
from wekabench import ports
from wekabench.data.frame_tables import encode
from wekabench.experiments.crosscheck.steps import steps_to
from wekabench.learners.estimator import Estimator
from wekabench.learners.scheme import Scheme
from wekabench.resampling.java_random import JavaRandom
from wekabench.weka.jvm import java

BAGS = {
    "check_sample_weight_equivalence_on_dense_data": "Weka draws among the rows that there are, "
    "so a weight of 2 and a second copy give different draws."
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "expected"),
    [
        (ports.NaiveBayes(), {}),
        (ports.Logistic(), {}),
        (ports.OneR(), {}),
        (ports.J48(), {}),
        (ports.DecisionStump(), {}),
        (ports.RandomTree(), BAGS),
        (ports.REPTree(), BAGS),
        (ports.Encoder(), {}),
        (ports.AdaBoostM1(n_estimators=3), {}),
        (ports.RandomForest(n_estimators=3), BAGS),
        (ports.Bagging(n_estimators=2), BAGS),
        (ports.BaggingRegressor(n_estimators=2), BAGS),
    ],
    ids=lambda value: type(value).__name__,
)
def test_scikit_learns_checks_pass(estimator, expected):
    results = check_estimator(estimator, expected_failed_checks=expected)
    assert {result["check_name"] for result in results if result["status"] == "xfail"} == set(expected)


def both(spec, table):
    """Weka's probabilities and the port's, trained on the even rows."""
    train = table.take(np.arange(0, len(table), 2))
    return [learner.fit(train).predict(table) for learner in (Scheme.of(spec), Estimator(ports.port_for(spec)))]


@pytest.mark.parametrize("dataset", ["hepatitis", "breast-cancer", "wine"])
@pytest.mark.parametrize(
    "spec",
    [
        "NaiveBayes",
        "OneR -B 3",
        "Bagging -I 3 -S 7 -P 60 -W NaiveBayes",
        "AdaBoostM1 -I 4 -W NaiveBayes",
        "AdaBoostM1 -I 4 -W OneR",
        "AdaBoostM1 -I 4 -Q -S 3 -W NaiveBayes",
    ],
)
def test_probabilities_are_wekas(spec, dataset):
    frame = wb.read(ARFF / f"{dataset}.arff")
    np.testing.assert_allclose(*both(spec, encode(frame, frame.columns[-1])), rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("spec", "dataset"),
    [("Logistic", "labor"), ("Logistic", "wine"), ("Logistic -R 20", "glass"), ("Logistic", "vote")],
)
def test_logistic_stops_where_wekas_does(spec, dataset):
    frame = wb.read(ARFF / f"{dataset}.arff")  # Half of labor, wine or vote can be separated.
    theirs, ours = both(spec, encode(frame, frame.columns[-1]))
    present = ours.any(axis=0)
    np.testing.assert_allclose(theirs[:, present], ours[:, present], atol=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_logistic_on_awkward_tables(seed):
    table = awkward_table(seed, weighted=False)
    theirs, ours = both("Logistic -R 0.1", table)
    np.testing.assert_allclose(theirs, ours, atol=1e-4)


def test_logistic_drops_a_column_that_names_the_rows():
    X = pd.DataFrame({"name": list("abcdef")})
    assert ports.Logistic().fit(X, [0, 0, 1, 1, 1, 1]).predict_proba(X)[:, 0] == pytest.approx([1 / 3] * 6, abs=1e-4)


@pytest.mark.parametrize("spec", ["Logistic -R 5", "NaiveBayes", "Bagging -I 3 -W NaiveBayes"])
def test_weights_count_as_in_weka(spec):
    frame = wb.read(ARFF / "labor.arff")
    weighted = frame.assign(**{"@weight": np.random.default_rng(1).uniform(0.2, 3, len(frame))})
    np.testing.assert_allclose(*both(spec, encode(weighted, "class")), atol=1e-4)


@given(st.integers(0, 10_000), st.sampled_from(["NaiveBayes", "OneR -B 2"]))
def test_small_data_full_of_ties_and_gaps(seed, spec):
    random = np.random.default_rng(seed)
    rows = random.integers(8, 40)
    frame = pd.DataFrame(
        {
            "whole": random.integers(0, 6, rows).astype(float),
            "label": pd.Categorical.from_codes(random.integers(0, 3, rows), ["q", "p", "r", "unused"]),
            "real": random.normal(size=rows).round(1),
        }
    )
    gaps = random.random(frame.shape) < 0.2
    gaps[0] = False
    classes = np.r_[0, 0, 1, 1, 2, 2, random.integers(0, 3, rows - 6)]
    frame = frame.mask(gaps).assign(y=pd.Categorical.from_codes(classes, ["z", "a", "m"]))
    np.testing.assert_allclose(*both(spec, encode(frame, "y")), rtol=0, atol=1e-9)


@given(st.integers(-(2**31), 2**31 - 1))
def test_random_numbers_are_javas(seed):
    ours, theirs = JavaRandom.seeded(seed), java("java.util.Random")(seed)
    assert [*ours.doubles(3), *ours.doubles(2)] == [theirs.nextDouble() for _ in range(5)]


def test_boosting_keeps_a_faultless_first_member_alone():
    X, y = np.arange(8.0)[:, None], list("aaaabbbb")
    boosted = ports.AdaBoostM1(ports.NaiveBayes()).fit(X, y)
    assert len(boosted.estimators_) == 1
    assert np.array_equal(boosted.predict_proba(X), ports.NaiveBayes().fit(X, y).predict_proba(X))


def test_a_tie_goes_to_the_first_category():
    y = pd.Series(pd.Categorical(["a", "z"], ["z", "a"]))
    model = ports.NaiveBayes().fit([[1], [1]], y)
    assert (model.classes_.tolist(), model.predict([[1]]).tolist()) == (["a", "z"], ["z"])


def test_labels_are_matched_by_name_and_an_unknown_one_is_missing():
    model = ports.NaiveBayes().fit(pd.DataFrame({"c": list("ppqqq")}), [0, 0, 1, 1, 1])
    found = model.predict_proba(pd.DataFrame({"c": pd.Categorical(["p", "new", None], ["new", "p"])}))
    assert found[0, 0] > 0.5
    np.testing.assert_allclose(found[1:], [[3 / 7, 4 / 7]] * 2)


@pytest.mark.parametrize(
    "spec", ["NaiveBayes", "Logistic", "OneR", "J48", "RandomForest", "RandomTree", "Bagging", "AdaBoostM1"]
)
def test_a_spec_as_the_explorer_writes_it_is_the_same_port(spec):
    port = ports.port_for(spec)
    assert Estimator(ports.port_for(Scheme.of(spec).spec)).spec == Estimator(port).spec
    assert Estimator(steps_to(port)[-1].estimator).identity == Estimator(port).identity


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("SMO", "no port of 'SMO'"),
        ("NaiveBayes -K", "no option -K"),
        ("J48 -A", "no option -A"),
        ("REPTree -I 1", "-I only at its default"),
        ("Bagging -W SMO", "no port of 'SMO'"),
        ("RandomForest -I 0", "out of range"),
        ("J48 -C x", "valid"),
    ],
)
def test_what_has_no_port_is_refused(spec, message):
    with pytest.raises(wb.UsageError, match=message):
        ports.port_for(spec)
