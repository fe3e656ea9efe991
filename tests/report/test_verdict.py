import html
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import wekabench as wb
from tests.reported import copy, many, ordinary, part, two_tasks
from tests.support import ARFF
from wekabench.analysis.verdict import verdict_of
from wekabench.report.lead import Lead
from wekabench.report.page import Section
from wekabench.study.records import Sweep

SCORES = ["accuracy", "tpr_macro", "auc_macro"]


def page_of(results, **options):
    return html.unescape(results.report(**options).read_text(encoding="utf-8"))


def test_the_verdict_holds_the_mean_changes_and_their_tests():
    results = ordinary()
    verdict = verdict_of(results.usual_comparisons()[0])
    assert verdict.rows == ["NaiveBayes", "DecisionStump", "J48"]
    assert [title for title, _ in verdict.groups] == ["Plain", "Bagging", "AdaBoostM1"]
    stars = []
    for ensemble, columns in verdict.groups[1:]:
        for score, column in zip(SCORES, columns, strict=True):
            tests = results.compare(score).across_datasets.set_index(["classifier", "ensemble"])
            for classifier, entry in zip(verdict.rows, column.entries, strict=True):
                changes = results.changes.query("classifier == @classifier and ensemble == @ensemble")[score]
                assert float(entry.text) == pytest.approx(changes.mean() * column.measure.scale, abs=0.0051)
                assert entry.record == f"{(changes > 1e-12).sum()}–{(changes < -1e-12).sum()}"
                assert entry.significant == (tests["p_holm"][classifier, ensemble] <= 0.05)
                stars.append(entry.significant)
    assert results.verdict().count("*") == sum(stars) > 0


def test_the_answer_names_a_finding_in_any_of_the_three_scores():
    rows = ordinary().compare("auc_macro").across_datasets.query("verdict == 'better'")
    opening = ordinary().answer.split(". ")[0]
    assert len(rows) and "ROC area" in opening and all(name in opening for name in rows["classifier"])


def test_the_summary_of_a_large_study_is_short(tmp_path):
    results = many(part(ordinary(), tmp_path / "part", lambda cell: cell.dataset == "iris"), tmp_path / "many", 20)
    lines = results.verdict().split("\n")
    assert len(lines) < 40 and max(map(len, lines)) <= 100 and "Of 60 rows" in " ".join(lines)
    assert len(results.answer) < 1000


def test_a_study_without_ensembles_compares_classifiers(tmp_path):
    page = page_of(part(ordinary(), tmp_path, lambda cell: cell.ensemble == "none"))
    text = re.sub(r"<script.*?</script>|<style.*?</style>|<label hidden>.*?</label>", "", page, flags=re.DOTALL)
    assert "<h1>A comparison of classifiers</h1>" in page and not re.search("(?i)ensemble|bagging", text)
    # The baseline's own scores are not under a heading that calls them changes.
    assert re.findall(r"</b> (.*?)</caption>", page)[:2] == ["Change in accuracy (points)", "Accuracy (%)"]


def test_an_experiment_leads_the_page_and_the_answer(tmp_path, monkeypatch):
    lead = Lead("Rare classes", ["Recall rose."], lambda: [Section("Recall", ["A chart."])], noun="remedy")
    monkeypatch.setattr("wekabench.experiments.laboratory.leads", lambda stored: [lead])
    results = part(ordinary(), tmp_path, lambda cell: cell.dataset == "vote" and cell.ensemble != "AdaBoostM1")
    page = page_of(results)
    assert results.answer == "Recall rose." and "<h1>Rare classes</h1>" in page and "1 remedy" in page
    assert re.findall("<h2>(.*?)</h2>", page)[:3] == ["The answer", "Recall", "Remedies compared"]


def test_each_task_has_its_own_verdict_and_charts(tmp_path):
    results = copy(two_tasks(), tmp_path)
    assert page_of(results).count('class="verdict"') == 2
    assert "AdditiveRegression" in results.verdict() and "AdaBoostM1" in results.verdict()
    assert [found.baseline for found in results.comparisons(baseline="J48")] == ["J48", "none"]
    assert [label.get_text() for label in results.plot_changes("RandomForest", "correlation").get_yticklabels()] == [
        "width"
    ]


@pytest.mark.parametrize("datasets", [["iris"], ["iris", "vote"], None])
def test_the_best_of_a_sweep_is_never_crowned_in_silence(tmp_path, datasets):
    cells = ordinary().evidence.manifest.cells
    swept = tuple(replace(cell, classifier_sweep=Sweep("Trees", {"kind": cell.classifier})) for cell in cells)
    results = copy(ordinary(), tmp_path, cells=swept)
    for answer in (results.answer_for(datasets=datasets), results.compare(datasets=datasets).answer):
        assert "best setting of Trees is picked on the test rows" in answer and "tune" in answer
    assert "test rows" in results.export(tmp_path / "t.tex", datasets=datasets).read_text(encoding="utf-8")
    assert "test rows" not in results.answer_for(datasets=datasets, classifiers=["J48"]) + ordinary().answer


def test_one_member_that_was_asked_for_is_no_early_stop(tmp_path):
    cells = ordinary().evidence.manifest.cells
    asked = tuple(replace(cell, size=None, ensemble_sweep=Sweep(cell.ensemble, {"I": 1})) for cell in cells)
    assert "one member" in ordinary().answer and "one member" not in copy(ordinary(), tmp_path, cells=asked).answer


def test_the_tests_follow_each_datasets_design(tmp_path):
    designs = {
        "glass": {"test_to_training": 0.9, "description": "a split of its own"},
        "vote": {"no_verdict": "its folds follow each other in time"},
    }
    infos = ordinary().evidence.manifest.datasets
    infos = tuple(replace(info, design=replace(info.design, **designs.get(info.name, {}))) for info in infos)
    results = copy(ordinary(), tmp_path, datasets=infos)
    rows = results.compare().by_dataset.query("classifier == 'J48' and ensemble == 'Bagging'").set_index("dataset")
    folds = results.fold_scores.query("classifier == 'J48'").groupby(["dataset", "ensemble"])["accuracy"].agg(list)
    for dataset, ratio in (("glass", 0.9), ("ecoli", 1 / 4)):
        gaps = np.subtract(folds[dataset, "Bagging"], folds[dataset, "none"])
        t = gaps.mean() / np.sqrt((1 / 5 + ratio) * gaps.var(ddof=1))
        assert rows.loc[dataset, "p"] == pytest.approx(2 * stats.t.sf(abs(t), 4))
    assert rows.loc["vote", "verdict"] == "no verdict" and np.isnan(rows.loc["vote", "p"])
    assert "no verdict on vote: its folds follow each other in time." in results.answer_for(datasets=["vote"])
    assert "a split of its own on glass" in page_of(results)
    sizes = wb.read_experiment(results.export(tmp_path / "e.arff")).query("dataset == 'glass'")
    assert sizes["instances"].sum() / sizes["training_instances"].sum() == pytest.approx(0.9)


def test_the_report_says_what_fitted_each_cell(tmp_path):
    cells = [cell for cell in ordinary().evidence.manifest.cells if cell.dataset == "iris"]
    cells = tuple(replace(cell, engine="ports") if cell.classifier == "J48" else cell for cell in cells)
    page = page_of(copy(ordinary(), tmp_path, cells=cells, datasets=(ordinary().evidence.manifest.dataset("iris"),)))
    assert "fitted by Weka (6) and wekabench's exact ports of Weka (3)" in page and page.count("<td>ports") == 6


def test_choices_are_listed_exported_and_counted(tmp_path):
    classifiers = {"tuned": wb.Tuned("IBk", {"K": [1, 3, 25]}, folds=2), "fixed": "OneR"}
    results = wb.run(ARFF / "iris.arff", classifiers=classifiers, ensembles="none", folds=5, out=tmp_path)
    assert results.chosen.columns.tolist() == ["dataset", "classifier", "ensemble", "repeat", "fold", "K"]
    assert results.chosen["fold"].tolist() == [1, 2, 3, 4, 5] and ordinary().chosen.empty
    counts = results.chosen["K"].value_counts(sort=False)
    assert f"<td>K<td>{counts.idxmax()}<td class=n>{counts.max() / 5:.0%}" in page_of(results)
    lines = results.export(tmp_path / "k.csv", table="chosen").read_text(encoding="utf-8").splitlines()
    assert [int(line.rpartition(",")[2]) for line in lines[1:]] == results.chosen["K"].tolist()


def test_a_whole_choice_stays_whole_beside_cells_that_chose_something_else(tmp_path):
    classifiers = [wb.Tuned("OneR", {"B": [2]}, folds=2), wb.Tuned("J48", {"C": [0.5]}, folds=2)]
    results = wb.run(ARFF / "iris.arff", classifiers=classifiers, ensembles="none", folds=2)
    lines = results.export(tmp_path / "k.csv", table="chosen").read_text(encoding="utf-8").splitlines()
    assert [line.split(",")[-2:] for line in lines[::2]] == [["B", "C"], ["2", ""], ["", "0.5"]]
