import html
import shlex

import sklearn
from sklearn.naive_bayes import GaussianNB
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF
from wekabench.cli.app import app

STUDY = {"data": ARFF / "labor.arff", "classifiers": "NaiveBayes", "folds": 2}


def page_in(folder):
    return html.unescape((folder / "crosscheck.html").read_text("utf-8"))


def test_the_page_says_how_it_was_made(tmp_path):
    found = wb.crosscheck(**STUDY, min_agreement=0.9, out=tmp_path / "one.out")
    page = page_in(tmp_path / "one.out")
    assert "For NaiveBayes, the port predicts as Weka does on every row." in page
    assert "weka 3.9.7" in page
    assert f"scikit-learn {sklearn.__version__}" in page
    assert all(definition in page for definition in found.causes["definition"])
    command = page.split("<code>")[1].split("</code>")[0]
    words = shlex.split(command.replace("one.out", "two.out"))[1:]
    assert CliRunner().invoke(app, words).exit_code == 0
    assert page_in(tmp_path / "two.out") == page.replace(command, command.replace("one.out", "two.out"))


def test_the_page_owns_up_to_differences(tmp_path):
    found = wb.crosscheck(**STUDY, estimator=GaussianNB(), explain=False, out=tmp_path)
    page = page_in(tmp_path)
    assert f"Some predictions differ for NaiveBayes ({found.summary['agreement'][0]:.2%})." in page
    assert "<code>" not in page
