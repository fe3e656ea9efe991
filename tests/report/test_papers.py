import re

import pandas as pd
import pytest

import wekabench as wb
from tests.reported import awkward, copy, ordinary
from tests.support import wekabench
from wekabench.report.style import inline_svg

CHOICE = {
    "datasets": ["vote", "glass"],
    "methods": ["Bagging(J48)", "J48", "NaiveBayes"],
    "rename": {"J48": "C4.5", "Bagging(J48)": "Bagged trees", "vote": "Voting"},
}


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_a_choice_keeps_the_numbers_and_takes_the_order_and_names():
    whole, chosen = ordinary().compare(), ordinary().compare(**CHOICE)
    expected = whole.values.loc[CHOICE["datasets"], CHOICE["methods"]]
    pd.testing.assert_frame_equal(chosen.values, expected.rename(index=CHOICE["rename"], columns=CHOICE["rename"]))
    p = whole.by_dataset.query("classifier == 'J48' and ensemble == 'Bagging'").set_index("dataset")["p"]
    assert chosen.by_dataset["p"].tolist() == p[["vote", "glass"]].tolist()
    assert set(chosen.by_dataset["baseline"]) == {"C4.5"}


@pytest.mark.parametrize("baseline", ["Bagging(J48)", "Bagged trees"])
def test_a_baseline_has_either_name(baseline):
    assert ordinary().compare(baseline=baseline, **CHOICE).baseline == "Bagged trees"


def test_ensembles_keep_their_plain_classifiers():
    found = ordinary().compare(classifiers=["J48", "NaiveBayes"], ensembles="Bagging", rename={"Bagging": "Bag"})
    assert found.values.columns.tolist() == ["J48", "Bag(J48)", "NaiveBayes", "Bag(NaiveBayes)"]


def test_every_table_and_chart_takes_the_choice(tmp_path):
    results = ordinary()
    texts = [text_of(results.export(tmp_path / f"t.{kind}", **CHOICE)) for kind in ("tex", "md", "csv")]
    texts += map(inline_svg, (results.plot_heatmap(**CHOICE), results.plot_changes("J48", **CHOICE)))
    assert all("Voting" in text and "iris" not in text and "AdaBoostM1" not in text for text in texts)
    ranks = inline_svg(results.plot_ranks(**CHOICE))
    assert all("Bagged trees" in text for text in (*texts[:2], texts[3], ranks)) and "J48" not in ranks + texts[0]
    assert "shows 6 of the study&#39;s 72 cells" in text_of(results.report(tmp_path / "r.html", **CHOICE))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["Baging(J48)"]}, r"did you mean Bagging\(J48\)"),
        ({"datasets": []}, "No cell"),
        ({"rename": {"glas": "Glass"}}, "did you mean glass"),
        ({"rename": {"J48": "NaiveBayes"}}, "two things would be named 'NaiveBayes'"),
        ({"rename": {"iris": "vote"}}, "two things would be named 'vote'"),
        ({"rename": {"Bagging": "none"}}, "cannot be renamed"),
        ({"rename": ["J48"]}, "takes a dict"),
    ],
)
def test_a_wrong_choice_is_named(options, message):
    with pytest.raises(wb.UsageError, match=message):
        ordinary().compare(**options)


def test_a_part_never_replaces_the_studys_own_scores(tmp_path):
    with pytest.raises(wb.UsageError, match="study's own table"):
        copy(ordinary(), tmp_path).export(tmp_path / "scores.csv", datasets=["iris"])


@pytest.mark.parametrize(("score", "best"), [("accuracy", max), ("error_rate", min)])
def test_latex_has_spreads_the_best_in_bold_and_distinct_labels(tmp_path, score, best):
    latex = text_of(ordinary().export(tmp_path / "main results.tex", score=score))
    assert re.findall(r"\\label{(.*)}", latex) == ["tab:main-results", "tab:main-results-2", "tab:main-results-3"]
    assert len(set(re.findall(r"\\caption.*", latex))) == 3
    entries = re.findall("^glass & (.*)", latex, re.MULTILINE)[2].split(" & ")
    own = "dataset == 'glass' and classifier == 'J48'"
    values = 100 * ordinary().scores.query(own)[score]
    spreads = 100 * ordinary().fold_scores.query(own).groupby("ensemble", sort=False)[score].std()
    for entry, value, spread in zip(entries, values, spreads, strict=True):
        assert re.findall(r"\d+\.\d+", entry) == [f"{value:.2f}", f"{spread:.2f}"]
        assert ("textbf" in entry) == (value == best(values))


def test_the_diagram_has_labels_on_both_sides():
    ax, names = ordinary().plot_ranks(), ordinary().compare().ranking.mean_ranks.index.tolist()
    sides = {text.get_text().rpartition(" (")[0]: text.xy[0] == 1 for text in ax.texts}
    assert [sides[name] for name in names] == [True] * 5 + [False] * 4
    assert ax.get_title() == "Ranks by accuracy on 8 datasets"


@pytest.mark.parametrize(("score", "top"), [("accuracy", "better"), ("error_rate", "worse")])
def test_the_heat_map_has_a_colour_bar_and_a_key(score, top):
    ax = ordinary().plot_heatmap(score)
    mesh = ax.collections[0]
    red, _, blue, _ = mesh.to_rgba(mesh.norm.vmax)
    assert mesh.colorbar.ax.get_yticklabels()[-1].get_text().endswith(top) and (blue > red) == (top == "better")
    assert "* significant" in inline_svg(ax)


@pytest.mark.slow
def test_the_command_chooses_and_renames(tmp_path):
    results = copy(ordinary(), tmp_path / "study")
    options = [f"--{key[:-1]}={name}" for key in ("datasets", "methods") for name in CHOICE[key]]
    options += [f"--rename={old}={new}" for old, new in CHOICE["rename"].items()]
    done = wekabench("report", results.folder, *options, "--export", "tex")
    assert done.returncode == 0 and "Bagged trees" in done.stdout, done.stderr
    assert text_of(results.folder / "table.tex") == text_of(results.export(tmp_path / "table.tex", **CHOICE))
    assert len(pd.read_csv(results.folder / "scores.csv")) == 72


@pytest.mark.parametrize("kind", ["tex", "md"])
def test_a_table_marks_failed_cells_and_counts_only_the_methods_that_were_ranked(tmp_path, kind):
    text = text_of(awkward().export(tmp_path / f"t.{kind}", score="mae"))
    datasets, methods = awkward().compare("mae").ranking.ranks.shape
    failed = (awkward().scores["status"] != "ok").sum()
    assert len(re.findall(r"[&|] +n/a", text)) == failed > 0
    assert f"among the {methods} methods with scores on {datasets} datasets" in text and "among all" not in text
