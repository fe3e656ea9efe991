import shutil

import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF, wekabench

STUDY = """
name = "Trees"
folds = 3
repeats = 2
seed = 4
filters = ["ReplaceMissingValues"]
classifiers = ["OneR", { spec = "J48", sweep = { C = [0.1, 0.3] } }]
ensembles = [{ spec = "Bagging", sweep = { I = [2, 3] } }]

[limits]
seconds = 60

[[datasets]]
path = "data/labor.arff"
recipe = [{ drop = ["duration"] }, { filter = "unsupervised.attribute.Discretize -B 3" }]

[[datasets]]
bundled = "iris"
name = "flowers"
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(ARFF / "labor.arff", tmp_path / "data")
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def test_a_study_file_runs_as_declared(study):
    scores = wb.run(study).scores.set_index(["dataset", "classifier", "ensemble"])
    assert scores.index.levshape == (2, 3, 3)
    prepared = wb.read(ARFF / "labor.arff").drop(columns="duration")
    prepared = wb.apply_filters(prepared, "unsupervised.attribute.Discretize -B 3")
    spec = "Bagging -I 2 -W J48 -- -C 0.1"
    runs = [wb.evaluate(spec, prepared, folds=3, seed=seed, filters="ReplaceMissingValues") for seed in (4, 5)]
    expected = sum(run.summary["auc_macro"] for run in runs) / 2
    assert scores.loc[("labor", "J48 -C 0.1", "Bagging -I 2"), "auc_macro"] == expected


def test_a_dry_run_shows_what_is_done_and_writes_nothing(study):
    out = study.parent / "out"
    assert "18 cells: 0 folds done, 108 to do." in wekabench("run", study, "--dry-run", "--out", out).stdout
    assert not out.exists()
    wb.run(study, out=out, classifiers="OneR")
    plan = wb.dry_run(study, out=out)
    assert plan.groupby("status")["classifier"].unique().map(list).to_dict() == {
        "done": ["OneR"],
        "to do": ["J48 -C 0.1", "J48 -C 0.3"],
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("folds = 3", "fold = 3", "fold is not a field here; did you mean folds"),
        ("folds = 3", 'folds = "3"', "folds: input should be a valid integer"),
        ("folds = 3", "folds = 60", r"labor\.arff: There are more folds"),
        ("folds = 3", "folds = ", r"Cannot read the study file .* line 3"),
        ("seconds = 60", "seconds = 0", r"limits\.seconds"),
        ('"OneR"', '"OneRR"', r"classifiers\[1\]: .*did you mean OneR"),
        ("C = [", "Z = [", r"classifiers\[2\]: .*has no option -Z"),
        ("I = [2, 3]", "I = []", r"ensembles\[1\]\.sweep\.I"),
        ('["duration"]', '["durration"]', r"recipe step 1 \(drop\).*did you mean duration"),
        ("{ drop", "{ dorp", r"datasets\[1\]\.recipe\[1\]\.dorp"),
        ('"ReplaceMissingValues"', '"RemoveWithValues -C 1"', "would drop test rows"),
        ("data/labor", "data/labour", "labour"),
        ('"data/labor.arff"', '"data/labor.arff"\nname = "flowers"', "twice"),
        ('"OneR"', '{ estimator = "os.getcwd" }', "not a scikit-learn estimator"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(study, old, new, message):
    study.write_text(STUDY.replace(old, new))
    with pytest.raises(wb.WekabenchError, match=message):
        wb.run(study, out=study.parent / "out")
    assert not (study.parent / "out").exists()


def test_groups_are_kept_together_in_every_repeat():
    frame = wb.read(ARFF / "iris.arff").assign(plot=[f"p{n // 5}" for n in range(150)])
    results = wb.run(frame, target="class", group="plot", classifiers="OneR", ensembles="none", repeats=2)
    (cell,) = results.evidence.cells()
    for repeat in cell.repeats:
        plots = [set(frame["plot"].iloc[fold.test.rows]) for fold in repeat]
        assert sum(map(len, plots)) == 30
    assert cell.dataset.left_out == {"plot": "names the groups"}


def test_files_that_share_a_stem_are_told_apart(tmp_path):
    for name, source in (("a/train.arff", "iris"), ("b/train.arff", "wine")):
        (tmp_path / name).parent.mkdir()
        shutil.copy(ARFF / f"{source}.arff", tmp_path / name)
    scores = wb.run(tmp_path, classifiers="OneR", ensembles="none").scores
    assert scores["dataset"].tolist() == ["a/train.arff", "b/train.arff"]


def test_a_regression_study():
    frame = pd.DataFrame({"x": [n * 0.37 % 5 for n in range(60)]}).assign(y=lambda f: f["x"] ** 2)
    results = wb.run(frame, classifiers="REPTree", ensembles="Bagging")
    assert results.scores["rmse"].iloc[1] == wb.evaluate("Bagging", frame).summary["rmse"]
    assert results.changes["rmse"].item() == results.scores["rmse"].diff().iloc[1]
