"""Nested cross-validation, held to scikit-learn's."""

import json
import threading

import numpy as np
import pandas as pd
import pytest
from scipy.stats import loguniform
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF
from wekabench.cli.app import app
from wekabench.data.frame_tables import encode
from wekabench.learners.registry import learner_for
from wekabench.learners.scheme import Scheme

GLASS, IRIS, LABOR = (ARFF / f"{name}.arff" for name in ("glass", "iris", "labor"))


def people(count=120, copies=5):
    """Near-identical rows for each person, whose class follows ``x`` only roughly."""
    random = np.random.default_rng(0)
    x = random.normal(size=(count, 2))
    ill = np.where(x[:, 0] + random.normal(scale=0.8, size=count) > 0, "yes", "no")
    rows = np.repeat(x, copies, axis=0) + random.normal(scale=0.001, size=(count * copies, 2))
    return pd.DataFrame(rows, columns=["x", "z"]).assign(
        who=np.repeat(range(count), copies), ill=np.repeat(ill, copies)
    )


@pytest.mark.parametrize(
    ("spec", "options", "score", "scoring"),
    [
        ("IBk", {"K": [1, 5, 15], "I": [False, True]}, "accuracy", "accuracy"),
        ("AdaBoostM1 -W J48", {"W.M": [2, 20], "I": [1, 3, 8]}, "accuracy", "accuracy"),
        ("J48", {"C": [0.01, 0.25], "M": [2, 10]}, "tpr_macro", "balanced_accuracy"),
    ],
)
@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_choices_and_scores_are_those_of_a_nested_grid_search(spec, options, score, scoring):
    frame = wb.read(GLASS)
    ours = wb.evaluate(wb.Tuned(spec, options, score=score, folds=3), frame, folds=3)
    grid = {f"options__{name.replace('.', '__')}": values for name, values in options.items()}
    search = GridSearchCV(wb.WekaClassifier(spec), grid, cv=wb.WekaKFold(3), scoring=scoring)
    theirs = cross_validate(
        search, frame.iloc[:, :-1], frame["Type"], cv=wb.WekaKFold(3), scoring="accuracy", return_estimator=True
    )
    assert ours.chosen.to_numpy().tolist() == [[one.best_params_[name] for name in grid] for one in theirs["estimator"]]
    assert ours.predictions.groupby("fold")["correct"].mean().tolist() == pytest.approx(theirs["test_score"].tolist())


@pytest.mark.slow
def test_on_pure_noise_a_wide_search_scores_at_chance():
    tuned, picked = [], []
    for seed in range(4):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(80, 6))).assign(y=random.permutation(["a", "b"] * 40))
        grid = {"S": list(range(50))}
        tuned.append(wb.evaluate(wb.Tuned("RandomTree", grid, folds=3), frame, folds=4).summary["accuracy"])
        swept = wb.run(frame, classifiers=[{"spec": "RandomTree", "sweep": grid}], ensembles=[], folds=4)
        picked.append(swept.scores["accuracy"].max())
    assert abs(np.mean(tuned) - 0.5) < 0.06 and np.mean(picked) > 0.58


def test_grouped_tuning_picks_the_smooth_model():
    tuned = wb.Tuned("IBk", {"K": [1, 75]})
    assert set(wb.evaluate(tuned, people(), group="who", folds=4).chosen["K"]) == {75}
    assert set(wb.evaluate(tuned, people().drop(columns="who"), folds=4).chosen["K"]) == {1}


def test_copies_of_a_row_stay_on_one_side():
    table = encode(people(200, 1).drop(columns="who"), "ill", nominal={"ill"})
    assert learner_for("Tuned -tune K=1,45 | IBk").fit(table.take(np.repeat(np.arange(200), 3))).chosen == {"K": 45}


@pytest.mark.parametrize("spec", ["Blending -B IBk -B J48", "CrossValidatedCommittee -I 4 -X 4 -W IBk"])
def test_committees_and_blending_keep_groups_whole(spec, monkeypatch):
    seen, fit = [], Scheme.fit
    monkeypatch.setattr(Scheme, "fit", lambda self, train: seen.append(train.groups) or fit(self, train))
    wb.evaluate(spec, people(), group="who", folds=2)
    assert {count for groups in seen if groups is not None for count in np.unique(groups, return_counts=True)[1]} == {5}


@pytest.mark.parametrize("cv", [3, GroupKFold(3)])
def test_a_users_own_search_gets_the_groups(cv):
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 75]}, cv=cv)
    assert wb.evaluate(search, people(), group="who", folds=4).fitted._model.model.best_params_ == {"n_neighbors": 75}


def test_sizes_and_thresholds_are_read_off_one_fit(monkeypatch):
    fitted, fit = [], Scheme.fit
    monkeypatch.setattr(Scheme, "fit", lambda self, train: fitted.append(self.size) or fit(self, train))
    model = wb.train(wb.Tuned("Bagging", {"I": [2, 4, 8], "threshold": [0.3, 0.5]}, folds=3), LABOR)
    assert fitted == [8, 8, 8, model.chosen["I"]]


def test_a_threshold_is_tuned_for_a_cost():
    costs, data = {"tested_positive": {"tested_negative": 10}}, ARFF / "diabetes.arff"
    plain = wb.evaluate("Logistic", data, costs=costs, folds=3)
    tuned = wb.evaluate("Logistic", data, costs=costs, folds=3, tune={"threshold": "0.02..0.9", "score": "total_cost"})
    assert tuned.summary["total_cost"] < 0.6 * plain.summary["total_cost"] and (tuned.chosen["threshold"] < 0.3).all()
    assert tuned.summary["auc_macro"] == plain.summary["auc_macro"]


def test_ranges_are_sampled_by_the_seed():
    def tried(values, **how):
        return [next(iter(one.values())) for one in wb.Tuned("SMO", {"C": values}, **how).search.settings()]

    drawn = tried("0.01..100:log", samples=30)
    assert (
        drawn == tried(loguniform(0.01, 100), samples=30) == tried({"low": 0.01, "high": 100, "log": True}, samples=30)
    )
    assert len(set(drawn)) == 30 and 0.01 <= min(drawn) < 0.1 and 10 < max(drawn) <= 100
    assert drawn != tried("0.01..100:log", samples=30, seed=2)
    assert sorted(tried("1..5")) == [1, 2, 3, 4, 5] and len(tried(range(100), samples=7)) == 7


def test_every_door_tunes_around_the_whole_ensemble(tmp_path):
    (tmp_path / "study.toml").write_text(
        'datasets = [{ bundled = "labor" }]\nfolds = 3\nensembles = ["Bagging -I 3", "Arcing -I 2"]\n'
        'classifiers = [{ spec = "IBk", tune = { K = [1, 9], folds = 3 } }]'
    )
    tuned, ensembles = wb.Tuned("IBk", {"K": [1, 9]}, folds=3), ["Bagging -I 3", "Arcing -I 2"]
    results = wb.run(tmp_path / "study.toml")
    assert all(spec.startswith("Tuned") for spec in results.scores["spec"])
    assert wb.run(LABOR, classifiers=tuned, ensembles=ensembles, folds=3).scores.equals(results.scores)
    options = ["--folds", "3", "--classifier", "IBk", "--tune", "K=1,9", "--tune", "folds=3", "--json"]
    words = ["run", str(LABOR), *options, "--ensemble", ensembles[0], "--out", str(tmp_path / "out")]
    printed = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)
    assert [row["rmse"] for row in printed["scores"]] == results.scores["rmse"][:2].tolist()
    assert "--tune K=1,9" in wb.load(tmp_path / "out").evidence.manifest.command
    alone = wb.evaluate(wb.Tuned("Bagging -I 3 -W IBk", {"W.K": [1, 9]}, folds=3), LABOR, folds=3)
    assert alone.summary["rmse"] == results.scores["rmse"][1]
    assert results.chosen.query("ensemble == 'Bagging -I 3'")["K"].tolist() == alone.chosen["W.K"].tolist()
    printed = json.loads(CliRunner().invoke(app, ["evaluate", str(LABOR), *options], catch_exceptions=False).stdout)
    assert printed["summary"]["rmse"] == results.scores["rmse"][0]


def test_paths_reach_ensembles_filters_flags_and_estimators():
    results = wb.run(
        IRIS,
        classifiers=["J48", "OneR", wb.Tuned(LogisticRegression(max_iter=500), {"C": [1e-4, 1.0]}, folds=2)],
        ensembles=[{"spec": "Bagging", "tune": {"I": [1, 2]}}],
        filters="unsupervised.attribute.Discretize",
        tune={"Discretize.B": [1, 4], "J48.U": [True], "folds": 2},
        folds=2,
    )
    chosen = results.chosen
    assert (results.scores["status"] == "ok").all() and set(chosen["Discretize.B"]) == {4}
    assert (chosen["I"].notna() == (chosen["ensemble"] != "none")).all()
    assert (chosen["J48.U"].notna() == (chosen["classifier"] == "J48")).all()
    assert set(chosen["C"].dropna()) == {1}


def test_the_time_limit_stops_the_inner_fits():
    slow = wb.Tuned("MultilayerPerceptron", {"N": [10**7, 10**7 + 1]})
    assert wb.run(IRIS, classifiers=slow, ensembles=[], folds=2, time_limit=1).scores["status"].tolist() == ["timeout"]
    for thread in threading.enumerate():
        if thread.name.startswith("wekabench-tuning"):
            thread.join(30)
            assert not thread.is_alive()


@pytest.mark.slow
def test_tuning_runs_on_dask():
    from distributed import Client

    study = {"classifiers": wb.Tuned("IBk", {"K": [1, 9]}), "ensembles": "Bagging -I 2", "folds": 2}
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as client:
        there = wb.run(LABOR, client=client, **study)
    here = wb.run(LABOR, **study)
    assert there.scores.equals(here.scores) and there.chosen.equals(here.chosen)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"Z": [1, 2]}, "-Z"),
        ({"K": []}, "list of values"),
        ({"K": 3}, "list of values"),
        ({"K": "9..1"}, "low end"),
        ({"K": [1], "score": "acuracy"}, "did you mean accuracy"),
        ({"K": [1], "score": "total_cost"}, "needs costs"),
        ({"threshold": [0.5]}, "whose threshold"),
        ({"threshold.Iris-setosa": [5]}, "from 0 to 1"),
        ({"K": range(200), "W": range(200)}, "limit is 10,000"),
        ({"K": [1], "folds": 1}, "folds must be"),
    ],
)
def test_mistakes_are_refused_before_any_fit(options, words, monkeypatch):
    monkeypatch.setattr(Scheme, "fit", None)
    with pytest.raises(wb.UsageError, match=words):
        wb.evaluate("IBk", IRIS, tune=options)


def test_selection_inside_the_folds_records_what_it_chose():
    spec = "AttributeSelection -E InfoGainAttributeEval -S 'Ranker -N 2'"
    for selected in wb.evaluate("J48", IRIS, filters=spec, folds=3).chosen["selected"]:
        assert sorted(selected) == ["petallength", "petalwidth"]
    tuned = wb.evaluate("NaiveBayes", IRIS, filters=spec, tune={"Ranker.N": [1, 4]}, folds=3).chosen
    assert tuned["selected"].map(len).tolist() == tuned["Ranker.N"].tolist()


@pytest.mark.parametrize("spec", ["Randomize", "NonSparseToSparse", "supervised.instance.Resample -Z 200"])
def test_groups_come_through_filters_on_rows(spec, monkeypatch):
    seen, fit = [], Scheme.fit
    monkeypatch.setattr(Scheme, "fit", lambda self, train: seen.append(train) or fit(self, train))
    wb.evaluate("CrossValidatedCommittee -I 2 -X 2 -W IBk", people(), group="who", filters=spec, split=80)
    first, second = (set(np.round(train.column(0), 1) + 1j * train.groups) for train in seen)
    assert first and second and not {one.imag for one in first} & {one.imag for one in second}


def test_few_groups_give_fewer_inner_folds():
    assert len(wb.evaluate("IBk", people(6), group="who", folds=3, tune={"K": [1, 3]}).chosen) == 3


@pytest.mark.parametrize(
    ("spec", "tune", "expected"),
    [
        ("Bagging -I 2", {"W": ["J48"]}, "Bagging -I 2 -W J48"),
        ("Arcing -W RandomForest -- -I 2", {"I": [3]}, "Arcing -I 3 -W RandomForest -- -I 2"),
        ("Arcing -I 2 -W J48", {"W.M": [30]}, "Arcing -I 2 -W J48 -- -M 30"),
        ("Blending -B 'Resample -W J48' -B IBk", {"J48.M": [9]}, "Blending -B 'Resample -W J48 -- -M 9' -B IBk"),
        ("MultilayerPerceptron -N 3", {"H": ["3,2"]}, "MultilayerPerceptron -N 3 -H 3,2"),
        (wb.WekaClassifier("J48"), {"options__M": [30]}, "J48 -M 30"),
    ],
)
def test_a_path_means_what_it_does_in_a_sweep(spec, tune, expected):
    found = wb.evaluate(spec, IRIS, tune=tune | {"folds": 2}, folds=2)
    assert found.summary["rmse"] == wb.evaluate(expected, IRIS, folds=2).summary["rmse"]
    assert not isinstance(spec, str) or wb.evaluate(found.spec, IRIS, folds=2).summary.equals(found.summary)


def test_tuning_goes_around_a_vote_and_never_hides_a_sweep():
    chosen = wb.run(IRIS, classifiers=["J48", "REPTree"], ensembles="Vote", tune={"M": [2, 60]}, folds=2).chosen
    assert chosen.query("ensemble == 'Vote'")[["J48.M", "REPTree.M"]].notna().all(axis=None)
    with pytest.raises(wb.UsageError, match="both swept and tuned"):
        wb.run(IRIS, classifiers=[{"spec": "J48", "sweep": {"C": [0.1, 0.4]}}], tune={"C": [0.2, 0.3]})


def test_a_tuned_threshold_is_a_fraction_and_holds_in_an_adapter(tmp_path):
    tuned = wb.Tuned("NaiveBayes", {"threshold": "0..1"}, folds=2)
    assert all(0 < value < 1 for one in tuned.search.settings() for value in one.values())
    adapter = wb.WekaClassifier(tuned := wb.Tuned("NaiveBayes", {"threshold": [1e-9]}, folds=2))
    assert wb.evaluate(adapter, LABOR, folds=2).confusion.equals(wb.evaluate(tuned, LABOR, folds=2).confusion)
    (model := wb.train(adapter, LABOR)).save(tmp_path / "a.model")
    assert wb.load_model(tmp_path / "a.model").predict(LABOR).equals(model.predict(LABOR))
