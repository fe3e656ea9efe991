"""The end of a study's report: what stopped early, what failed, and how the study was made."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from wekabench.analysis.answer import one_member
from wekabench.analysis.outline import designs
from wekabench.analysis.tables import CELL
from wekabench.measures.names import method_name
from wekabench.report.page import Block, Code, HtmlTable, Section
from wekabench.study.records import Manifest
from wekabench.wording import counted, listed

ENGINES = {"weka": "Weka", "ports": "wekabench's exact ports of Weka", "scikit-learn": "scikit-learn"}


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
    blocks: list[Block] = [
        f"{counted(len(failed), 'cell')} of {len(scores):,} gave no score. No test counts such a cell."
    ]
    for (status, reason), found in failed.groupby(["status", "reason"], sort=False):
        cells = [f"{method_name(c, e)} on {dataset}" for dataset, c, e in found[CELL].itertuples(index=False)]
        blocks += [f"{str(status).capitalize()} ({len(cells):,}): {listed(cells, most=12)}.", Code(str(reason))]
    yield Section("What failed", blocks)


def _design(manifest: Manifest) -> str:
    ways = designs(manifest)
    where = [way + f" on {listed(names, most=4)}" * (len(ways) > 1) for way, names in ways.items()]
    repeats = " and averaged over the repeats" * (manifest.repeats > 1)
    text = f"Methods were tested by {listed(where)}, with seed {manifest.seed}."
    text += " On each dataset all methods had the same splits."
    if partly := [info.name for info in manifest.datasets if not info.design.tests_every_row]:
        text += f" On {listed(partly, most=4)}, the splits do not test each row exactly once."
    return f"{text} Test predictions are pooled and scored together, as in Weka's Explorer{repeats}."


def _engines(manifest: Manifest) -> str:
    counts = Counter(ENGINES.get(cell.engine, cell.engine) for cell in manifest.cells)
    if len(counts) == 1:
        return f"Every cell was fitted by {next(iter(counts))}."
    return f"Cells were fitted by {listed([f'{engine} ({count:,})' for engine, count in counts.items()])}."


def _without_verdict(manifest: Manifest) -> Iterator[str]:
    for reason in dict.fromkeys(info.design.no_verdict for info in manifest.datasets if info.design.no_verdict):
        names = [info.name for info in manifest.datasets if info.design.no_verdict == reason]
        yield f"The tests over folds give no verdict on {listed(names, most=4)}: {reason.rstrip('.')}."


def method_section(manifest: Manifest, alpha: float, cells_in_all: int) -> Section:
    several_designs = len(designs(manifest)) > 1
    datasets = pd.DataFrame(
        {
            "Dataset": info.name,
            "Rows": info.rows,
            "Features": info.features,
            "Classes": len(info.labels) or None,
            "Target": info.target,
            "Design": info.design.description if several_designs else None,
            "Groups": info.group,
            "Not modelled": "; ".join(f"{name}, which {why}" for name, why in info.left_out.items()) or None,
            "SHA-256": info.sha256[:12],
        }
        for info in manifest.datasets
    )
    specs = dict.fromkeys(
        (method_name(cell.names["classifier"], cell.ensemble), cell.engine, cell.spec) for cell in manifest.cells
    )
    part = (
        f"This page shows {len(manifest.cells):,} of the study's {cells_in_all:,} cells. Ranks and Holm's correction "
        "are among these alone."
    )
    versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    across = " Across datasets the tests follow Demšar (2006)." * (len(manifest.datasets) > 1)
    repeat: list[Block] = ["This command repeats the study:", Code(manifest.command)]
    return Section(
        "Method",
        [
            f"{_design(manifest)} {_engines(manifest)}",
            *[part] * (len(manifest.cells) < cells_in_all),
            "On one dataset, two methods are compared fold by fold with the corrected resampled t-test (Nadeau and "
            "Bengio, 2003), as in Weka's Experimenter, and with the Bayesian correlated t-test (Corani and Benavoli, "
            f"2015).{across} Tests are two-sided, at the level {alpha:g}. A difference that is not significant may "
            "still be real: the study may be too small to show it.",
            *_without_verdict(manifest),
            *(repeat if manifest.command else ["The study was given Python objects, so no command repeats it."]),
            Section("Datasets", [HtmlTable(datasets.dropna(axis="columns", how="all").convert_dtypes())]),
            Section(
                "Methods in full", [pd.DataFrame(list(specs), columns=["Method", "Fitted by", "Spec"])], folded=True
            ),
            f"Versions: {versions}.",
        ],
    )
