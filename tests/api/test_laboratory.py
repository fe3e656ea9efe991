import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import KFold, ShuffleSplit

import wekabench as wb
from tests import oracle
from tests.support import ARFF, wekabench
from wekabench.api.laboratory import balance, curve, diagnose, noise
from wekabench.experiments.diagnose.chart import plot_bias_variance
from wekabench.experiments.diagnose.tables import (
    bias_variance,
    distinct_share,
    error_parts,
    independent_error,
    kappa_errors,
)
from wekabench.experiments.laboratory import leads
from wekabench.experiments.noise.chart import plot_errors
from wekabench.experiments.panels import charts_of
from wekabench.study.arguments import make_plan
from wekabench.study.options import StudyOptions
from wekabench.weka.jvm import java

IRIS, LABOR = ARFF / "iris.arff", ARFF / "labor.arff"


def text_of(page):
    """What a reader sees of a page."""
    markup = re.sub(r"<(style|script|head)\b.*?</\1>", "", page.read_text("utf-8"), flags=re.DOTALL)
    return html.unescape(re.sub(r"<[^>]*>", " ", markup))


def regression():
    x = np.random.default_rng(1).normal(size=(60, 2))
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": 3 * x[:, 0] + x[:, 1] ** 2})


def test_curve_points_equal_separate_fits():
    ensembles = ["Bagging", "AdaBoostM1", "Arcing", "AdaBoosting -A", "CrossValidatedCommittee -X 3", "LogitBoost"]
    found = curve(LABOR, classifiers="REPTree", ensembles=ensembles, members=[1, 3, 5], score="rmse", folds=2)
    assert len(found.table) == 18
    for point in found.table.itertuples():
        alone = wb.evaluate(f"{point.ensemble} -I {point.members} -W REPTree", LABOR, folds=2)
        assert point.test == alone.summary["rmse"], point
    assert found.table["training"].notna().all()


def test_a_curve_over_two_datasets(tmp_path):
    found = curve([IRIS, LABOR], ensembles="Bagging -I 3", folds=2, out=tmp_path)
    points = found.table.pivot(index="members", columns="dataset", values="test")
    assert list(points.index) == [1, 2, 3]
    assert list(points["(mean)"]) == pytest.approx(list((points["iris"] + points["labor"]) / 2))
    assert {"curve.csv", "curve_summary.csv", "curve.png"} <= {path.name for path in tmp_path.iterdir()}
    page = text_of(tmp_path / "report.html")
    assert page.split("\n", 1)[1].strip().startswith("How many members?")
    assert page.index(found.answer.split("\n")[0]) < page.index("Number of members") < page.index("Levels off at:")
    assert "levels_off_at" not in page
    assert f"Bagging reaches {found.summary['best'].iloc[-1]:.1%}" in found.answer
    assert "picked on the test rows" in found.answer
    with pytest.raises(wb.UsageError, match="did you mean accuracy"):
        curve(IRIS, score="acuracy")


def test_a_stored_curve_answers_with_its_own_score(tmp_path):
    for score, words in (("kappa", "kappa"), ("auc_macro", "macro ROC area")):
        found = curve(LABOR, ensembles="Bagging", members=2, folds=2, score=score, out=tmp_path)
        assert f"J48's {words} is {found.summary['plain'][0]:.3f}" in wb.load(tmp_path).answer == found.answer
    assert words in text_of(tmp_path / "report.html").split("The curves")[1]


def test_a_curves_standard_error_follows_each_datasets_design():
    iris, labor = (wb.read(path) for path in (IRIS, LABOR))
    data = {"iris": iris.assign(part=np.arange(150) % 2), "labor": labor.assign(part=np.arange(57) % 5)}
    found = curve(data, target="class", cv="part", ensembles="Bagging", members=[2])
    folds = found.results.fold_scores.query("ensemble != 'none'").groupby("dataset")["error_rate"].sem()
    assert list(found.table["test_se"]) == pytest.approx([*folds, np.hypot(*folds) / 2])


def test_one_split_cannot_show_overfitting():
    found = curve(LABOR, ensembles="Bagging", members=[3, 5], split=60, score="auc_macro")
    assert found.summary["best"][0] > found.summary["last"][0]
    assert found.summary["overfits"].isna().all()


def test_a_curve_tunes_the_classifier_but_not_the_size():
    study = {"ensembles": "Bagging", "members": [2, 3], "folds": 2}
    found = curve(LABOR, tune={"M": [2, 20], "folds": 2}, **study)
    alone = wb.run(LABOR, classifiers="J48", ensembles="Bagging -I 2", tune={"M": [2, 20], "folds": 2}, folds=2)
    assert found.table["test"][0] == alone.scores["error_rate"][1]
    with pytest.raises(wb.UsageError, match="cannot be tuned"):
        curve(LABOR, tune={"Bagging.I": [2, 3]}, **study)


def test_a_regression_beside_classes_has_its_own_answer_and_colours():
    found = noise({"iris": IRIS, "labor": LABOR, "made": regression()}, noise=[20], folds=2)
    assert set(found.summary["dataset"]) == {"(mean)", "made"}
    classes, numbers = found.answer.split("\n")[:2]
    assert classes.startswith("On average over the datasets, plain J48's error rate")
    assert numbers.startswith("On made, plain REPTree's root relative squared error")
    keys = [chart.figure.legends[0] for chart in charts_of(plot_errors, found.table, "error")]
    pairs = {(t.get_text(), h.get_color()) for key in keys for t, h in zip(key.texts, key.legend_handles, strict=True)}
    assert len(pairs) == len(dict(pairs)) == len({shade for _, shade in pairs}) == 4


@pytest.mark.parametrize("experiment", [curve, noise, diagnose])
def test_failed_cells_leave_an_answer(experiment, tmp_path):
    own = {curve: {"members": 2}, noise: {"noise": [10]}, diagnose: {"repeats": 2}}[experiment]
    # This classifier cannot take labor's nominal columns.
    found = experiment(
        LABOR, classifiers="NaiveBayesMultinomial", ensembles="Bagging -I 2", folds=2, out=tmp_path, **own
    )
    assert found.answer.startswith("No cell has a score")
    assert "cells failed" in found.answer


def test_noise_compares_at_the_same_level():
    found = noise(IRIS, ensembles="Bagging -I 3", noise=[30], folds=2)
    assert list(found.table.query("ensemble != 'none'")["reduction"]) == pytest.approx(
        list(found.results.changes["accuracy"])
    )
    assert found.summary["30%"][0] > found.summary["0%"][0]
    assert f"to {found.summary['30%'][0]:.1%} with 30% noise" in found.answer
    assert found.answer.endswith("with it.")  # Two folds allow no test.


def test_the_answer_on_noise_agrees_with_the_t_test():
    found = noise(ARFF / "vote.arff", ensembles=["Bagging -I 3", "AdaBoostM1"], noise=[30], folds=5)
    tests = found.results.compare().by_dataset
    assert list(tests["p"].iloc[-2:] < 0.05) == [False, True]
    assert re.findall("which (.*?)\\.", found.answer) == ["may be chance", "is significant"]


def test_the_rare_class_is_that_of_the_training_rows():
    labor = wb.read(LABOR)
    test = labor.groupby("class", observed=True).head(20).iloc[3:]
    assert test["class"].value_counts().idxmin() == "good"
    found = balance(labor, test=test, ensembles="Resample")
    assert set(found.summary["rarest"]) == {"bad"}
    assert found.answer.startswith("The rarest class in training is 'bad'.")


def test_keys_cover_noise_and_costs_only_where_they_decide():
    def keys(**study):
        study = {"costs": {"bad": {"good": 2}}, "noise": [10], **study}
        plan = make_plan(LABOR, StudyOptions(classifiers="J48", ensembles="CostSensitiveClassifier", **study))
        return np.array([cell.key for cell in plan.manifest.cells])

    assert len(set(keys())) == 4
    assert list(keys() == keys(noise=[20])) == list(keys() == keys(noise_in="target")) == [True, True, False, False]
    assert list(keys() == keys(costs={"bad": {"good": 3}})) == [True, False, True, False]


def test_bias_and_variance_equal_bvdecompose():
    theirs = java("weka.classifiers.BVDecompose")()
    theirs.setOptions(["-t", str(IRIS), "-T", "40", "-x", "8", "-s", "1", "-W", "weka.classifiers.trees.J48"])
    theirs.decompose()
    data, random, part = oracle.instances(IRIS), java("java.util.Random")(1), java("weka.core.Instances")
    data.randomize(random)
    pool, test, answers = part(data, 0, 40), part(data, 40, 110), []
    for _ in range(8):
        pool.randomize(random)
        model = java("weka.classifiers.trees.J48")()
        model.buildClassifier(part(pool, 0, 20))
        answers.append([model.classifyInstance(row) for row in test])
    ours = bias_variance(np.array(answers), np.array(test.attributeToDoubleArray(4)), np.ones(110), 3)
    assert list(ours.values()) == pytest.approx([theirs.getError(), theirs.getBias(), theirs.getVariance()], abs=1e-12)
    assert ours["variance"] > 0


def test_textbook_figures():
    assert independent_error(25, 0.35) == pytest.approx(0.06, abs=0.001)
    assert independent_error(2, 0.3) == pytest.approx(0.3)
    data = oracle.instances(ARFF / "diabetes.arff")
    bags = [data.resampleWithWeights(java("java.util.Random")(seed), True).numInstances() for seed in range(40)]
    assert np.mean(bags) / 768 == pytest.approx(distinct_share(768), abs=0.006)
    assert distinct_share(768) == pytest.approx(0.632, abs=0.001)


def test_kappas_equal_scikit_learns():
    *answers, actual = np.random.default_rng(1).integers(3, size=(4, 50)).astype(float)
    for pair in kappa_errors(np.array(answers), actual, np.full(50, 1 / 50)).itertuples():
        first, second = answers[pair.first - 1], answers[pair.second - 1]
        assert pair.kappa == pytest.approx(cohen_kappa_score(first, second))
        assert pair.error == pytest.approx(np.mean([first != actual, second != actual]))


def test_diagnose():
    found = diagnose(IRIS, ensembles="Arcing -I 3", repeats=3)
    row = found.summary.iloc[1]
    assert row["error"] == pytest.approx(found.results.scores["error_rate"][1]) == row["vote_error"]
    folds = list(found.results.evidence.cells())[1].folds
    differ = [np.mean(fold.member_predictions != np.roll(fold.member_predictions, 1, axis=0)) for fold in folds]
    assert row["disagreement"] == pytest.approx(np.mean(differ))
    assert len(found.table) == 2 * 3
    bars = plot_bias_variance(error_parts(found.summary)).axes[0].containers[1]
    assert [bar.get_x() + bar.get_width() for bar in bars] == pytest.approx(list(100 * found.summary["error"]))
    shown = found.in_words()[0][1][["Error", "Bias", "Variance"]].astype(float)
    assert list(shown["Bias"] + shown["Variance"]) == pytest.approx(list(shown["Error"]))
    assert shown["Variance"].all()


@pytest.mark.parametrize("design", [{"split": 60}, {"rolling": 3}, {"test": LABOR}, {"cv": ShuffleSplit(2)}])
def test_diagnose_refuses_a_design_that_leaves_rows_untested(design, tmp_path):
    with pytest.raises(wb.UsageError, match="needs every row tested once"):
        diagnose(LABOR, out=tmp_path / "out", **design)
    assert not (tmp_path / "out").exists()


def test_diagnose_runs_the_users_own_folds_once():
    found = diagnose(LABOR, ensembles="Bagging -I 2", cv=KFold(3))
    assert found.summary["bias"].isna().all()
    assert found.summary["distinct_rows"][1] == pytest.approx(distinct_share(38))
    assert "two or more repeats" in found.answer


def test_kept_members_give_no_bias_without_every_row(tmp_path):
    study = f"datasets = [{{ path = '{LABOR}' }}]\nclassifiers = ['J48']\nstore = {{ members = true }}"
    (tmp_path / "study.toml").write_text(study, encoding="utf-8")
    results = wb.run(tmp_path / "study.toml", ensembles="Bagging -I 2", split=60, repeats=2)
    (lead,) = leads(results.evidence)
    assert not lead.first
    paragraph = lead.sections()[0].blocks[0]
    assert f"J48's error rate is {results.scores['error_rate'][0]:.1%}. " in paragraph


@pytest.mark.slow
def test_the_ports_give_the_same_diagnosis():
    weka, ports = (diagnose(LABOR, repeats=2, engine=engine) for engine in ("weka", "ports"))
    assert set(ports.results.scores["engine"]) == {"ports"}
    pd.testing.assert_frame_equal(weka.summary, ports.summary)


def test_balance_and_an_ordinary_study():
    found = balance(LABOR, costs={"bad": {"good": 5}}, folds=2)
    recall = found.table.pivot(index="ensemble", columns="class", values="recall").loc[found.summary["ensemble"]]
    assert set(found.summary["rarest"]) == {"bad"}
    assert list(found.summary["total_cost"]) == pytest.approx(list((1 - recall) @ [20 * 5, 37]))
    assert list(found.summary["accuracy"]) == list(found.results.scores["accuracy"])
    assert leads(wb.run(LABOR, classifiers="OneR", folds=2).evidence) == []


def test_balance_speaks_of_the_rare_class(tmp_path):
    found = balance(ARFF / "diabetes.arff", ensembles=["SpreadSubsample", "Resample"], out=tmp_path)
    assert "The rarest class is 'tested_positive', with 34.9% of the rows." in found.answer
    assert "finds 59.7%" in found.answer
    assert "SpreadSubsample finds the most, 72.8%: a gain of 13.1 points, which is significant." in found.answer
    assert not re.findall(r".{0,40}(?<!--)ensemble.{0,40}", text_of(tmp_path / "report.html"), flags=re.IGNORECASE)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["curve", "noise", "diagnose", "balance"])
def test_commands(tmp_path, command):
    done = wekabench(command, LABOR, "--folds", 2, "--out", tmp_path, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["summary"]
    assert json.loads(done.stdout)["answer"] == wb.load(tmp_path).answer
    assert (tmp_path / f"{command}.png").exists()


def test_costs_can_be_tested_fold_by_fold():
    results = wb.run(LABOR, classifiers="J48", ensembles="Bagging", costs={"bad": {"good": 5}})
    plain, bagged = results.fold_scores.groupby("ensemble", sort=False)["total_cost"].sum()
    (row,) = results.compare("total_cost").by_dataset.itertuples()
    assert (row.folds, row.difference, row.change) == (10, pytest.approx(bagged - plain), bagged - plain)
