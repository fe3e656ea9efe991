import html
import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import wekabench as wb
from tests.reported import FORMULA, MARKUP, awkward, copy, ordinary, part
from tests.support import ARFF


def page_of(results):
    return results.report().read_text(encoding="utf-8")


def headings(page):
    return re.findall("<h2>(.*?)</h2>", page)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    results = copy(ordinary(), tmp_path_factory.mktemp("saved"), command="wekabench run a&b")
    results.save()
    return results


def test_the_page_opens_with_the_answer_and_needs_nothing_else(saved):
    page = (saved.folder / "report.html").read_text(encoding="utf-8")
    assert headings(page) == [
        *("The answer", "Changes", "Tests", "Ranks", "Scores", "Cell by cell", "One member only", "Method")
    ]
    opening = html.unescape(re.search("<main>.*?<p>(.*?)</p>", page, re.DOTALL)[1])
    assert opening == saved.answer.split("\n")[0] and opening.count(". ") <= 2
    assert page.index('class="verdict"') < page.index("<p>") and "<h1>Bagging and boosting</h1>" in page
    assert "wekabench run a&amp;b" in page and "weka 3.9.7" in page and "Every cell was fitted by Weka" in page
    assert not re.search(r"https?:|src=|@import|\bnan\b", re.sub('id="cell-data">.*', "", page))
    single = (saved.scores["members_max"] == 1).sum()
    assert f"one member in every fold of {single} cells" in saved.answer and page.count("¹</i>") == 3 * single


def test_an_unchanged_study_answers_without_the_heavy_libraries(saved):
    code = "import sys, wekabench as wb; r = wb.load(sys.argv[1]); r.save(); r.verdict()"
    code += "; print(ascii(r.answer), *sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, saved.folder], capture_output=True, text=True, check=True)
    assert done.stdout.startswith(ascii(ordinary().answer))
    assert not {"matplotlib", "scipy", "jpype", "jinja2"} & set(done.stdout.split())


def test_a_report_on_another_score_does_not_change_the_answer(tmp_path):
    results = part(ordinary(), tmp_path, lambda cell: cell.classifier == "J48")
    assert "Change in kappa" in results.report(score="kappa").read_text(encoding="utf-8")
    assert "kappa" not in wb.load(tmp_path).answer


def test_results_that_another_study_has_replaced_are_not_saved(tmp_path):
    old = copy(ordinary(), tmp_path)
    part(ordinary(), tmp_path, lambda cell: cell.dataset == "iris")
    with pytest.raises(wb.DataError, match="load them again"):
        old.save()


def test_names_stay_text_and_failures_are_explained(tmp_path):
    results = copy(awkward(), tmp_path)
    results.save()
    for page in ((tmp_path / "report.html").read_text(encoding="utf-8"), results._repr_html_()):
        assert MARKUP not in page and "<img" not in page and html.escape(MARKUP) in page
    assert results.failures["reason"][0] in html.unescape(page_of(results))
    assert set(pd.read_csv(tmp_path / "scores.csv")["dataset"]) == {f"'{FORMULA}", MARKUP, "petal_width & 50%"}


@pytest.mark.parametrize(
    ("study", "keep", "opening", "absent"),
    [
        (ordinary, lambda c: c.dataset == "iris", "On iris, ", "Ranks"),
        (ordinary, lambda c: c.ensemble == "none", "Across 8 datasets, ", "One member only"),
        (ordinary, lambda c: (c.classifier, c.ensemble) == ("J48", "none"), "No two cells can be compared", "Ranks"),
        (awkward, lambda c: "petal" in c.dataset, "On petal_width & 50%, Bagging", "One member only"),
        (awkward, lambda c: "petal" in c.dataset and c.ensemble == "AdaBoostM1", "No cell has a score", "Changes"),
    ],
    ids=["one dataset", "plain only", "one method", "regression", "all failed"],
)
def test_small_studies_give_a_sensible_page(tmp_path, study, keep, opening, absent):
    results = part(study(), tmp_path, keep)
    assert results.answer.startswith(opening)
    assert absent not in headings(page_of(results)) and "nan" not in results.answer


@pytest.mark.parametrize("finished", ["J48", None])
def test_an_interrupted_study(tmp_path, finished):
    plan = ordinary().evidence.manifest
    cells = tuple(cell if cell.classifier == finished else replace(cell, key="not run") for cell in plan.cells)
    results = copy(ordinary(), tmp_path, cells=cells)
    assert f"{48 if finished else 72} cells did not finish" in results.answer
    assert "What failed" in headings(page_of(results))
    assert results.export(tmp_path / "t.tex").exists() and results.export(tmp_path / "r.xlsx").exists()


def test_a_classifier_may_bear_the_name_of_an_ensemble(tmp_path):
    plan, names = ordinary().evidence.manifest, {"NaiveBayes": "Bagging(J48)", "J48": "J48"}
    kept = (cell for cell in plan.cells if cell.dataset in ("iris", "wine") and cell.classifier in names)
    cells = tuple(replace(cell, classifier=names[cell.classifier]) for cell in kept)
    results = copy(ordinary(), tmp_path, cells=cells, datasets=(plan.dataset("iris"), plan.dataset("wine")))
    assert results.compare().values.shape == (2, 6) and "Ranks" in headings(page_of(results))


def test_a_cell_has_the_tables_of_an_evaluation():
    cell, alone = (
        ordinary().cell("glass", "J48", "Bagging"),
        wb.evaluate("Bagging -I 3 -W J48", ARFF / "glass.arff", folds=5),
    )
    pd.testing.assert_series_equal(cell.summary, alone.summary)
    for name in ("confusion", "per_class", "predictions"):
        pd.testing.assert_frame_equal(getattr(cell, name), getattr(alone, name), check_names=False)
    with pytest.raises(wb.UsageError, match="did you mean glass"):
        ordinary().cell("glas", "J48")
    with pytest.raises(wb.DataError, match="has no results"):
        awkward().cell("petal_width & 50%", "@stump", "AdaBoostM1")


@pytest.mark.slow
def test_the_page_stays_under_5_mb_with_300_cells_of_19_classes(tmp_path):
    classifiers = ["NaiveBayes", "NaiveBayes -K", "OneR", "J48", "REPTree"]
    results = wb.run(
        ARFF / "soybean.arff", classifiers=classifiers, ensembles=["Bagging -I 3", "AdaBoostM1 -I 3"], folds=5
    )
    plan, names = results.evidence.manifest, [f"copy {number}" for number in range(20)]
    infos = tuple(replace(plan.datasets[0], name=name) for name in names)
    cells = tuple(replace(cell, dataset=name) for name in names for cell in plan.cells)
    assert copy(results, tmp_path, datasets=infos, cells=cells).report().stat().st_size < 5e6


@pytest.mark.parametrize(
    ("classifier", "ensemble"),
    [
        ("REPTree", "AdditiveRegression -I 1"),
        (wb.Tuned("REPTree", {"M": [2, 5]}), "Bagging -I 1"),
        ("REPTree", {"spec": "Bagging", "tune": {"I": [1]}}),
    ],
    ids=["additive", "tuned base", "tuned size"],
)
def test_an_ensemble_that_was_asked_for_one_member_did_not_stop(classifier, ensemble):
    petals = wb.read(ARFF / "iris.arff").iloc[:, :4]
    results = wb.run(petals, classifiers=[classifier], ensembles=[ensemble], folds=2)
    assert results.scores[["members_asked", "members_max"]].iloc[1].tolist() == [1, 1]
    assert "one member" not in results.answer + page_of(results)


def test_a_wide_heat_map_is_cut_into_even_pieces():
    sizes = {"spec": "Bagging", "sweep": {"I": list(range(1, 13))}}
    page = page_of(wb.run(ARFF / "iris.arff", classifiers=["OneR"], ensembles=[sizes], folds=2))
    first_view = page.split('class="heat"')[1].partition('class="note"')[0]
    assert [table.count("data-cell") for table in first_view.split("<table")[1:]] == [6, 6, 1]
