"""The end of a study's report: what stopped early, what failed, and how the study was made."""

from collections.abc import Iterator, Sequence

import pandas as pd

from wekabench.analysis.answer import one_member
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.tables import CELL
from wekabench.measures.names import method_name
from wekabench.report.page import Block, Code, HtmlTable, Section
from wekabench.study.records import Manifest
from wekabench.wording import counted, listed


def _design(manifest: Manifest) -> str:
    return f"{f'{manifest.repeats} × ' * (manifest.repeats > 1)}{manifest.folds}-fold cross-validation"


def one_member_sections(scores: pd.DataFrame) -> Iterator[Section]:
    single = scores[one_member(scores)]
    if single.empty:
        return
    methods = pd.Series(map(method_name, single["classifier"], single["ensemble"]), single.index, name="Method")
    table = single["dataset"].groupby(methods, sort=False).agg(", ".join).rename("Datasets").reset_index()
    text = (
        "Boosting stops when a member makes no error on the training data, or errs on half of its weight. Here that "
        "happened at the first member in every fold, so the model is a single classifier and no ensemble. Its score "
        "can still differ from the plain classifier's, because boosting gives it another seed or resampled rows."
    )
    yield Section("One member only", [text, HtmlTable(table)])


def failure_sections(scores: pd.DataFrame) -> Iterator[Section]:
    failed = scores[scores["status"] != "ok"]
    if failed.empty:
        return
    blocks: list[Block] = [f"{counted(len(failed), 'cell')} of {len(scores):,} gave no score, and no test counts them."]
    for (status, reason), found in failed.groupby(["status", "reason"], sort=False):
        cells = [f"{method_name(c, e)} on {dataset}" for dataset, c, e in found[CELL].itertuples(index=False)]
        blocks += [f"{str(status).capitalize()} ({len(cells):,}): {listed(cells, most=12)}.", Code(str(reason))]
    yield Section("What failed", blocks)


def method_section(manifest: Manifest, comparisons: Sequence[Comparison]) -> Section:
    repeats = " and averaged over the repeats" * (manifest.repeats > 1)
    datasets = pd.DataFrame(
        {
            "Dataset": info.name,
            "Rows": info.rows,
            "Features": info.features,
            "Classes": len(info.labels) or None,
            "Target": info.target,
            "Groups": info.group,
            "Not modelled": "; ".join(f"{name}, which {why}" for name, why in info.left_out.items()) or None,
            "SHA-256": info.sha256[:12],
        }
        for info in manifest.datasets
    )
    specs = dict.fromkeys((method_name(cell.names["classifier"], cell.ensemble), cell.spec) for cell in manifest.cells)
    versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    repeat: list[Block] = ["This command repeats the study:", Code(manifest.command)]
    return Section(
        "Method",
        [
            f"Every method was scored by {_design(manifest)} with seed {manifest.seed}, on the same folds, which Weka "
            f"drew. Scores are pooled over the folds as in Weka's Explorer{repeats}.",
            "On one dataset, two methods are compared fold by fold with the corrected resampled t-test (Nadeau and "
            "Bengio, 2003), as in Weka's Experimenter, and with the Bayesian correlated t-test (Corani and Benavoli, "
            "2015). Across datasets the tests follow Demšar (2006). Tests are two-sided, at the level "
            f"{comparisons[0].alpha:g}. A difference that is not significant may still be real: the study may be too "
            "small to show it.",
            *(repeat if manifest.command else ["The study was given Python objects, so no command repeats it."]),
            Section("Datasets", [HtmlTable(datasets.dropna(axis="columns", how="all").convert_dtypes())]),
            Section("Methods in full", [pd.DataFrame(list(specs), columns=["Method", "Spec"])], folded=True),
            f"Versions: {versions}.",
        ],
    )
