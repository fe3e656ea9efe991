import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabench as wb
from tests import oracle
from tests.support import ARFF

IRIS = ARFF / "iris.arff"


@pytest.fixture(scope="module")
def iris():
    return wb.read(IRIS)


def plain(frame):
    """The frame as a user would build it: no declared types, and text for labels."""
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))
    frame.attrs = {}
    return frame


def run_command(evaluation, folder):
    wb.write(evaluation.data, folder / "data.arff")
    if evaluation.test_data is not None:
        wb.write(evaluation.test_data, folder / "test.arff")
    return subprocess.run(evaluation.command, shell=True, cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("spec", ["J48 -C 0.1", "NaiveBayes", "Bagging -I 3 -W Logistic", "AdaBoostM1 -W J48", "IBk"])
@pytest.mark.parametrize("name", ["labor", "glass"])
def test_scores_are_wekas(spec, name):
    ours = wb.evaluate(spec, ARFF / f"{name}.arff", folds=5, seed=7)
    theirs = oracle.cross_validate(spec, ARFF / f"{name}.arff", 5, 7)
    oracle.assert_same_scores(ours.summary, theirs)
    assert ours.confusion.to_numpy().tolist() == [list(row) for row in theirs.confusionMatrix()]
    for score, expected in oracle.per_class(theirs).items():
        np.testing.assert_allclose(ours.per_class[score], expected, atol=1e-12, err_msg=score)


@given(
    seed=st.integers(0, 10**6),
    spec=st.sampled_from(["J48", "NaiveBayes", "ZeroR", "RandomTree -U", "REPTree", "LinearRegression", "M5P"]),
    weighted=st.booleans(),
)
def test_generated_data_scores_as_in_weka(tmp_path_factory, seed, spec, weighted):
    random = np.random.default_rng(seed)
    rows = random.integers(15, 60)
    frame = pd.DataFrame(
        {"x": random.normal(size=rows).round(1), "c": pd.Categorical(random.choice([*"abcdef"], rows))}
    )
    if spec in ("LinearRegression", "M5P") or (spec == "REPTree" and seed % 2):
        frame["y"] = frame["x"] + random.normal(size=rows)
    else:
        frame["y"] = pd.Categorical(random.choice([*"pqr"], rows, p=[0.6, 0.35, 0.05]), [*"rsqp"])
    frame = frame.mask(random.random(frame.shape) < 0.1)
    if weighted and spec != "M5P":
        frame["@weight"] = random.uniform(0.1, 3, rows)
    path = tmp_path_factory.mktemp("generated") / "data.arff"
    wb.write(frame, path)
    ours = wb.evaluate(spec, path, folds=3, seed=seed, jobs=1)
    oracle.assert_same_scores(ours.summary, oracle.cross_validate(spec, path, 3, seed))


def test_rows_that_a_model_declines_are_unclassified(tmp_path):
    frame = pd.DataFrame({"key": pd.Categorical([*"aabbccddefgh"]), "y": pd.Categorical([*"ppqqppqqpqpq"])})
    wb.write(frame, tmp_path / "few.arff")
    ours = wb.evaluate("RandomTree -U", tmp_path / "few.arff", folds=4)
    assert ours.summary["unclassified"] == ours.predictions["predicted"].isna().sum() > 0
    oracle.assert_same_scores(ours.summary, oracle.cross_validate("RandomTree -U", tmp_path / "few.arff", 4))


@pytest.mark.parametrize(
    "options",
    [
        {"seed": 3},
        {"split": 66.5, "seed": 2},
        {"split": 80, "preserve_order": True},
        {"test": ARFF / "glass.arff"},
        {"target": "Type", "filters": ["supervised.attribute.Discretize", "unsupervised.attribute.NominalToBinary"]},
    ],
)
def test_the_command_line_gives_the_same_matrix(options, tmp_path):
    ours = wb.evaluate("AdaBoostM1 -Q -S 4 -I 3 -W RandomTree", ARFF / "glass.arff", **options)
    assert str(ARFF / "glass.arff") in ours.command
    assert oracle.printed_confusion(run_command(ours, tmp_path)) == ours.confusion.to_numpy().tolist()


@pytest.mark.parametrize("spec", ["unsupervised.instance.Resample -S 5", "ClassOrder -C 1"])
def test_no_command_is_given_where_weka_would_differ(spec):
    assert wb.evaluate("J48", ARFF / "glass.arff", filters=spec, folds=2).command is None


def test_the_command_for_a_frame_names_its_saved_copy(iris, tmp_path):
    frame = plain(iris).assign(id=range(150))
    ours = wb.evaluate("Bagging -W J48", frame[::2], test=frame[1::2], target="class")
    assert oracle.printed_confusion(run_command(ours, tmp_path)) == ours.confusion.to_numpy().tolist()


def test_predictions_keep_the_index_and_the_labels_type(iris):
    frame = iris.assign(**{"class": iris["class"].cat.codes * 10}).set_axis([f"r{n}" for n in range(150, 0, -1)])
    found = wb.evaluate("J48", frame)
    assert found.predictions.index.equals(frame.index)
    assert found.predictions["actual"].tolist() == frame["class"].tolist()
    assert found.predictions["correct"].mean() == found.summary["accuracy"] == 0.96
    assert list(found.confusion.index) == [0, 10, 20]
    assert found.predictions["fold"].value_counts().tolist() == [15] * 10
    assert "J48 pruned tree" in found.model


def test_test_data_is_matched_by_name(iris):
    train, test = iris[::2], iris[1::2]
    labels = test["class"].cat.categories[::-1]
    shuffled = test.assign(**{"class": test["class"].cat.reorder_categories(labels), "extra": 1}).iloc[:, ::-1]
    expected, found = (wb.evaluate("J48", train, test=other) for other in (test, shuffled))
    pd.testing.assert_frame_equal(found.predictions, expected.predictions)
    assert found.predictions.index.equals(test.index)
    assert found.summary["accuracy"] > 0.9


def test_a_class_that_only_the_test_data_has_counts_as_wrong(iris):
    found = wb.evaluate("J48", plain(iris)[:100], test=plain(iris))
    assert found.summary["instances"] == 150
    assert found.summary["accuracy"] == pytest.approx(2 / 3, abs=0.01)


def test_a_path_and_its_frame_give_the_same(iris, tmp_path):
    plain(iris).assign(n=range(1, 151)).iloc[:, [5, 0, 1, 2, 3, 4]].to_csv(tmp_path / "iris.csv", index=False)
    from_path, from_frame = (wb.evaluate("OneR", d) for d in (tmp_path / "iris.csv", wb.read(tmp_path / "iris.csv")))
    pd.testing.assert_frame_equal(from_path.predictions, from_frame.predictions)
    assert from_path.left_out == {"n": "only counts the rows"}


def test_identifiers_stay_out_unless_declared_or_kept(iris):
    numbered = iris.assign(n=range(150), name=[f"plant {n}" for n in range(150)])
    clean = wb.evaluate("J48", iris).summary
    undeclared = wb.evaluate("J48", plain(numbered), target="class")
    assert list(undeclared.left_out) == ["n", "name"]
    pd.testing.assert_series_equal(undeclared.summary, clean)
    for kept in (
        wb.evaluate("J48", numbered, target="class", keep_identifiers=True),
        wb.evaluate("J48", plain(numbered), target="class", keep_identifiers=True),
    ):
        assert not kept.left_out
        assert kept.summary["accuracy"] > clean["accuracy"]


def test_whole_number_targets():
    frame = pd.DataFrame({"x": np.arange(40) % 7 * 1.5, "flag": [True, False] * 20, "y": [0, 1] * 20})
    assert wb.evaluate("J48", frame).summary["accuracy"] == 1
    assert wb.evaluate("LinearRegression", frame).task == "regression"
    assert wb.evaluate("REPTree", frame, task="classification").task == "classification"
    with pytest.raises(wb.UsageError, match="--task classification"):
        wb.evaluate("REPTree", frame)


def test_groups_stay_in_one_fold(iris):
    found = wb.evaluate("J48", iris.assign(plot=np.arange(150) // 6), target="class", group="plot", folds=5)
    assert (found.predictions["fold"].groupby(np.arange(150) // 6).nunique() == 1).all()
    assert "plot" not in found.data


def test_the_wrappers_objects_are_accepted(iris):
    data = wb.to_instances(iris.iloc[:, ::-1], target="class")
    from weka.classifiers import Classifier

    classifier = Classifier("weka.classifiers.trees.J48", options=["-M", "20"])
    expected = wb.evaluate("J48 -M 20", iris.iloc[:, ::-1], target="class")
    pd.testing.assert_series_equal(wb.evaluate(classifier, data).summary, expected.summary)


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("J49", {}, "did you mean J48"),
        ("J48 -Z 3", {}, "J48 has no option -Z"),
        ("Bagging -W Logistik", {}, "did you mean Logistic"),
        ("", {}, "empty"),
        ("J48", {"target": "klass"}, "did you mean class"),
        ("J48", {"target": "petalwidth"}, "continuous"),
        ("LinearRegression", {}, "calls for classification"),
        ("J48", {"folds": 151}, r"more folds \(151\) than rows \(150\)"),
        ("J48", {"folds": 1}, "at least 2"),
        ("J48", {"split": 0.66}, "write 66"),
        ("J48", {"split": 100}, "none to test"),
        ("J48", {"split": 50, "folds": 3}, "Choose one"),
        ("J48", {"test": ARFF / "glass.arff"}, "no column 'class'"),
        ("J48", {"seed": 10**30}, "64 bits"),
        ("J48", {"folds": 2.5}, "whole number"),
        ("J48", {"split": "66"}, "percentage"),
        ("J48", {"read": {"encoding": "hex"}}, "encoding is a name"),
        ("J48", {"read": {"delimiter": 3}}, "delimiter is text"),
        ("J48", {"jobs": 0}, "at least 1"),
    ],
)
def test_mistakes_get_one_sentence(spec, options, message):
    with pytest.raises(wb.WekabenchError, match=message) as raised:
        wb.evaluate(spec, IRIS, **options)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([[1, 2]] * 150, "'odd' holds lists"),
        (pd.date_range("2020", periods=150), "Drop the column 'odd'"),
        ([np.inf, *range(149)], "'odd' holds infinity"),
    ],
)
def test_the_column_at_fault_is_named(iris, column, message):
    with pytest.raises(wb.WekabenchError, match=message):
        wb.evaluate("AdaBoostM1 -W NaiveBayes", iris.assign(odd=column), target="class")


def test_test_data_that_cannot_be_scored_is_refused(iris):
    with pytest.raises(wb.DataError, match="use train and predict"):
        wb.evaluate("J48", iris, test=iris.assign(**{"class": None}))
    lookalikes = iris.assign(**{"class": iris["class"].cat.rename_categories(["01", "1", "x"])})
    with pytest.raises(wb.DataError, match="cannot be told apart"):
        wb.evaluate("J48", lookalikes, test=iris.assign(**{"class": 1}))
