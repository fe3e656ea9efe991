"""Cases in which a confident wrong answer, or lost work, would be easy."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF
from wekabench.cli.app import app
from wekabench.resampling.folds import CrossValidation
from wekabench.weka import requirements

IRIS, LABOR, FIXTURES = ARFF / "iris.arff", ARFF / "labor.arff", Path(__file__).parent / "fixtures"


def test_rows_with_no_class_are_not_negatives():
    iris = wb.read(IRIS)
    iris.loc[::5, "class"] = np.nan
    found = wb.evaluate("NaiveBayes", iris)
    known = found.predictions.dropna(subset="actual")
    for label, row in found.per_class.iterrows():
        truth = known["actual"] == label, known[f"p_{label}"]
        assert [row["auc"], row["prc"]] == pytest.approx([roc_auc_score(*truth), average_precision_score(*truth)])


@pytest.mark.parametrize(
    "spec",
    [
        "AttributeSelection",
        "MultiFilter -F supervised.attribute.Discretize",
        "unsupervised.instance.Resample",
        "RemoveMisclassified -W J48",
    ],
)
def test_a_recipe_may_leak_only_if_it_says_so(spec):
    def run(**step):
        data = [{"path": IRIS, "recipe": [{"filter": spec, **step}]}]
        return wb.run(data, classifiers="OneR", ensembles=[], folds=2)

    with pytest.raises(wb.UsageError, match=r"study's filters.*allow_leak"):
        run()
    assert run(allow_leak=True).scores["status"].tolist() == ["ok"]


@pytest.mark.parametrize(
    "spec",
    [
        make_pipeline(wb.WekaFilter("AddID"), wb.WekaClassifier()),
        "Blending -B J48 -B IBk -M 'AddID | J48'",
        "AddID | J48",
        "TimeSeriesDelta -R 1 | J48",
        "MultiFilter -F AddID | J48",
        "FilteredClassifier -F AddID",
    ],
)
def test_filters_that_depend_on_row_order_stay_out_of_folds(spec):
    with pytest.raises(wb.UsageError, match="order of the rows"):
        wb.evaluate(spec, IRIS)


def test_filters_must_leave_something_to_learn_from():
    with pytest.raises(wb.UsageError, match="no column to learn from"):
        wb.evaluate("NaiveBayes", IRIS, filters="Remove -R 1-4")


def test_a_cell_does_not_depend_on_the_other_cells_or_the_jobs():
    def score(ensembles, jobs):
        scores = wb.run(LABOR, classifiers="IBk", ensembles=ensembles, jobs=jobs).scores
        return scores.set_index("ensemble").loc["Bagging -I 3", ["accuracy", "rmse"]].tolist()

    assert score(["Bagging -I 3"], 1) == score(["Bagging -I 3", "Bagging -I 10"], 2)


@pytest.mark.parametrize(
    "spec",
    [
        "IBk",
        "LWL -K 9",
        "IBk -A KDTree",
        "Bagging -W IBk",
        "Vote -R MAJ -B ZeroR -B OneR",
        "ReplaceWithMissingValue -P 0.3 | J48",
    ],
)
def test_a_prediction_does_not_depend_on_earlier_ones(spec, tmp_path):
    iris = wb.read(IRIS)
    wb.train(spec, iris[::3]).save(tmp_path / "a.model")
    for model in (wb.train(spec, iris[::3]), wb.load_model(tmp_path / "a.model")):
        first = model.predict(iris)
        model.predict(iris.assign(sepalwidth=iris["sepalwidth"] * 50, petalwidth=-100.0)[:7])
        pd.testing.assert_frame_equal(model.predict(iris), first, check_exact=True)


def test_a_moved_threshold_keeps_its_probabilities():
    moved = FixedThresholdClassifier(wb.WekaClassifier("NaiveBayes"), threshold=0.99)
    plain, found = (wb.evaluate(one, ARFF / "diabetes.arff", folds=3) for one in ("NaiveBayes", moved))
    assert found.summary["auc_macro"] == pytest.approx(plain.summary["auc_macro"])
    rows = found.predictions
    assert ((rows["predicted"] == "tested_positive") == (rows["p_tested_positive"] >= 0.99)).all()
    assert found.summary["accuracy"] == rows["correct"].mean() < plain.summary["accuracy"]


def test_the_defaults_suit_a_regression():
    scores = wb.run({"petals": wb.read(IRIS).iloc[::3, :4], "iris": wb.read(IRIS)[::3]}, folds=2).scores
    assert (scores["status"] == "ok").all()
    petals = scores[scores["dataset"] == "petals"]
    assert set(petals["ensemble"]) == {"none", "Bagging", "AdditiveRegression"} and "REPTree" in set(
        petals["classifier"]
    )


def test_each_experiment_has_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = [str(IRIS), "--classifier", "OneR", "--ensemble", "Bagging -I 2", "--folds", "2"]
    assert CliRunner().invoke(app, ["run", *options]).exit_code == 0
    before = (tmp_path / "results" / "scores.csv").read_bytes()
    assert CliRunner().invoke(app, ["curve", *options]).exit_code == 0
    assert (tmp_path / "results" / "scores.csv").read_bytes() == before
    assert (tmp_path / "curve" / "curve.csv").exists()


def test_files_are_written_although_the_pipe_closes(tmp_path):
    words = [
        "evaluate",
        ARFF / "diabetes.arff",
        "--classifier",
        "Bagging -print",
        "--folds",
        "2",
        "--predictions",
        "p.csv",
    ]
    with subprocess.Popen([sys.executable, "-m", "wekabench", *words], stdout=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdout.close()
    assert len(wb.read(tmp_path / "p.csv")) == 768


@pytest.mark.parametrize("name", ["m.pmml", "m.ONNX", "m.pkl.gz"])
def test_a_model_is_not_saved_under_another_formats_name(name, tmp_path):
    with pytest.raises(wb.UsageError, match="end the name in"):
        wb.train("OneR", IRIS).save(tmp_path / name)


def test_limits_come_first_and_folds_are_drawn_as_needed():
    with pytest.raises(wb.UsageError, match="100,000"):
        wb.curve(IRIS, members=100_000_000)
    tracemalloc.start()
    fold = CrossValidation(np.arange(100_000) % 2.0, 2, 100_000, 1).all_folds()[3]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(fold.train), len(fold.test)) == (99_999, 1) and peak < 100e6


def test_a_model_from_before_batch_sizes():
    rows = wb.load_model(FIXTURES / "before-batch-size.model").predict(FIXTURES / "before-batch-size.arff")
    assert (rows["actual"].astype(str) == rows["predicted"].astype(str)).mean() == 0.775


def test_a_word_that_is_named_like_a_column_is_named():
    path = FIXTURES / "word-named-like-column.arff"
    with pytest.raises(wb.UsageError, match="-P word_"):
        wb.evaluate("NaiveBayes", path, filters="StringToWordVector", folds=2)
    assert wb.evaluate("NaiveBayes", path, filters="StringToWordVector -P word_", folds=2).summary["accuracy"] > 0.5


def test_a_long_sweep_of_sizes_asks_weka_once_for_each_base(tmp_path, monkeypatch):
    built, build = [], requirements.build
    monkeypatch.setattr(requirements, "build", lambda spec: built.append(spec) or build(spec))
    sweeps = {"classifiers": [{"spec": "J48", "sweep": {"M": list(range(1, 41))}}]}
    sweeps["ensembles"] = [{"spec": "Bagging", "sweep": {"I": list(range(1, 31))}}]
    assert len(wb.dry_run([IRIS, LABOR], out=tmp_path, **sweeps)) == 2 * 40 * 31 and len(built) < 300


def test_the_default_ensembles_suit_a_regressor():
    scores = wb.run(wb.read(IRIS).iloc[:, :4], classifiers=DecisionTreeRegressor(), folds=2).scores
    assert scores[["ensemble", "status"]].to_numpy().tolist() == [["none", "ok"], ["Bagging", "ok"]]


def test_a_nested_stacking_learns_the_task_that_its_parent_sets():
    spec = "ClassificationViaRegression -W Stacking -- -X 2 -B REPTree -B IBk"
    assert wb.evaluate(spec, IRIS, folds=2).summary["accuracy"] > 0.85
