"""Stores of each format. Those of format 1 were made by wekabench 0.1.0, and stay as they are."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import GaussianNB

import wekabench as wb
from tests.support import ARFF
from wekabench.study import database
from wekabench.study.store import open_store, remembered
from wekabench.weka.diagnosis import X86, arithmetic

FIXTURES = Path(__file__).parent / "fixtures"
LABOR = ARFF / "labor.arff"
NEIGHBOURS = {
    "classifiers": ["NaiveBayes", "IBk"],
    "ensembles": [{"spec": "Bagging", "sweep": {"I": [3, 10]}}, "Bagging -I 2 -S 2", "Arcing -I 2"],
    "folds": 3,
}


@pytest.fixture
def x86():
    if arithmetic() != X86:
        pytest.skip("the stores were made with the arithmetic that Java has on x86")


def copied(name, folder):
    return shutil.copytree(FIXTURES / name, folder, dirs_exist_ok=True)


def assert_expected(results):
    expected = pd.read_csv(results.folder / "expected.csv", keep_default_na=False, na_values=[""])
    columns = expected.columns.intersection(["classifier", "status", "accuracy", "auc_macro", "rae", "members_mean"])
    pd.testing.assert_frame_equal(results.scores[columns], expected[columns], rtol=1e-12, check_dtype=False)


def assert_same_predictions(found, expected):
    for ours, theirs in zip(found.evidence.cells(), expected.evidence.cells(), strict=True):
        for first, second in zip(ours.folds, theirs.folds, strict=True):
            np.testing.assert_array_equal(first.test.predicted, second.test.predicted)


def fit_times(results):
    return {
        (one.cell.classifier, one.cell.ensemble): [f.fit_seconds for f in one.folds] for one in results.evidence.cells()
    }


def test_format_1_opens_whole_and_unchanged(tmp_path):
    results = wb.load(copied("format-1", tmp_path))
    assert_expected(results)
    bagged = next(cell for cell in results.evidence.cells() if cell.cell.size and cell.status == "ok").folds[0]
    assert bagged.member_predictions.shape == (2, len(bagged.test.rows))
    assert len(bagged.training.rows) + len(bagged.test.rows) == 57
    assert results.evidence.manifest.versions["weka"] == "3.9.7"
    assert results.answer
    assert (tmp_path / database.FILE).read_bytes() == (FIXTURES / "format-1" / database.FILE).read_bytes()


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_store_that_cannot_be_written_opens(tmp_path, monkeypatch, name):
    # Permissions would not bind root, so SQLite itself is told.
    connect = database.sqlite3.connect
    monkeypatch.setattr(database.sqlite3, "connect", lambda path, **more: connect(f"{path.as_uri()}?mode=ro", uri=True))
    assert_expected(wb.load(copied(name, tmp_path)))
    assert [remembered(tmp_path, "word", lambda text=text: text) for text in "ab"] == ["a", "b"]


def test_format_2_keeps_choices_and_moved_classes(tmp_path):
    results = wb.load(copied("format-2", tmp_path))
    assert_expected(results)
    folds = {one.cell.classifier: one.folds for one in results.evidence.cells()}
    assert [list(fold.chosen) for fold in folds["tuned"]] == [["K"], ["K"]]
    assert set(folds["moved"][0].test.moved) == {1}


def test_a_moved_threshold_is_scored_as_in_evaluate():
    moved = FixedThresholdClassifier(GaussianNB(), threshold=0.0)
    scores = wb.run(LABOR, classifiers=moved, ensembles="none", folds=2).scores
    assert scores["accuracy"].item() == wb.evaluate(moved, LABOR, folds=2).summary["accuracy"] == 37 / 57


def test_a_text_is_remembered_until_the_store_changes(tmp_path):
    manifest = wb.load(copied("format-2", tmp_path)).evidence.manifest

    def changing():
        with open_store(tmp_path) as store:
            store.set_manifest(manifest)
        return "too early"

    assert [remembered(tmp_path, "word", lambda text=text: text) for text in "ab"] == ["a", "a"]
    assert remembered(tmp_path, "other", changing) == "too early"
    assert [remembered(tmp_path, name, lambda: "new") for name in ("word", "other")] == ["new", "new"]


def test_folds_of_format_1_are_reused_where_they_are_still_right(tmp_path, x86, fits):
    old = wb.load(copied("format-1-neighbours", tmp_path))
    before, wrong = fit_times(old), old.scores["accuracy"].tolist()
    plan = wb.dry_run(LABOR, out=tmp_path, **NEIGHBOURS)
    assert (tmp_path / database.FILE).read_bytes() == (FIXTURES / "format-1-neighbours" / database.FILE).read_bytes()

    results = wb.run(LABOR, out=tmp_path, **NEIGHBOURS)
    refitted = [cell for cell, times in fit_times(results).items() if times != before[cell]]
    assert refitted == [("IBk", "Bagging -I 3"), ("IBk", "Arcing -I 2")]
    assert list(plan[plan["to_do"] > 0][["classifier", "ensemble"]].itertuples(index=False)) == refitted
    assert len(fits) == 8 * 2 + 2 * 3
    assert results.scores["accuracy"].tolist() != wrong
    assert_same_predictions(results, wb.run(LABOR, **NEIGHBOURS))
    assert not (tmp_path / "table.md").exists()


def test_an_upgrade_that_changes_no_score_keeps_the_exports(tmp_path, x86, fits):
    study = tmp_path / "study.toml"
    study.write_text(f"""datasets = ['{LABOR}']\nclassifiers = ["J48"]\nensembles = ["Bagging -I 2"]
folds = 2\nrepeats = 2\nstore = {{training = true, members = true}}""")
    old = wb.load(copied("format-1", tmp_path / "out"))
    manifest, before = old.evidence.manifest, fit_times(old)
    with open_store(old.folder, create=True) as store:
        store.set_manifest(replace(manifest, cells=manifest.cells[:2]))
    table = wb.load(old.folder).export(old.folder / "table.md")
    assert fit_times(wb.run(study, out=old.folder)).items() <= before.items()
    assert table.exists()


def test_an_export_of_format_1_that_was_edited_stays(tmp_path, x86):
    table = copied("format-1-neighbours", tmp_path) / "table.md"
    table.write_text("my notes")
    os.utime(tmp_path / database.FILE, (1e9, 1e9))
    wb.run(LABOR, out=tmp_path, classifiers="OneR", ensembles="none", folds=2)
    assert table.read_text() == "my notes"


def test_folds_of_another_arithmetic_are_all_fitted_again(tmp_path, x86, capsys):
    study = {"classifiers": ["Logistic", "J48"], "ensembles": "none", "folds": 3}
    before = fit_times(wb.load(copied("format-1-other-arithmetic", tmp_path)))
    results = wb.run(LABOR, out=tmp_path, **study)
    assert not [cell for cell, times in fit_times(results).items() if set(times) & set(before[cell])]
    assert "another arithmetic" in capsys.readouterr().err
    assert_same_predictions(results, wb.run(LABOR, **study))


def test_random_trees_on_dates_and_neighbours_with_training_predictions_are_not_reused(tmp_path):
    plan = wb.dry_run(copied("format-1-dates", tmp_path) / "study.toml", out=tmp_path)
    assert dict(zip(plan["classifier"], plan["to_do"], strict=True)) == {"J48": 0, "RandomTree": 2, "IBk": 2}
