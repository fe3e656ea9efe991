"""The manual's examples run, and its links and its schema are current."""

import json
import re
import shutil

import pytest

from tests.support import ARFF, ROOT
from wekabench.study.definition import Study

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ARFF, tmp_path / "arff")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEKABENCH_CACHE", str(tmp_path / "cache"))
    for text in blocks(page, "toml"):
        if named := re.match(r"# (\S+\.toml)\n", text):
            (tmp_path / named[1]).write_text(text, encoding="utf-8")
    names = {"__name__": "example"}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)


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
