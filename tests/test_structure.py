"""Imports point one way, and Java stays in one package."""

import ast

import pytest

import wekabench
from tests.support import ROOT

LAYERS = [
    "data",
    "spec",
    "resampling",
    "measures",
    "weka",
    "ports",
    "learners",
    "study",
    "analysis",
    "report",
    "experiments",
    "api",
    "cli",
]


def imports(layer):
    for path in [*(ROOT / "wekabench" / layer).rglob("*.py"), *(ROOT / "wekabench").glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    forbidden = [f"wekabench.{later}." for later in LAYERS[LAYERS.index(layer) + 1 :]]
    forbidden += [] if layer == "weka" else ["jpype.", "weka.", "wekabench.weka.jvm.java."]
    assert [(file, name) for file, name in imports(layer) if f"{name}.".startswith(tuple(forbidden))] == []


def test_every_public_name_is_documented():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [
        name for name in wekabench.__all__ if f"`{name}" not in reference or not getattr(wekabench, name).__doc__
    ] == []
