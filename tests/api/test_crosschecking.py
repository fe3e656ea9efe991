from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

import wekabench as wb
from tests.support import ARFF, MIRROR, needs_mirror
from wekabench.study import fold

WINE = ARFF / "wine.arff"


@pytest.fixture(scope="module")
def glass():
    return wb.read(ARFF / "glass.arff")


@pytest.fixture(scope="module")
def own(glass):
    return wb.crosscheck(
        {"glass": glass}, classifiers="NaiveBayes", estimator=GaussianNB(), folds=5, min_agreement=0.99
    )


def test_the_figures_are_those_of_two_evaluations(own, glass):
    weka, port = (wb.evaluate(side, glass, folds=5).predictions for side in ("NaiveBayes", GaussianNB()))
    (row,) = own.summary.itertuples()
    differ = weka["predicted"] != port["predicted"]
    assert (row.agreement, row.differing) == (pytest.approx(1 - differ.mean()), differ.sum())
    assert row.probability_gap == (weka.filter(like="p_") - port.filter(like="p_")).abs().max(axis=None)
    assert row.accuracy_gap == pytest.approx(port["correct"].mean() - weka["correct"].mean())
    gaps = port.groupby("fold")["correct"].mean() - weka.groupby("fold")["correct"].mean()
    interval = stats.t.interval(0.95, 4, gaps.mean(), np.sqrt((1 / 5 + 1 / 4) * gaps.var()))
    assert (row.gap_low, row.gap_high) == pytest.approx(interval)
    assert own.differences["row"].tolist() == weka.index[differ].tolist() != []
    assert own.differences["port"].tolist() == port["predicted"][differ].tolist()
    assert np.isnan(row.seed_agreement) and not own.passed


@pytest.mark.slow
def test_the_steps_lead_from_scikit_learns_own_result_to_wekas(own, glass):
    weka = wb.evaluate("NaiveBayes", glass, folds=5).predictions["predicted"]
    default = cross_val_predict(GaussianNB(), glass.iloc[:, :-1], glass.iloc[:, -1], cv=5)
    steps = own.causes.set_index("step")
    assert steps["agreement"]["default"] == (default == weka).mean()
    assert steps["agreement"]["folds"] == own.summary["agreement"].item()
    assert steps["gain"]["missing values"] == 0 < steps["gain"]["precision"]
    assert steps["agreement"]["default"] + steps["gain"].sum() == pytest.approx(1)


def test_a_randomised_learner_is_set_beside_another_seed(glass):
    found = wb.crosscheck(glass, classifiers="OneR", ensembles="Bagging -I 3", folds=2, repeats=2)
    plain, bagged = found.summary.itertuples()
    assert (plain.agreement, bagged.agreement, bagged.predictions) == (1, 1, 2 * len(glass))
    assert np.isnan(plain.seed_agreement) and 0.3 < bagged.seed_agreement < 0.95
    assert found.causes["agreement"].notna().all()


def test_a_second_run_fits_only_a_changed_estimator(tmp_path, monkeypatch):
    fitted, run_fold = [], fold.run_fold
    monkeypatch.setattr(fold, "run_fold", lambda table, fit: fitted.append(fit.learner.spec) or run_fold(table, fit))
    frame = wb.read(WINE).rename(columns=str)
    for strategy in ("uniform", "prior"):
        fitted.clear()
        estimator = DummyClassifier(strategy=strategy)
        found = wb.crosscheck({"<b>$x$": frame}, classifiers="ZeroR", estimator=estimator, folds=2, out=tmp_path)
    assert fitted == ["DummyClassifier(random_state=1)"] * 4
    assert found.causes["step"].tolist() == ["your estimator", "folds"]
    assert pd.read_csv(tmp_path / "agreement.csv")["agreement"].item() == 1
    page = (tmp_path / "crosscheck.html").read_text("utf-8")
    assert "&lt;b&gt;$x$" in page and "<b>$" not in page
    assert (tmp_path / "crosscheck.png").read_bytes().startswith(b"\x89PNG")


def test_a_failure_is_a_row_and_fails_the_gate(tmp_path):
    found = wb.crosscheck(WINE, classifiers="ZeroR", estimator=GaussianNB(priors=[1]), folds=2, out=tmp_path)
    assert found.summary["status"].item() == "failed" and found.summary["reason"].item().startswith("port: ValueError")
    assert not found.passed and found.differences.empty
    assert "ValueError" in (tmp_path / "crosscheck.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classifiers": "SMO"}, "no port of 'SMO'"),
        ({"classifiers": "J84"}, "Weka has no classifier"),
        ({"classifiers": []}, "at least 1"),
        ({"ensembles": "Arcing"}, "Only Bagging and AdaBoostM1"),
        ({"estimator": GaussianNB()}, "Name the Weka classifier"),
        ({"classifiers": "J48", "estimator": Ridge()}, "must be a scikit-learn classifier"),
        ({"min_agreement": 99}, "share from 0 to 1"),
        ({"classifiers": "RandomForest", "target": 1}, "continuous"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(wb.WekabenchError, match=message):
        wb.crosscheck(WINE, **arguments)


@pytest.mark.slow
@needs_mirror
def test_the_ports_reach_their_thresholds():
    files = [*ARFF.glob("*.arff"), *(Path(MIRROR).parent / "arff-uci").glob("*.arff")]
    # Weka's OneR refuses a column with no values, which sick and hypothyroid have.
    frames = {path.stem: wb.read(path).dropna(axis=1, how="all") for path in sorted(files)}
    frames = {name: frame for name, frame in frames.items() if len(frame) < 4000}
    assert len(frames) >= 22
    exact = wb.crosscheck(frames, classifiers=["NaiveBayes", "OneR"], explain=False, min_agreement=0.999)
    assert exact.passed, exact.shortfalls
    # Ten folds take minutes, and so does Weka's Logistic on the large sets.
    small = {name: frame for name, frame in frames.items() if len(frame) <= 1000 and name != "soybean"}
    logistic = wb.crosscheck(small, classifiers="Logistic", explain=False, folds=5)
    assert logistic.passed and logistic.summary["agreement"].median() >= 0.99
    forest = wb.crosscheck(frames, classifiers="RandomForest", explain=False, folds=3)
    ours, wekas = forest.summary[["agreement", "seed_agreement"]].median()
    assert forest.passed and ours >= wekas - 0.02


def test_a_study_file_names_the_pairs(tmp_path):
    path = tmp_path / "pairs.toml"
    path.write_text('datasets = [{bundled = "iris"}]\nclassifiers = ["OneR"]\nensembles = ["Bagging"]\nfolds = 2')
    assert wb.crosscheck(path, explain=False).summary["classifier"].tolist() == ["OneR", "Bagging -W OneR"]


@pytest.mark.slow
def test_the_steps_lead_from_scikit_learns_tree_to_full_agreement():
    labor = wb.read(wb.bundled("labor"))
    moved = labor[["class", *labor.columns[:-1]]]
    specs = ["J48", "RandomForest -I 3", "RandomTree", "REPTree", "DecisionStump"]
    found = wb.crosscheck(moved, target="class", classifiers=specs, folds=3)
    assert found.summary["probability_gap"].max() < 1e-9
    for _, steps in found.mean_causes.groupby("classifier"):
        assert steps["agreement"].notna().all() and steps["agreement"].iloc[0] < steps["agreement"].iloc[-1] == 1
        assert steps["definition"].str.endswith(".").all() and steps["definition"].is_unique


@pytest.mark.slow
def test_the_steps_of_an_ensemble_lead_to_full_agreement_too():
    ensembles = ["Bagging -I 2", "AdaBoostM1 -I 2"]
    found = wb.crosscheck(wb.bundled("labor"), classifiers=["J48", "RandomTree"], ensembles=ensembles, folds=2)
    assert found.causes["agreement"].notna().all()
    assert found.causes.groupby("classifier")["agreement"].last().tolist() == [1] * 6


def test_a_single_split_compares_only_its_test_rows():
    glass = wb.read(wb.bundled("glass"))
    found = wb.crosscheck(glass, classifiers="NaiveBayes", estimator=GaussianNB(), split=66)
    assert found.summary["predictions"].tolist() == [73] and found.causes["gain"].iloc[1] == 0
    rows = found.differences
    assert len(rows) and rows["actual"].tolist() == glass.iloc[rows["row"], -1].tolist()
