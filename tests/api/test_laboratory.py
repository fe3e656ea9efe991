import json

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import wekabench as wb
from tests import oracle
from tests.support import ARFF, wekabench
from wekabench.api.laboratory import balance, curve, diagnose, noise
from wekabench.experiments.diagnose.tables import bias_variance, distinct_share, independent_error, kappa_errors
from wekabench.experiments.laboratory import sections
from wekabench.report.page import render
from wekabench.study.arguments import make_plan
from wekabench.study.options import StudyOptions
from wekabench.weka.jvm import java

IRIS, LABOR = ARFF / "iris.arff", ARFF / "labor.arff"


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
    assert "Number of members" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(wb.UsageError, match="did you mean accuracy"):
        curve(IRIS, score="acuracy")


def test_noise_compares_at_the_same_level():
    found = noise(IRIS, ensembles="Bagging -I 3", noise=[30], folds=2)
    assert list(found.table.query("ensemble != 'none'")["reduction"]) == pytest.approx(
        list(found.results.changes["accuracy"])
    )
    assert found.summary["30%"][0] > found.summary["0%"][0]
    assert "Reduction in error" in render("", sections(found.results.evidence))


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
    assert render("", sections(found.results.evidence)).count("<svg") >= 2


def test_balance_and_an_ordinary_study():
    found = balance(LABOR, costs={"bad": {"good": 5}}, folds=2)
    recall = found.table.pivot(index="ensemble", columns="class", values="recall").loc[found.summary["ensemble"]]
    assert set(found.summary["rarest"]) == {"bad"}
    assert list(found.summary["total_cost"]) == pytest.approx(list((1 - recall) @ [20 * 5, 37]))
    assert [section.title for section in sections(found.results.evidence)] == ["Unbalanced classes"]
    assert sections(wb.run(LABOR, classifiers="OneR", folds=2).evidence) == []


@pytest.mark.slow
@pytest.mark.parametrize("command", ["curve", "noise", "diagnose", "balance"])
def test_commands(tmp_path, command):
    done = wekabench(command, LABOR, "--folds", 2, "--out", tmp_path, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["summary"]
    assert (tmp_path / f"{command}.png").exists()


def test_costs_can_be_tested_fold_by_fold():
    results = wb.run(LABOR, classifiers="J48", ensembles="Bagging", costs={"bad": {"good": 5}})
    plain, bagged = results.fold_scores.groupby("ensemble", sort=False)["total_cost"].sum()
    (row,) = results.compare("total_cost").by_dataset.itertuples()
    assert (row.folds, row.difference, row.change) == (10, pytest.approx(bagged - plain), bagged - plain)
