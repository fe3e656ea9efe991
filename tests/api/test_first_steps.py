"""A table as a new user has it, with an identifier, a date and gaps in the target; and the slips that they make."""

import re
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import wekabench as wb
from tests.support import ARFF, wekabench

IRIS = ARFF / "iris.arff"


@pytest.fixture
def customers():
    random = np.random.default_rng(1)
    age = random.normal(40, 10, 90).round(1)
    frame = pd.DataFrame({"id": [f"C{n:03}" for n in range(90)], "age": age, "plan": random.choice(["a", "b"], 90)})
    frame["signup"] = pd.Timestamp("2023") + pd.to_timedelta(random.integers(0, 40, 90), "D")
    frame["churn"] = pd.Series(np.where(age > 40, "yes", "no")).mask(frame.index < 2)
    return frame


@pytest.mark.parametrize("classifier", ["NaiveBayes", "SMO"])
def test_the_advice_on_a_date_works_and_is_the_same_for_an_ensemble(customers, classifier):
    messages = set()
    for spec in (classifier, f"Bagging -W {classifier}", f"AdaBoostM1 -W {classifier}"):
        with pytest.raises(wb.WekaError, match="'signup'") as caught:
            wb.train(spec, customers)
        messages.add(str(caught.value).partition("!")[2])
    (message,) = messages
    drop, convert = re.findall(r'--filter ("[^"]+"|\w+)', message)
    assert "signup" not in str(wb.train(classifier, customers, filters=drop.strip('"')))
    assert "signup" in str(wb.train(classifier, customers, filters=convert))


def test_the_advice_on_a_date_gives_rules(customers):
    with pytest.raises(wb.DataError, match="'signup'") as caught:
        wb.associate("Apriori", customers.drop(columns="age"))
    assert len(wb.associate("Apriori -C 0.5", customers, filters=re.findall(r"--filter (\S+)", str(caught.value))))


@pytest.mark.parametrize("name", ["InfoGain", "GainRatio", "SymmetricalUncert"])
def test_a_ranking_leaves_out_rows_with_no_class(customers, name):
    evaluator = f"{name}AttributeEval"
    found = wb.select_attributes(customers, evaluator)
    pd.testing.assert_frame_equal(found.table, wb.select_attributes(customers.dropna(), evaluator).table)
    assert wb.select_attributes(customers, evaluator, folds=3).selected[0] == "age"


@pytest.mark.parametrize("filters", [None, "Remove -R 1"])
def test_an_adapter_scores_new_rows_whose_identifiers_are_new(customers, filters):
    X, y = customers[2:][["id", "age", "plan"]], customers["churn"][2:]
    model = wb.WekaClassifier("J48", filters=filters)
    with nullcontext() if filters else pytest.warns(UserWarning, match="'id' differs in every row.*drop it"):
        scores = cross_val_score(model, X, y, cv=3, error_score="raise")
        model.fit(X, y)
    assert scores.tolist() == cross_val_score(wb.WekaClassifier("J48"), X[["age", "plan"]], y, cv=3).tolist()
    with pytest.raises(wb.DataError, match=r"'plan'.*spell the labels alike"):
        model.predict(X.assign(plan="other"))


def test_a_fitted_model_is_not_said_to_be_tested_on_new_data():
    found = wb.evaluate(wb.train("J48", IRIS), IRIS)
    assert "tested on the given data" in str(found) and "on the given data" in repr(found)


@pytest.mark.parametrize("function", [wb.evaluate, wb.train, wb.cluster, wb.associate])
def test_swapped_arguments_are_named(customers, function):
    for data in (customers, IRIS, str(IRIS)):
        with pytest.raises(wb.UsageError, match=rf"swapped; write {function.__name__}\(\w+, data\)"):
            function(data, "J48")


def test_a_selection_takes_its_data_first(customers):
    with pytest.raises(wb.UsageError, match="swapped"):
        wb.select_attributes("InfoGainAttributeEval", customers)


@pytest.mark.parametrize(("typed", "meant"), [("KNN", "IBk"), ("k-NN", "IBk"), ("C4.5", "J48"), ("SVM", "SMO")])
def test_a_textbook_name_leads_to_wekas(typed, meant):
    with pytest.raises(wb.UsageError, match=rf"did you mean {meant}\?"):
        wb.evaluate(typed, IRIS)


def test_an_unquoted_spec_gets_a_hint():
    done = wekabench("evaluate", IRIS, "--classifier", "J48", "-C", "0.1")
    assert done.returncode == 2 and "no option -C" in done.stderr and "quote the whole spec" in done.stderr


def test_a_target_given_as_values_is_asked_for_by_name(customers):
    for function, scheme in ((wb.evaluate, "J48"), (wb.associate, "Apriori")):
        with pytest.raises(wb.UsageError, match="target='churn'"):
            function(scheme, customers, target=customers.churn)


def test_a_model_takes_a_dict_and_gives_probabilities(customers):
    model = wb.train("J48", customers)
    expected = model.predict(customers)
    pd.testing.assert_frame_equal(model.predict(customers.to_dict("list")), expected)
    pd.testing.assert_frame_equal(model.predict_proba(customers), expected[[f"p_{c}" for c in model.classes]])
    assert model.predict({"age": 70, "plan": "a", "signup": "2023-01-05"})["predicted"].tolist() == ["yes"]
    with pytest.raises(wb.DataError, match="one length"):
        model.predict({"age": [1, 2], "plan": ["a"]})
    with pytest.raises(wb.UsageError, match="no probabilities"):
        wb.train("REPTree", customers, target="age").predict_proba(customers)


def test_each_cluster_has_its_own_shape_and_a_numbered_centre():
    found = wb.cluster("SimpleKMeans -N 3", IRIS, target="class")
    ax = found.plot("petallength", "petalwidth")
    centres = found.centres[["petallength", "petalwidth"]]
    assert {text.get_text(): text.xy for text in ax.texts} == {str(n): (x, y) for n, x, y in centres.itertuples()}
    assert len({dots.get_paths()[0].vertices.tobytes() for dots in ax.collections[:3]}) == 3


def test_clusters_that_differ_in_labels_are_drawn_on_those_and_hide_no_centre(customers):
    frame = customers[2:].assign(noise=np.arange(88) % 7 / 7)[["noise", "plan", "churn"]]
    found = wb.cluster("SimpleKMeans -N 4", frame)
    assert {(ax := found.plot()).get_xlabel(), ax.get_ylabel()} == {"plan", "churn"}
    shared = [text.get_text().split(",") for text in found.plot("plan", "plan").texts]
    assert len(shared) == 2 and sorted(number for text in shared for number in text) == list("0123")
