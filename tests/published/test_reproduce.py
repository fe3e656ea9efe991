"""Quick checks, on real runs of a few of each study's cells. test_slides.py checks all the values."""

import json

import pandas as pd
import pytest
from typer.testing import CliRunner

import wekabench as wb
from wekabench.api import reproducing
from wekabench.api.reproducing import reproduce
from wekabench.cli.app import app
from wekabench.experiments.published.slides import corrected as slides_corrected
from wekabench.experiments.published.slides import reproduction as slides
from wekabench.experiments.published.study import study_fields


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def narrow(monkeypatch, no_mirror):
    """Cut a study down to some of its datasets and classifiers."""

    def cut(module, datasets, classifiers, **fields):
        def smaller(name):
            whole = study_fields(name)
            kept = [entry for entry in whole["datasets"] if entry["name"] in datasets]
            return whole | {"datasets": kept, "classifiers": classifiers} | fields

        for user in (module, reproducing):
            monkeypatch.setattr(user, "study_fields", smaller)

    return cut


def test_the_diabetes_curve(tmp_path):
    done = command("reproduce", "diabetes-curve", "--offline", "--out", tmp_path)
    assert done.exit_code == 0
    assert "11 of 11 published values match" in done.stdout
    table = pd.read_csv(tmp_path / "comparison.csv")
    assert list(table) == ["iterations", "published", "reproduced", "status"]
    assert table["reproduced"].round(4).tolist() == table["published"].tolist()
    assert "<svg" in (tmp_path / "comparison.html").read_text("utf-8")
    pd.testing.assert_frame_equal(reproduce("diabetes-curve", out=tmp_path), table)


def test_missing_files_fail_a_run_only_online(narrow, tmp_path):
    narrow(slides, ["wine", "va"], ["J48"])
    online = command("reproduce", "slides", "--out", tmp_path, "--json")
    assert online.exit_code == 1
    assert "processed.va.data could not be downloaded" in online.stderr
    assert "WEKABENCH_MIRROR" in online.stderr
    table = pd.DataFrame(json.loads(online.stdout)["comparison"])
    checked = (table["dataset"] == "wine") & (table["classifier"] == "J48")
    assert table["status"].tolist() == checked.map({True: "match", False: "unavailable"}).tolist()
    assert "WEKABENCH_MIRROR" in (tmp_path / "comparison.html").read_text("utf-8")
    offline = command("reproduce", "slides", "--out", tmp_path, "--offline")
    assert offline.exit_code == 0
    assert "4 of 4 published values match" in offline.stdout


def test_python_warns_of_missing_files(narrow):
    narrow(slides, ["wine", "va"], ["NaiveBayes"])
    with pytest.warns(UserWarning, match="could not be downloaded"):
        assert (reproduce("slides")["status"] == "match").sum() == 4


def test_another_seed_does_not_match(narrow, tmp_path):
    narrow(slides, ["hepatitis"], ["NaiveBayes"], seed=2)
    done = command("reproduce", "slides", "--out", tmp_path, "--offline")
    assert done.exit_code == 1
    assert "that should match do not" in done.stdout


def test_scores_are_rounded_half_up():
    assert [slides.as_printed(value) for value in (0.8125, 0.0625, 0.81249)] == [0.813, 0.063, 0.812]


def test_the_corrected_study_counts_changes_from_plain(narrow, tmp_path):
    narrow(slides_corrected, ["wine", "hepatitis", "glass"], ["J48"])
    table = reproduce("slides", corrected=True, offline=True, out=tmp_path)
    assert table.attrs["headline"] == "Across 2 datasets, no change from the plain score is significant."
    scores = wb.load(tmp_path).scores.set_index(["ensemble", "dataset"])
    assert len(table) == 6
    for row in table.itertuples():
        gains = scores.loc[row.ensemble, f"{row.metric}_macro"] - scores.loc[row.against, f"{row.metric}_macro"]
        assert (row.wins, row.ties, row.losses) == ((gains > 0).sum(), (gains == 0).sum(), (gains < 0).sum())
        assert (row.worst, row.mean_change, row.best) == pytest.approx((gains.min(), gains.mean(), gains.max()))
    assert "The slides conclude: Bagging beats boosting" in (tmp_path / "comparison.html").read_text("utf-8")


def test_a_users_file_is_not_replaced(narrow, tmp_path):
    narrow(slides, ["wine"], ["NaiveBayes"])
    (tmp_path / "comparison.csv").write_text("mine", encoding="utf-8")
    with pytest.raises(wb.UsageError, match="was not written by this study"):
        reproduce("slides", offline=True, out=tmp_path)
    assert (tmp_path / "comparison.csv").read_text("utf-8") == "mine"


@pytest.mark.parametrize(
    ("name", "corrected", "cause"),
    [("slide", False, "did you mean slides"), ("diabetes-curve", True, "cannot be run with --corrected")],
)
def test_a_wrong_name_is_refused(name, corrected, cause):
    with pytest.raises(wb.UsageError, match=cause):
        reproduce(name, corrected=corrected)


def test_datasets_are_listed_with_their_addresses():
    (row,) = json.loads(command("datasets", "vehicle", "--json").stdout)
    assert len(row["urls"]) == len(row["sha256"]) == 9
    assert "Czerniak" in command("datasets").stdout


def test_datasets_are_written_as_arff(no_mirror, tmp_path):
    done = command("datasets", "glass", "hepatitis", "--out", tmp_path, "--offline")
    assert done.exit_code == 1
    assert "glass/glass.data" in done.stderr
    written = tmp_path / "hepatitis.arff"
    pd.testing.assert_frame_equal(wb.read(written), wb.read(wb.bundled("hepatitis")))
    assert command("datasets", "hepatitis", "--out", tmp_path).exit_code == 0
    written.write_text("mine", encoding="utf-8")
    with pytest.raises(wb.UsageError, match="--overwrite"):
        command("datasets", "hepatitis", "--out", tmp_path)
    assert written.read_text("utf-8") == "mine"
    command("datasets", "hepatitis", "--out", tmp_path, "--overwrite")
    assert len(wb.read(written)) == 155
