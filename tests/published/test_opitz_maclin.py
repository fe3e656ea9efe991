"""The design, the conclusions' tests, and real runs on few folds of the bundled datasets."""

import json
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF, needs_mirror
from wekabench.api.reproducing import plan_of
from wekabench.cli.app import app
from wekabench.experiments.published.opitz_maclin import design as opitz_maclin_design
from wekabench.experiments.published.opitz_maclin.conclusions import (
    CONSISTENT,
    EVERY,
    MUCH_BETTER,
    NO_WINNER,
    NOISE,
    conclusions,
    sign_test,
    sign_tests,
)
from wekabench.experiments.published.opitz_maclin.design import design, supplied_datasets
from wekabench.experiments.published.study import Request, figures, study_fields
from wekabench.study.options import StudyOptions

NO_NOISE = pd.DataFrame(columns=["dataset", "ensemble", "noise", "repeat", "fold", "error"])


def command(*words):
    words = ["reproduce", *words, "--offline"]
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def narrow(monkeypatch, no_mirror):
    """Cut the quick subset down to two folds, one level of noise and some datasets."""

    def cut(**datasets):
        def smaller(name):
            return study_fields(name) | {"folds": 2} | ({"noise": [30]} if name.endswith("noise") else {})

        monkeypatch.setattr(opitz_maclin_design, "study_fields", smaller)
        monkeypatch.setattr(opitz_maclin_design, "QUICK", {"trees": [], "networks": [], "noise": []} | datasets)

    return cut


def published():
    return figures("opitz-maclin").rename(columns={"error_percent": "reproduced"})


def verdicts(table, noise=NO_NOISE):
    sizes = defaultdict(lambda: 2000, letter=20_000)
    return conclusions(table, sizes, noise).set_index(["learner", "conclusion"])["verdict"]


def test_the_sign_test_is_the_binomial_test():
    random = np.random.default_rng(1)
    for size in range(3, 24):
        first, second = (pd.Series(random.integers(0, 4, size)) for _ in range(2))
        wins, ties, losses, p = sign_test(first, second)
        assert (wins, ties, losses) == ((first < second).sum(), (first == second).sum(), (first > second).sum())
        assert p == pytest.approx(binomtest(wins, wins + losses).pvalue)
    assert sign_test(pd.Series([0.1 + 0.2]), pd.Series([0.3])) == (0, 1, 0, 1.0)


def test_the_published_errors_bear_out_the_gain_from_ensembles():
    tests = sign_tests(published()).set_index(["learner", "method", "against"])
    assert tests.loc[("decision_tree", "Bag", "Stan")].tolist() == [12, 1, 0, pytest.approx(2 / 2**12)]
    found = verdicts(published())
    for learner in ("decision_tree", "neural_network"):
        assert found[learner, "Every ensemble beats one classifier"] == "holds"
        assert found[learner, "Boosting is much better on some data"] == "holds"
    assert found["neural_network", "Noise hurts boosting most"] == "undecided"


def trees(datasets=8, **errors):
    """Made-up errors in percent. Unless given, one tree has 20 and each ensemble 10."""
    errors = {"Stan": 20.0, "Bag": 10.0, "Arc": 10.0, "Ada": 10.0} | errors
    grid = pd.DataFrame({name: np.resize(values, datasets) for name, values in errors.items()})
    return grid.reset_index(names="dataset").melt("dataset", var_name="method", value_name="reproduced")


WIDE = [4, 16, 5, 15, 6, 14, 7, 13]


@pytest.mark.parametrize(
    ("conclusion", "table", "verdict"),
    [
        (EVERY, trees(), "holds"),
        (EVERY, trees(Ada=21), "does not hold"),
        (EVERY, trees(Ada=[10, 21]), "undecided"),
        (EVERY, trees(5), "undecided"),
        (NO_WINNER, trees(Ada=[9.8, 10.2]), "holds"),
        (NO_WINNER, trees(Ada=9.8), "does not hold"),
        (NO_WINNER, trees(Ada=[5, 15]), "undecided"),
        (NO_WINNER, trees(5), "undecided"),
        (CONSISTENT, trees(Arc=WIDE, Ada=WIDE), "holds"),
        (CONSISTENT, trees(Stan=[20, 40], Bag=[10, 20], Arc=12, Ada=12), "holds"),
        (CONSISTENT, trees(Bag=WIDE, Arc=WIDE), "does not hold"),
        (CONSISTENT, trees(2, Arc=WIDE, Ada=WIDE), "undecided"),
        (CONSISTENT, trees(2, Bag=WIDE), "undecided"),
        (CONSISTENT, trees(), "undecided"),
        (MUCH_BETTER, trees(Arc=[5, 12], Ada=[5, 12]), "holds"),
        (MUCH_BETTER, trees(), "does not hold"),
        (MUCH_BETTER, trees(Ada=5), "does not hold"),
        (MUCH_BETTER, trees(Bag=0.4, Arc=0.2, Ada=0.2), "undecided"),
        (MUCH_BETTER, trees(5), "undecided"),
        (MUCH_BETTER, trees(Bag=0), "undecided"),
    ],
)
def test_it_takes_evidence_for_a_conclusion_to_hold_or_to_fail(conclusion, table, verdict):
    assert verdicts(table.assign(learner="tree"))["tree", conclusion] == verdict


@pytest.mark.parametrize(
    ("arc", "scatter", "verdict"), [(0.2, 0.01, "holds"), (0.05, 0.01, "does not hold"), (0.2, 0.3, "undecided")]
)
def test_noise_is_judged_against_the_scatter_of_the_folds(arc, scatter, verdict):
    random, rises = np.random.default_rng(1), {"Simp": 0.1, "Bag": 0.1, "Arc": arc, "Ada": 0.2}
    rows = [
        ("a", ensemble, level, 1, fold, 0.3 + bool(level) * rise + random.uniform(-scatter, scatter))
        for ensemble, rise in rises.items()
        for level in (0, 30)
        for fold in range(10)
    ]
    assert verdicts(published(), pd.DataFrame(rows, columns=NO_NOISE.columns))["neural_network", NOISE] == verdict


def test_supplied_datasets_join_the_networks_only_in_the_whole_design():
    quick, full = (design(full=full, supplied=["sick"]) for full in (False, True))
    assert ["sick" in fields["datasets"] for fields in quick.values()] == [True, False, False]
    assert ["sick" in fields["datasets"] for fields in full.values()] == [True, True, False]
    for studies, repeats in ((quick, 1), (full, 5)):
        assert {(fields["repeats"], fields["folds"], fields["seed"]) for fields in studies.values()} == {
            (repeats, 10, 1)
        }
        assert (
            set(studies["noise"]["datasets"])
            <= set(studies["networks"]["datasets"])
            <= set(studies["trees"]["datasets"])
        )


def test_files_are_known_by_the_papers_names(tmp_path):
    for name in ("Sick.arff", "iris.arff", "other.csv", "more/sick.csv", "none/other.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(supplied_datasets([tmp_path / "iris.arff", tmp_path / "more", tmp_path / "more"])) == ["iris", "sick"]
    for path, cause in (("other.csv", "is not named after"), ("none", "holds no file named"), (".", "only one")):
        with pytest.raises(wb.UsageError, match=cause):
            supplied_datasets([tmp_path / path])
    with pytest.raises(wb.UsageError, match="cannot be run with --data"):
        wb.reproduce("slides", data=tmp_path, offline=True)


def test_a_dry_run_lists_the_cells_and_writes_nothing(no_mirror, tmp_path):
    done = command("opitz-maclin", "--full", "--dry-run", "--json", "--out", tmp_path / "out")
    cells = pd.DataFrame(json.loads(done.stdout))
    assert set(cells["to_do"]) == {50}
    assert not cells.duplicated(["folder", "dataset", "classifier", "ensemble"]).any()
    assert "letter-recognition.data" in done.stderr
    assert "0 folds done, 120 to do" in command("diabetes-curve", "--dry-run", "--out", tmp_path / "out").stdout
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@needs_mirror
def test_the_whole_design_has_every_column_and_fits_networks_to_the_data():
    plans = plan_of(Request(words=("opitz-maclin", "--full"), offline=True, options=StudyOptions())).plans
    trees, cells, noisy, scaled = (plan.manifest.cells for plan in plans.values())
    assert sum(cell.size in (None, 25) for cell in trees + cells) == 9 * 9
    assert len(scaled) == 9
    assert len(noisy) == 4 * 5 * 5
    networks = {cell.dataset: cell.spec.split() for cell in cells if cell.classifier == "MultilayerPerceptron"}
    shapes = {
        name: (int(spec[spec.index("-H") + 1]), int(spec[spec.index("-N") + 1])) for name, spec in networks.items()
    }
    assert [shapes[name] for name in ("iris", "sonar", "letter", "vehicle")] == [(5, 70), (6, 70), (26, 30), (5, 30)]


def test_a_network_gets_no_inputs_for_the_names_of_rows(no_mirror, tmp_path):
    frame = wb.read(ARFF / "iris.arff")
    frame.insert(0, "donor", pd.Categorical([f"d{max(row, 3)}" for row in range(150)]))
    path = tmp_path / "splice.arff"
    wb.write(frame, path)
    plans = plan_of(Request(words=("opitz-maclin", "--full"), data=(path,), offline=True, options=StudyOptions())).plans
    assert plans["networks"].manifest.dataset("splice").features == 4


def test_a_supplied_dataset_is_compared_and_the_rest_are_marked(narrow, tmp_path):
    narrow(trees=["sonar"])
    wb.write(wb.read(ARFF / "labor.arff"), tmp_path / "sick.arff")
    table = wb.reproduce("opitz-maclin", data=tmp_path / "sick.arff", offline=True)
    status = table.groupby(["dataset", "learner"])["status"].agg(set)
    assert status["sick", "decision_tree"] == {"differs"}
    assert status["sick", "neural_network"] == status["letter", "decision_tree"] == {"not-run"}
    assert status["sonar", "decision_tree"] == status["splice", "decision_tree"] == {"unavailable"}
    assert "decision trees (4 errors on 1 dataset)" in table.attrs["headline"]


@pytest.mark.slow
def test_the_nine_columns_equal_separate_evaluations(narrow, tmp_path):
    narrow(trees=["iris", "labor"], networks=["iris"], noise=["iris"])
    done = command("opitz-maclin", "--out", tmp_path)
    assert done.exit_code == 0
    table = pd.read_csv(tmp_path / "comparison.csv")
    assert list(table) == ["dataset", "learner", "method", "published", "reproduced", "status", "gap"]
    bases = {"decision_tree": "J48", "neural_network": "MultilayerPerceptron -L 0.15 -M 0.9 -H 5 -N 70"}
    ensembles = {"Simp": "RandomCommittee", "Bag": "Bagging", "Arc": "Arcing", "Ada": "AdaBoosting"}
    rows = table[table["dataset"] == "iris"]
    assert len(rows) == 9
    for row in rows.itertuples():
        base = bases[row.learner]
        spec = base if row.method == "Stan" else f"{ensembles[row.method]} -I 25 -W {base.replace(' ', ' -- ', 1)}"
        error = 100 - 100 * wb.evaluate(spec, ARFF / "iris.arff", folds=2).summary["accuracy"]
        assert (row.reproduced, row.gap) == pytest.approx((error, error - row.published))
        assert row.status == ("close" if abs(row.gap) <= 1 else "differs")
    networks = rows[rows["learner"] == "neural_network"]
    assert f"{networks['gap'].abs().median():.1f} points for neural" in done.stdout
    curve = pd.read_csv(tmp_path / "curve.csv").query("dataset == 'iris' and members == 25")
    noise = pd.read_csv(tmp_path / "noise.csv").set_index("noise")
    assert sorted(100 * curve["test"]) == pytest.approx(sorted(rows.query("method != 'Stan'")["reproduced"]))
    assert sorted(100 * noise.loc[0, "error"]) == pytest.approx(sorted(networks["reproduced"]))
    assert noise.loc[30, "error"].mean() > noise.loc[0, "error"].mean()
    assert (tmp_path / "comparison.html").read_text("utf-8").count("<svg") == 4
    scaled = wb.evaluate(f"{bases['neural_network']} -I", ARFF / "iris.arff", filters="Normalize", folds=2)
    (scaling,) = pd.read_csv(tmp_path / "scaling.csv").itertuples(index=False)
    assert scaling[1:] == pytest.approx((4.3, networks["reproduced"].iloc[0], 100 * scaled.summary["error_rate"]))
    assert len(wb.load(tmp_path / "noise").scores) == 10
    assert ", 0 to do" in command("opitz-maclin", "--dry-run", "--out", tmp_path).stdout
