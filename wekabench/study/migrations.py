"""Showing a store of an earlier format in today's shape.

Each format has a query for each table of the next one. A reader sees the last of them as temporary views, so the file
does not change. A run copies those views into today's tables, in one transaction.
"""

import json
import sqlite3
from typing import Any

from wekabench.study.sealing import seal, unpack

#: By the format that they read. ``{name}`` is that format's table.
_QUERIES = {
    1: {
        "manifest": "SELECT seal(json) AS seal, json FROM (SELECT manifest_1(json) AS json FROM {manifest})",
        "folds": """SELECT seal_1(key, repeat, fold, facts, test, training, votes) AS seal, * FROM (
            SELECT key, repeat, fold, facts_1(members, fit_seconds, predict_seconds, width) AS facts,
                test, training, member_predictions AS votes FROM {folds})""",
        "failures": "SELECT seal(key, repeat, fold, status, reason, time_limit, NULL) AS seal, *, NULL AS heap "
        "FROM {failures}",
        "contents": "SELECT 0 AS seal, '' AS name, '' AS sha256 WHERE 0",
        "texts": "SELECT 0 AS seal, '' AS name, '' AS text WHERE 0",
    }
}


def show_as_current(connection: sqlite3.Connection, version: int) -> list[str]:
    """Hide the file's tables behind views in today's shape, and give their names."""
    for name, function in {"seal": seal, "seal_1": _seal_1, "facts_1": _facts_1, "manifest_1": _manifest_1}.items():
        connection.create_function(name, -1, function, deterministic=True)  # type: ignore[arg-type]
    tables = {name: f"main.{name}" for name in _QUERIES[version]}
    for step in range(version, max(_QUERIES) + 1):
        tables |= {name: f"({query.format_map(tables)})" for name, query in _QUERIES[step].items()}
    for name, query in tables.items():
        connection.execute(f"CREATE TEMP VIEW {name} AS SELECT * FROM {query}")
    return list(tables)


def _facts_1(members: int | None, fit: float, predict: float, width: int) -> str:
    facts = {"members": members, "fit_seconds": fit, "predict_seconds": predict, "width": width, "moved": False}
    return json.dumps(facts, default=repr)


def _seal_1(*row: Any) -> int:
    """Format 1 had no checksums. A fold gets one unless it bears the marks of lost bytes, which read as zeros."""
    try:
        result = unpack(*row[3:])
    except (ValueError, TypeError):
        return -1
    for part in filter(None, (result.test, result.training)):
        blank = (part.rows == 0) & (part.actual == 0) & (part.weights == 0) & ~part.predicted.any(axis=1)
        if blank.any():
            return -1
        if len(part.prior) > 1 and not (part.prior.all() and abs(part.prior.sum() - 1) < 1e-6):
            return -1
    return seal(*row)


def _manifest_1(text: str) -> str:
    """Format 1 kept a cell's factors and a dataset's costs in tags."""
    manifest = json.loads(text)
    manifest["keep"] = {"members": any("store" in cell["tags"] for cell in manifest["cells"])}
    for info in manifest["datasets"]:
        folds = manifest["folds"]
        description, ratio = f"{folds}-fold cross-validation", 1 / (folds - 1)
        info["design"] = {"folds": folds, "description": description, "test_to_training": ratio}
        info["costs"] = info.pop("tags").get("costs")
    for cell in manifest["cells"]:
        tags = cell.pop("tags")
        cell["balances"] = "balance" in tags
        cell["engine"] = "weka" if "weka." in cell["spec"].rpartition(" | ")[2] else "scikit-learn"
        if noise := tags.get("noise"):
            cell["classifier"], cell["noise"] = noise["classifier"], noise["percent"]
        for role in tags.keys() & {"classifier", "ensemble"}:
            cell[f"{role}_sweep"] = {"family": tags[role].pop("family"), "values": tags[role]}
    return json.dumps(manifest)
