import json
import runpy

import pandas as pd
import pytest
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF
from wekabench.api.learned import TABLES
from wekabench.cli.app import app

IRIS = ARFF / "iris.arff"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def saved(spec, folder):
    wb.train(spec, IRIS).save(folder / "iris.model")
    return folder / "iris.model"


@pytest.mark.parametrize(
    ("spec", "key", "printed"),
    [
        ("J48", "rules", "petalwidth <= 0.6"),
        ("Logistic", "coefficients", "odds_ratio"),
        ("NaiveBayes", "tables", "deviation"),
        ("AdaBoostM1", "members", "DecisionStump"),
        ("RandomForest -I 3", "importances", "Importances"),
    ],
)
def test_each_kind_of_model_is_shown_and_written(spec, key, printed, tmp_path):
    path = saved(spec, tmp_path)
    assert printed in run("show", path, "--out", tmp_path / "table.csv")
    shown = json.loads(run("show", path, "--json"))
    assert len(shown[key]) == len(getattr(wb.load_model(path), key))
    first = next(shown[name] for name in TABLES if name in shown)
    assert len(pd.read_csv(tmp_path / "table.csv")) == len(first)


def test_a_model_with_no_tables_shows_its_text(tmp_path):
    assert "instance-based classifier" in run("show", saved("IBk", tmp_path))


def test_a_members_picture_and_explanations(tmp_path):
    path = saved("Bagging -I 2 -W J48", tmp_path)
    run("show", path, "--member", 2, "--plot", tmp_path / "tree.svg")
    assert "Iris-setosa" in (tmp_path / "tree.svg").read_text("utf-8")
    shown = json.loads(run("show", path, "--explain", IRIS, "--json"))
    assert [row["score"] for row in shown["explanation"]] == wb.load_model(path).explain(IRIS)["score"].tolist()
    assert "the probability of the predicted class" in run("show", path, "--explain", IRIS)


def test_rules_are_counted_on_the_training_rows_or_on_given_ones(tmp_path):
    wb.write(wb.read(IRIS)[:50], tmp_path / "few.arff")
    for options, expected in (([], [150, 6]), (["--data", tmp_path / "few.arff"], [50, 0])):
        rules = json.loads(run("show", saved("OneR", tmp_path), *options, "--json"))["rules"]
        assert [sum(rule[name] for rule in rules) for name in ("coverage", "errors")] == expected


def test_export(tmp_path):
    path = saved("J48", tmp_path)
    run("export", path, "--out", tmp_path / "model.py")
    predicted = runpy.run_path(str(tmp_path / "model.py"))["predict"](wb.read(IRIS))
    assert predicted.tolist() == wb.load_model(path).predict(IRIS)["predicted"].tolist()
    with pytest.raises(wb.UsageError, match=r"\.py"):
        run("export", path, "--out", path)
    with pytest.raises(wb.UsageError, match="overwritten"):
        run("show", path, "--out", path)


@pytest.mark.parametrize("tune", ["M=2,20", "threshold=0.1,0.2"])
def test_from_a_csv_file_to_a_tuned_explained_and_exported_model(tune, tmp_path):
    wb.write(wb.read(ARFF / "diabetes.arff"), data := tmp_path / "patients.csv")
    options = ["--tune", tune, "--tune", "folds=2", "--filter", "ReplaceMissingValues"]
    printed = run("train", data, *options, "--out", path := tmp_path / "a.model")
    assert f"chose {tune.partition('=')[0]} = " in printed
    model, rows = wb.load_model(path), wb.read(data)
    assert json.loads(run("show", path, "--json"))["chosen"] == model.chosen != {}
    predicted, explained = model.predict(rows), model.explain(rows)
    likeliest = predicted.filter(regex="^p_").idxmax(axis=1).str.removeprefix("p_")
    assert (likeliest != predicted["predicted"].astype(str)).any() == ("threshold" in tune)
    run("export", path, "--out", tmp_path / "model.py")
    exported = runpy.run_path(str(tmp_path / "model.py"))["predict"](rows)
    ruled = model.rules.loc[explained["rule"], "predicted"]
    for found in (exported, model.to_port().predict(rows), explained["predicted"], ruled):
        assert found.tolist() == predicted["predicted"].tolist()
    assert model.rules["errors"].sum() == pytest.approx((predicted["predicted"] != predicted["actual"]).sum())
