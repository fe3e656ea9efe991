import json

import pytest

from tests.reported import ordinary, part
from tests.support import wekabench


@pytest.fixture
def folder(tmp_path):
    return part(ordinary(), tmp_path, lambda cell: cell.classifier == "DecisionStump").folder


def test_every_export_without_java(folder):
    options = "--export", "all", "--charts", "svg", "--score", "kappa", "--json"
    done = wekabench("report", folder, *options, env={"WEKABENCH_JAVA_HOME": str(folder / "no java")})
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["tests"]["kappa"]["by_dataset"]) == 16
    assert {path.name for path in folder.glob("[!.]*")} == {
        *("wekabench.sqlite", "scores.csv", "changes.csv", "report.html", "charts"),
        *("fold_scores.csv", "by_dataset.csv", "across_datasets.csv", "ranks.csv"),
        *("results.xlsx", "predictions.parquet", "table.tex", "table.md", "experiment.arff"),
    }
    assert len(list(folder.glob("charts/*.svg"))) == 4


@pytest.mark.slow
def test_the_answer_is_printed(folder):
    done = wekabench("report", folder)
    assert "The answer\nAcross 8 datasets, " in done.stdout and str(folder / "report.html") in done.stderr


@pytest.mark.slow
def test_mistakes_get_one_sentence(folder):
    for arguments, message in (([folder / "none"], "holds no results"), ([folder, "--score", "auc"], "no score named")):
        done = wekabench("report", *arguments)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1) and message in done.stderr
