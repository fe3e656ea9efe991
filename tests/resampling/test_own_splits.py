"""The user's own splits, through every door."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, LeaveOneGroupOut, ShuffleSplit, TimeSeriesSplit, cross_val_score
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF, weka
from wekabench.cli.app import app

IRIS = wb.read(ARFF / "iris.arff").sample(frac=1, random_state=0).reset_index(drop=True)
SITES = IRIS.iloc[:, :4].assign(site=np.resize(list("abcde"), 150), species=IRIS["class"])


def by_fold(evaluation):
    return evaluation.predictions.groupby("fold")["correct"].mean().tolist()


@pytest.mark.parametrize("cv", [TimeSeriesSplit(5), ShuffleSplit(6, test_size=0.3, random_state=3), KFold(3)])
def test_any_splitter_gives_scikit_learns_scores(cv):
    theirs = cross_val_score(wb.WekaClassifier("J48"), IRIS.iloc[:, :4], IRIS["class"], cv=cv).tolist()
    assert by_fold(wb.evaluate("J48", IRIS, cv=cv)) == pytest.approx(theirs)
    assert by_fold(wb.evaluate("J48", IRIS, cv=cv.split(IRIS))) == pytest.approx(theirs)
    assert wb.run(IRIS, classifiers="J48", ensembles=[], cv=cv).fold_scores["accuracy"].tolist() == pytest.approx(
        theirs
    )


def test_a_column_of_fold_names_is_never_a_feature():
    found = wb.evaluate("J48", SITES, cv="site")
    assert list(found.left_out) == ["site"]
    assert by_fold(found) == by_fold(wb.evaluate("J48", SITES, cv=LeaveOneGroupOut(), group="site"))


def test_rolling_splits_follow_the_time_and_keep_one_time_together():
    assert by_fold(wb.evaluate("J48", IRIS, rolling=4)) == by_fold(wb.evaluate("J48", IRIS, cv=TimeSeriesSplit(4)))
    dated = IRIS.assign(day=pd.date_range("2024-01-01", periods=25).repeat(6)[::-1])
    rows = wb.evaluate("J48", dated, target="class", rolling=4, order_by="day").predictions.join(dated["day"])
    assert rows.sort_values("day")["fold"].is_monotonic_increasing and set(rows.groupby("day")["fold"].nunique()) == {1}


@pytest.mark.parametrize(
    ("fields", "flags", "options"),
    [
        ('cv = "site"', ["--cv", "site"], {"cv": "site"}),
        ("split = 70", ["--split", "70"], {"split": 70}),
        ("rolling = 3", ["--rolling", "3"], {"rolling": 3}),
        (
            'cv = { splitter = "sklearn.model_selection.TimeSeriesSplit", params = { n_splits = 3 } }',
            ["--rolling", "3"],
            {"cv": TimeSeriesSplit(3)},
        ),
        ("", ["--test", "test.arff"], {"test": "test.arff"}),
    ],
)
def test_every_door_splits_alike(fields, flags, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wb.write(SITES[:100], "train.arff")
    wb.write(SITES[100:].iloc[:, ::-1], "test.arff")
    test = "" if fields else ', test = "test.arff"'
    (tmp_path / "s.toml").write_text(
        f'{fields}\nclassifiers = ["J48"]\nensembles = []\ndatasets = [{{ path = "train.arff"{test} }}]'
    )
    expected = wb.evaluate("J48", "train.arff", **options).summary["rmse"]
    assert wb.run("s.toml").scores["rmse"][0] == expected
    assert wb.run("train.arff", classifiers="J48", ensembles=[], **options).scores["rmse"][0] == expected
    words = ["run", "train.arff", "--classifier", "J48", "--ensemble", "none", *flags, "--json"]
    assert json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)["scores"][0]["rmse"] == expected
    assert " ".join(flags) in wb.load("results").evidence.manifest.command


def test_the_t_test_uses_the_true_sizes_and_gives_no_verdict_in_time_order():
    study = {"classifiers": ["ZeroR", "J48"], "ensembles": []}
    results = wb.run(IRIS, split=60, repeats=8, **study)
    gaps = results.fold_scores.pivot(index="repeat", columns="classifier", values="accuracy").eval("J48 - ZeroR")
    assert results.compare().by_dataset["t"][0] == pytest.approx(gaps.mean() / np.sqrt((1 / 8 + 40 / 60) * gaps.var()))
    assert not {"better", "worse", "not significant"} & set(
        wb.run(IRIS, rolling=8, **study).compare().by_dataset["verdict"]
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cv": "site", "folds": 3}, "Choose one of"),
        ({"cv": "sight"}, "did you mean site"),
        ({"cv": KFold(3), "group": "site"}, "both sides"),
        ({"cv": LeaveOneGroupOut()}, "with group"),
        ({"cv": [([0, 1, 2], [2, 3])]}, "no row may be both"),
        ({"rolling": 3, "order_by": "site"}, "holds text"),
        ({"order_by": "site"}, "rolling"),
    ],
)
def test_mistakes(options, words):
    with pytest.raises(wb.WekabenchError, match=words):
        wb.evaluate("J48", SITES, **options)


def test_a_cost_file_gives_wekas_total_cost(tmp_path):
    (path := tmp_path / "d.cost").write_text("% Rows Columns\n2 2\n% Matrix elements\n0 1\n5.0\t0\n")
    printed = weka("weka.classifiers.trees.J48", "-t", ARFF / "labor.arff", "-m", path)
    theirs = float(printed.rpartition("Total Cost")[2].split()[0])
    for costs in (path, [[0, 1], [5, 0]], {"good": {"bad": 5}}):
        assert wb.evaluate("J48", ARFF / "labor.arff", costs=costs).summary["total_cost"] == theirs
    assert wb.run(ARFF / "labor.arff", classifiers="J48", ensembles=[], costs=path).scores["total_cost"][0] == theirs
    with pytest.raises(wb.UsageError, match="for 2 classes"):
        wb.evaluate("J48", IRIS, costs=path)


def test_a_fitted_model_is_scored_and_not_fitted_again(tmp_path):
    train, test = IRIS[:100], IRIS[100:]
    wb.train("J48", train).save(tmp_path / "a.model")
    found, expected = wb.evaluate(wb.load_model(tmp_path / "a.model"), test), wb.evaluate("J48", train, test=test)
    pd.testing.assert_frame_equal(found.predictions, expected.predictions)
    assert found.summary.drop(["rae", "rrse"]).equals(expected.summary.drop(["rae", "rrse"]))
    assert expected.fitted.predict(test).equals(found.fitted.predict(test))
    with pytest.raises(wb.UsageError, match="folds does not apply"):
        wb.evaluate(found.fitted, test, folds=3)


def test_options_take_the_place_of_a_files_and_the_command_says_so_or_is_empty(tmp_path):
    fields = 'classifiers = ["OneR"]\nensembles = []\nfilters = ["Normalize"]\nsplit = 50\npreserve_order = true'
    (path := tmp_path / "s.toml").write_text(f'datasets = [{{ bundled = "iris" }}]\n{fields}')

    def command(**options):
        return wb.run(path, **options).evidence.manifest.command

    assert command(cv=3).endswith("--folds 3") and command().endswith("--out results")
    assert command(filters=[]) == command(preserve_order=False) == ""


def test_a_test_file_need_not_have_every_label_that_a_recipe_renames():
    recipe = [{"relabel": {"site": {"a": "b"}}}]
    data = [{"frame": SITES[:100], "test": SITES[100:].query("site != 'a'"), "recipe": recipe}]
    assert wb.run(data, classifiers="J48", ensembles=[]).scores["instances"].tolist() == [40]
