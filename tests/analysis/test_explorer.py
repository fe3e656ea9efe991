import re
from functools import cache

import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF
from wekabench.analysis.explorer import parse_weka_output
from wekabench.weka.jvm import java


@cache
def printed(scheme, dataset, *options):
    """What Weka's command line prints."""
    model = java(f"weka.classifiers.trees.{scheme}")()
    return java("weka.classifiers.Evaluation").evaluateModel(model, ["-t", str(dataset), *options])


def assert_same(parsed, ours):
    pd.testing.assert_series_equal(parsed.summary, ours.summary[parsed.summary.index], atol=5.1e-4)
    pd.testing.assert_frame_equal(parsed.per_class, ours.per_class[parsed.per_class.columns], atol=5.1e-4)
    pd.testing.assert_frame_equal(parsed.confusion, ours.confusion)


def test_a_cross_validation_with_classes_that_never_occur():
    parsed, ours = parse_weka_output(printed("J48", ARFF / "glass.arff")), wb.evaluate("J48", ARFF / "glass.arff")
    assert_same(parsed, ours)
    assert (len(parsed.summary), parsed.per_class.shape) == (18, (7, 8))
    assert parsed.method == "Stratified cross-validation" and parsed.model == ours.model.strip()
    assert parsed.training.summary["accuracy"] > parsed.summary["accuracy"]


def test_many_classes_with_awkward_labels(tmp_path):
    labels = [f"{number} | a = {number}" for number in range(30)]
    wb.write(pd.DataFrame({"x": range(90), "y": pd.Categorical(sorted(labels * 3))}), path := tmp_path / "many.arff")
    assert_same(parse_weka_output(printed("J48", path, "-x", "3")), wb.evaluate("J48", path, folds=3))


def test_a_regression():
    parsed = parse_weka_output(printed("REPTree", ARFF / "iris.arff", "-c", "1"))
    assert_same(parsed, wb.evaluate("REPTree", ARFF / "iris.arff", target="sepallength"))
    assert parsed.summary.index.tolist() == ["correlation", "mae", "rmse", "rae", "rrse", "instances"]


def test_the_explorers_layout_saved_on_windows_with_decimal_commas(tmp_path):
    text = printed("J48", ARFF / "labor.arff", "-v")
    saved = text.replace("cross-validation ===\n", "cross-validation ===\n=== Summary ===\n")
    saved = "=== Run information ===\n\nScheme:       J48 -M 2\nRelation:     läbor\n" + re.sub(
        r"(?<=\d)\.", ",", saved
    )
    (tmp_path / "run.txt").write_text(saved, encoding="utf-8-sig", newline="\r\n")
    parsed = parse_weka_output(str(tmp_path / "run.txt"))
    assert_same(parsed, wb.evaluate("J48", ARFF / "labor.arff"))
    assert (parsed.method, parsed.training) == ("Stratified cross-validation", None)
    assert parsed.run == {"Scheme": "J48 -M 2", "Relation": "läbor"}


def test_text_that_is_not_one_whole_run_is_refused():
    text = printed("J48", ARFF / "glass.arff")
    cut = text.rstrip().rpartition("\n")[0]
    for given, message in (
        (text * 2, "more than one run"),
        ("a\nb", "no evaluation"),
        ("x.txt", "no file"),
        (cut, "not square"),
    ):
        with pytest.raises(wb.DataError, match=message):
            parse_weka_output(given)


def test_costs(tmp_path):
    (tmp_path / "a.cost").write_text("2 2\n0 1.5\n5 0\n", "utf-8")
    parsed = parse_weka_output(printed("J48", ARFF / "labor.arff", "-m", str(tmp_path / "a.cost")))
    assert parsed.costs.loc["bad"].tolist() == [0, 1.5] and parsed.costs.loc["good", "bad"] == 5
    for each in (parsed, parsed.training):
        assert each.summary["total_cost"] == (each.costs * each.confusion).to_numpy().sum() > 0
        assert each.summary["average_cost"] == pytest.approx(each.summary["total_cost"] / 57, abs=1e-4)


@pytest.mark.parametrize("layout", ["PlainText", "CSV", "CSV -use-tab"])
@pytest.mark.parametrize(
    ("scheme", "name", "target", "asked"),
    [
        ("J48", "glass", "last", ""),
        ("J48", "labor", "last", "-distribution -p 1,5"),
        ("J48", "labor", "5", "-distribution"),
        ("REPTree", "labor", "1", "-p 2"),
    ],
)
def test_tables_of_predictions(layout, scheme, name, target, asked):
    output, path = f"weka.classifiers.evaluation.output.prediction.{layout} {asked}", ARFF / f"{name}.arff"
    parsed = parse_weka_output(printed(scheme, path, "-c", target, "-x", "3", "-classifications", output))
    assert parsed.method == "Predictions under cross-validation" and parsed.summary.empty
    theirs, ours = parsed.predictions, wb.evaluate(scheme, path, target=target, folds=3).predictions
    frame, shares = wb.read(path).loc[ours.index], ours.filter(like="p_")
    ours = pd.concat([ours, frame, shares.max(axis=1).rename("probability")], axis=1)
    assert len(theirs) == len(frame) and theirs["fold"].unique().tolist() == [1, 2, 3]
    assert ("-distribution" not in asked or set(shares) < set(theirs)) and ("-p 1" in asked) == ("duration" in theirs)

    def in_order(table):
        names = sorted(set(theirs) - {"instance", "fold"})
        texts = table[names].map(lambda cell: "" if pd.isna(cell) else cell if isinstance(cell, str) else f"{cell:.3f}")
        return sorted(texts.astype(str).to_numpy().tolist())

    assert in_order(theirs) == in_order(ours)


def test_reevaluations_below_a_run():
    labor = ARFF / "labor.arff"
    scores = printed("J48", labor, "-T", str(labor), "-v").partition("=== Error on test data ===")[2]
    table = printed("J48", labor, "-T", str(labor), "-p", "0").replace("test data", "user test set")
    added = f"\n=== Re-evaluation on test set ===\n\nUser supplied test set\n{table}\n=== Summary ===\n{scores}"
    parsed = parse_weka_output(printed("J48", labor, "-v") + added * 2)
    assert_same(parsed, wb.evaluate("J48", labor, test=labor))
    assert (parsed.method, len(parsed.predictions)) == ("Re-evaluation on test set", 57)
    assert_same(first := parsed.earlier.earlier, wb.evaluate("J48", labor))
    assert first.predictions.empty and first.earlier is None


def test_a_broken_row_of_predictions_is_named():
    lines = printed("J48", ARFF / "labor.arff", "-p", "0").split("\n")
    lines[9] = lines[9][:20]
    with pytest.raises(wb.DataError, match=r"line 10: .* is not a row of predictions"):
        parse_weka_output("\n".join(lines))
