"""Bringing what an earlier format stored up to date."""

from typing import Any


def named_factors(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept a cell's factors and a dataset's costs in tags."""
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
    return manifest
