"""The manual's examples run, and its links and its schema are current."""

import doctest
import io
import json
import re
import runpy
import shlex
import shutil
from contextlib import redirect_stdout

import pytest
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF, ROOT, weka
from wekabench.cli.app import app
from wekabench.study.definition import Study

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def examples(page):
    return re.findall(r"^```(python|sh|toml)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the examples name as the reader's own."""
    shutil.copytree(ARFF, tmp_path / "arff")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEKABENCH_CACHE", str(tmp_path / "cache"))
    iris, labor = wb.read("arff/iris.arff"), wb.read("arff/labor.arff")
    files = {"data/iris.arff": iris[::3], "data/labor.csv": labor, "more.csv": iris[1::3], "train.arff": labor[::2]}
    for name, frame in (files | {"test.csv": labor[1::2], "new.csv": labor.iloc[:9, :-1].assign(id=range(9))}).items():
        wb.write(frame, name)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, desk):
    names = {"__name__": "example"}
    for language, text in examples(page):
        if language == "toml" and (named := re.match(r"# (\S+\.toml)\n", text)):
            (desk / named[1]).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "sh":
            for line in re.findall(r"^wekabench .*", text.replace("\\\n", " "), re.MULTILINE):
                words = [
                    found
                    for word in shlex.split(line, comments=True)
                    for found in sorted(map(str, desk.glob(word)) if "*" in word else ()) or [word]
                ]
                done = CliRunner().invoke(app, words[1:], catch_exceptions=False)
                assert done.exit_code == 0, (line, done.output)


@pytest.mark.slow
def test_the_docstrings_examples_run(desk):
    names = {name: getattr(wb, name) for name in wb.__all__} | {
        name: getattr(wb.ports, name) for name in wb.ports.__all__
    }
    results = wb.run(["arff/iris.arff", "arff/labor.arff"], classifiers=["J48", "OneR", "NaiveBayes"], folds=5)
    results.export("results.arff")
    (desk / "j48.txt").write_text(weka("weka.classifiers.trees.J48", "-t", ARFF / "iris.arff"), encoding="utf-8")
    for block in re.findall(
        r"^```pycon\n(.*?)^```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.MULTILINE | re.DOTALL
    ):
        own = {**names, "wekabench": wb, "wb": wb, "results": results}
        for example in doctest.DocTestParser().get_examples(block):
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(example.source, "api.md", "single"), own)
            assert not example.want or printed.getvalue().split() == example.want.split(), example.source


@pytest.mark.slow
def test_the_reference_is_current():
    """`python scripts/make_reference.py` renews it."""
    script = runpy.run_path(ROOT / "scripts" / "make_reference.py")
    assert script["PAGE"].read_text("utf-8") == script["reference"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.slow
def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES if page.parent.name == "docs" and f"docs/{page.name}" not in readme] == []


def test_the_schema_is_current():
    """`wekabench schema > docs/study.schema.json` renews it."""
    assert json.loads((ROOT / "docs" / "study.schema.json").read_text("utf-8")) == Study.model_json_schema()
