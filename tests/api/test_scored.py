"""An evaluation to look at: its text, its HTML, its thresholds and its plots."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve

import wekabench as wb
from tests import oracle
from tests.support import ARFF, wekabench
from wekabench.weka.jvm import java


@cache
def evaluated(spec, name):
    return wb.evaluate(spec, ARFF / f"{name}.arff")


def words(text):
    return [line.split() for line in str(text).splitlines() if line.strip()]


@pytest.mark.parametrize("name", ["iris", "glass", "diabetes", "soybean"])
def test_it_prints_wekas_lines(name):
    theirs, ours = oracle.cross_validate("J48", ARFF / f"{name}.arff"), words(evaluated("J48", name))
    expected = words(theirs.toSummaryString() + theirs.toClassDetailsString() + theirs.toMatrixString())
    # Weka's weighted means are unknown as soon as one class is, even a class that has no rows.
    assert [line for line in expected if line not in ours and not (line[0] == "Weighted" and "?" in line)] == []


def test_a_regression_prints_and_plots_its_errors():
    found = wb.evaluate("LinearRegression", ARFF / "iris.arff", target=1)
    assert re.search(rf"Correlation coefficient +{found.summary['correlation']:.4f}", str(found))
    assert "Confusion" not in str(found) + found._repr_html_()
    assert sorted(found.plot_errors().collections[0].get_offsets()[:, 1]) == sorted(found.predictions["predicted"])
    with pytest.raises(wb.UsageError, match="regression"):
        found.thresholds()


def test_users_text_stays_text():
    iris = wb.read(ARFF / "iris.arff")
    odd = iris["class"].cat.rename_categories(["<script>", "$x^$", "_a"])
    found = wb.evaluate("OneR", iris.drop(columns="class").assign(**{"<i>": odd}))
    page = found._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and "<i>" not in page
    for ax in (found.plot_roc(name="_mine"), found.plot_calibration("$x^$", name="_mine")):
        ax.figure.draw_without_rendering()
        assert ax.get_legend().texts[0].get_text().startswith("_mine")


def test_thresholds_are_wekas():
    predictions = oracle.cross_validate("NaiveBayes", ARFF / "diabetes.arff").predictions()
    curve = java("weka.classifiers.evaluation.ThresholdCurve")().getCurve(predictions, 1)
    ours = evaluated("NaiveBayes", "diabetes").thresholds()
    assert set(ours["class"]) == {"tested_positive"}
    names = {"threshold": "Threshold", "tp": "True Positives", "tn": "True Negatives", "fpr": "False Positive Rate"}
    for column, name in (names | {"precision": "Precision", "f_measure": "FMeasure", "lift": "Lift"}).items():
        expected = np.array(curve.attributeToDoubleArray(curve.attribute(name).index()))[-2::-1]
        known = ~np.isnan(expected)  # Weka gives no lift or F-measure for the first few rows.
        assert known[5:].all()
        np.testing.assert_allclose(ours[column][known], expected[known], rtol=1e-12, err_msg=name)


def test_costs_reach_the_thresholds_and_a_studys_cell(tmp_path):
    costs, path = {"tested_positive": {"tested_negative": 5}}, ARFF / "diabetes.arff"
    found = wb.evaluate("NaiveBayes", path, costs=costs)
    for positive in ("tested_positive", "tested_negative"):
        assert found.thresholds(positive).query("threshold > 0.5")["total_cost"].iloc[-1] == found.summary["total_cost"]
    cell = wb.run(path, classifiers="NaiveBayes", ensembles="none", costs=costs, out=tmp_path).cell(
        "diabetes", "NaiveBayes"
    )
    assert cell.summary.equals(found.summary) and "Total Cost" in str(cell)
    pd.testing.assert_frame_equal(cell.thresholds(), found.thresholds())


def test_evaluations_share_one_axes_with_a_curve_each():
    first, second = evaluated("J48", "diabetes"), evaluated("NaiveBayes", "diabetes")
    ax = second.plot_roc(ax=first.plot_roc())
    curves = [line for line in ax.lines if len(line.get_xdata()) > 2]
    assert [text.get_text() for text in ax.get_legend().texts] == ["J48 (0.751)", "NaiveBayes (0.819)"]
    assert len({line.get_color() for line in curves}) == 2 and len(ax.lines) == 3
    areas = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in curves]
    assert areas == pytest.approx([one.per_class["auc"]["tested_positive"] for one in (first, second)])
    assert ax.get_title("left") == "Class tested_positive"
    with pytest.raises(wb.UsageError, match="did you mean tested_positive"):
        first.plot_roc("tested positiv")


def test_the_class_called_one_is_the_positive_even_if_commoner():
    data = wb.read(ARFF / "diabetes.arff")
    found = wb.evaluate("OneR", data.assign(**{"class": (data["class"] == "tested_negative").astype(int)}))
    assert set(found.thresholds()["class"]) == {1} and set(found.thresholds(0)["class"]) == {0}


def test_calibration_is_scikit_learns():
    found = evaluated("NaiveBayes", "diabetes")
    rows, line = found.predictions, found.plot_calibration(bins=7).lines[0]
    observed, said = calibration_curve(rows["actual"] == "tested_positive", rows["p_tested_positive"], n_bins=7)
    np.testing.assert_allclose(line.get_xydata(), np.column_stack([said, observed]))


@pytest.mark.slow
def test_the_command_prints_and_draws_the_same(tmp_path):
    done = wekabench("evaluate", ARFF / "iris.arff", "--plots", "plots", "--thresholds", "t.csv", cwd=tmp_path)
    assert str(evaluated("J48", "iris")) in done.stdout, done.stderr
    assert len(list(tmp_path.glob("plots/*.png"))) == 4
    assert len(pd.read_csv(tmp_path / "t.csv")) == len(evaluated("J48", "iris").thresholds())


def test_a_fitted_models_target_may_be_given_by_number():
    model, path = evaluated("J48", "iris").fitted, ARFF / "iris.arff"
    assert wb.evaluate(model, path, target=5).summary["accuracy"] == 0.98
    with pytest.raises(wb.UsageError, match="predicts 'class', not 1"):
        wb.evaluate(model, path, target=1)
