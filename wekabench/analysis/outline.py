"""What a study is about, in a title and a line."""

from wekabench.measures.names import NONE
from wekabench.study.records import Manifest
from wekabench.wording import counted, listed

#: The name of a study that the user did not name.
_UNNAMED = "Bagging and boosting"


def title_of(manifest: Manifest, experiment: str = "") -> str:
    """The user's name for the study, or else its experiment's, or else one that says what it compares."""
    if manifest.name != _UNNAMED:
        return manifest.name
    families = (cell.ensemble_sweep.family if cell.ensemble_sweep else cell.ensemble for cell in manifest.cells)
    schemes = list(dict.fromkeys(name.partition(" -")[0] for name in families if name != NONE))
    if experiment or not schemes:
        several = len({cell.classifier for cell in manifest.cells}) > 1
        return experiment or ("A comparison of classifiers" if several else manifest.cells[0].classifier)
    if {"Bagging"} < set(schemes) <= {"Bagging", "AdaBoostM1", "AdditiveRegression"}:
        return _UNNAMED
    return f"The effect of {listed(schemes, most=3)}"


def designs(manifest: Manifest) -> dict[str, list[str]]:
    """Each way of splitting, in words, with its datasets."""
    found: dict[str, list[str]] = {}
    for info in manifest.datasets:
        words, times = info.design.description, manifest.repeats
        if times > 1:
            words = f"{times} × {words}" if words[0].isdigit() else f"{words} made {times} times"
        found.setdefault(words, []).append(info.name)
    return found


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"


def outline(manifest: Manifest, noun: str = "ensemble") -> str:
    classifiers = {cell.classifier for cell in manifest.cells}
    ensembles = {cell.ensemble for cell in manifest.cells} - {NONE}
    sizes = [counted(len(manifest.datasets), "dataset"), counted(len(classifiers), "classifier")]
    sizes += [f"{len(ensembles):,} {noun if len(ensembles) == 1 else plural(noun)}"] * bool(ensembles)
    ways = list(designs(manifest))
    return " · ".join([*sizes, ways[0] if len(ways) == 1 else "splits that differ by dataset"])
