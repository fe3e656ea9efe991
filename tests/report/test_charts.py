import numpy as np
import pytest
from matplotlib.figure import Figure

import wekabench as wb
from tests.reported import FORMULA, awkward, ordinary
from wekabench.report.style import inline_svg


def test_bars_are_as_long_as_the_changes():
    ax = Figure().subplots()
    assert ordinary().plot_changes("J48", "tpr_macro", datasets=["vote", "glass"], ax=ax) is ax
    changes = ordinary().changes.set_index(["classifier", "ensemble", "dataset"]).sort_index()["tpr_macro"]
    for bars, ensemble in zip(ax.collections, ["Bagging", "AdaBoostM1"], strict=True):
        lengths = [path.vertices[1, 0] for path in bars.get_paths()]
        assert lengths == pytest.approx((100 * changes["J48", ensemble][["vote", "glass"]]).tolist())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["vote", "glass"]


def test_the_heat_map_stars_what_is_significant():
    verdicts = ordinary().compare().by_dataset["verdict"]
    stars = [text.get_text().endswith("*") for text in ordinary().plot_heatmap().texts[:-1]]
    assert stars == verdicts.isin(["better", "worse"]).tolist() and any(stars)


def test_the_diagrams_bars_join_the_groups():
    ranking = ordinary().compare().ranking
    spans = [segment[:, 0].tolist() for segment in ordinary().plot_ranks().collections[1].get_segments()]
    assert spans == [ranking.mean_ranks[[g[0], g[-1]]].tolist() for g in ranking.groups if len(g) > 1]
    assert len(spans) > 1


def test_the_curves_enclose_wekas_areas():
    cell = ordinary().cell("glass", "NaiveBayes")
    areas = cell.per_class.dropna(subset="auc")
    roc = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in cell.plot_roc().lines[:-1]]
    steps = [np.diff(line.get_xdata()) @ line.get_ydata()[1:] for line in cell.plot_precision_recall().lines]
    assert roc == pytest.approx(areas["auc"].tolist()) and steps == pytest.approx(areas["prc"].tolist())


def test_names_stay_text_in_every_chart():
    results, cell = awkward(), awkward().cell(FORMULA, "@stump")
    for ax in (results.plot_changes(r"$\tree$"), results.plot_heatmap(), results.plot_ranks()):
        assert r"$\tree$" in inline_svg(ax)
    for ax in (cell.plot_roc(), cell.plot_confusion()):
        assert all(label in inline_svg(ax) for label in ("$x_1$", "_=1+1", "&lt;img src=x&gt;"))
    assert ax._repr_png_().startswith(b"\x89PNG")


def test_unknown_names_are_refused():
    with pytest.raises(wb.UsageError, match="did you mean J48"):
        ordinary().plot_changes("j48")
    with pytest.raises(wb.UsageError, match="is a regression"):
        awkward().cell("petal_width & 50%", "@stump").plot_roc()
