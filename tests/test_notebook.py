"""The example notebook runs in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT


def notebook():
    return nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)


def test_it_stores_no_outputs():
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook().cells)


@pytest.mark.slow
def test_it_runs_and_shows_its_results(tmp_path, monkeypatch):
    monkeypatch.setenv("WEKABENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    done = NotebookClient(notebook(), timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = {cell.source.splitlines()[-1]: cell.outputs for cell in done.cells if cell.cell_type == "code"}
    assert [one.text for outputs in shown.values() for one in outputs if one.get("name") == "stderr"] == []
    plots = [outputs for line, outputs in shown.items() if ".plot" in line]
    assert len(plots) >= 8
    assert [sum("image/png" in one.get("data", {}) for one in outputs) for outputs in plots] == [1] * len(plots)
    for name, text in {"tree": "Confusion Matrix", "selection": "folds_selected", "clusters": "Centres"}.items():
        assert text in shown[name][-1].data["text/html"]
