"""Opitz and Maclin's errors beside Weka's, with the size curves and the noise experiment."""

from functools import partial

import pandas as pd

from wekabench.analysis.study_tables import StudyTables
from wekabench.experiments.curve.tables import curve_summary, curve_table
from wekabench.experiments.means import overall
from wekabench.experiments.noise.tables import fold_errors, noise_summary, noise_table
from wekabench.experiments.published.opitz_maclin.conclusions import FAILS, HOLDS, SINGLE, conclusions, sign_tests
from wekabench.experiments.published.opitz_maclin.design import MEMBERS, NAME, uncatalogued
from wekabench.experiments.published.study import Reproduction, Run, figures
from wekabench.measures.names import NONE
from wekabench.report.page import Block, Chart, HtmlTable, Section
from wekabench.spec import Spec
from wekabench.study.records import Manifest

LEARNERS = {"J48": "decision_tree", "MultilayerPerceptron": "neural_network"}
#: An error this many points from the published one, or fewer, is close.
CLOSE = 1.0
_KEYS = ["dataset", "learner", "method"]


def _of_the_table(run: Run) -> list[StudyTables]:
    return [results for place, results in run.parts.items() if place != "noise"]


def compare(run: Run) -> pd.DataFrame:
    """The published errors beside ours, in percent. ``gap`` is ours minus theirs."""
    scores = pd.concat([results.scores for results in _of_the_table(run)], ignore_index=True)
    ours = scores.reindex(columns=["dataset", "classifier", "error_rate"]).assign(
        learner=scores["classifier"].map(LEARNERS),
        method=scores["ensemble"].replace(NONE, SINGLE).str.removesuffix(f" I={MEMBERS}"),
    )
    table = figures(NAME).rename(columns={"error_percent": "published"})
    found = table.merge(ours, on=_KEYS, how="left")
    gap = (100 * found["error_rate"] - table["published"]).round(10)
    planned = found["classifier"].notna()
    lacking = table["dataset"].isin({*run.unavailable, *uncatalogued()} - set(scores["dataset"]))
    status = (gap.abs() <= CLOSE).map({True: "close", False: "differs"}).where(gap.notna(), "unavailable")
    return table.assign(
        reproduced=100 * found["error_rate"], status=status.where(planned | lacking, "not-run"), gap=gap
    )


def gaps(comparison: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """How far our errors lie from the published ones, in points. Only ``mean_signed`` keeps the direction."""
    rows = comparison.dropna(subset="gap")
    groups = rows.assign(size=rows["gap"].abs()).groupby(by, sort=False)
    return groups.agg(
        datasets=("dataset", "nunique"),
        errors=("size", "count"),
        median=("size", "median"),
        mean=("size", "mean"),
        largest=("size", "max"),
        mean_signed=("gap", "mean"),
    ).reset_index()


def opitz_maclin(run: Run) -> Reproduction:
    evidence, table = run.results.evidence, compare(run)
    curve = pd.concat([curve_table(results.evidence) for results in _of_the_table(run)], ignore_index=True)
    # A study without noise gives the table's columns and no rows.
    noise = noise_table(noisy := run.parts.get("noise", run.results).evidence)
    verdicts = conclusions(table, {info.name: info.rows for info in evidence.manifest.datasets}, fold_errors(noisy))
    return Reproduction(
        run=run,
        comparison=table,
        title="Opitz and Maclin (1999): Popular Ensemble Methods",
        headline=_headline(table, verdicts, evidence.manifest),
        summary=_summary(table),
        tables={"conclusions": verdicts, "curve": curve.drop(columns="training"), "noise": noise},
        sections=partial(_sections, table, verdicts, curve, noise, run),
    )


def _design(manifest: Manifest) -> str:
    return f"{manifest.repeats} × {manifest.folds} folds"


def _headline(table: pd.DataFrame, verdicts: pd.DataFrame, manifest: Manifest) -> str:
    parts = [
        f"{row.median:.1f} points for {str(row.learner).replace('_', ' ')}s "
        f"({row.errors} errors on {row.datasets} dataset{'s' * (row.datasets != 1)})"
        for row in gaps(table, ["learner"]).sort_values("learner").itertuples()
    ]
    if not parts:
        return "No published error could be checked."
    holding, failing = ((verdicts["verdict"] == verdict).sum() for verdict in (HOLDS, FAILS))
    return (
        f"With {_design(manifest)}, our errors lie from the paper's by a median of {' and '.join(parts)}. "
        f"Its conclusions pass {holding} of {len(verdicts)} checks and fail {failing}, "
        f"with {len(verdicts) - holding - failing} undecided."
    )


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    """The paper's table, each cell as ``ours (theirs)``."""
    rows = table.dropna(subset="reproduced")
    text = [f"{row.reproduced:.1f} ({row.published:.1f})" for row in rows.itertuples()]
    grid = rows.assign(text=text).pivot(index=["learner", "dataset"], columns="method", values="text")
    grid = grid.reindex(columns=table["method"].unique())
    return grid.rename_axis(index=["error in %, ours (paper)", "dataset"], columns=None).reset_index()


_METHOD = (
    'The figures are from Table 2 of D. Opitz and R. Maclin, "Popular Ensemble Methods: An Empirical Study", JAIR 11 '
    "(1999), as S. Wespi's talk on it (2007) gives them for 13 of the 23 datasets. They are means of 5 × 10 folds.",
    f"Stan is one classifier. The ensembles have {MEMBERS} members: Simp is networks that differ only by seed "
    "(RandomCommittee), Bag is Bagging, Arc is arc-x4 and Ada is Ada-Boosting, the last two by resampling.",
    "The errors cannot match exactly. J48 stands in for C4.5, and MultilayerPerceptron for the authors' networks, "
    "with their learning rate and momentum, the fewest hidden units that their rule allows and the middle of their "
    "range of epochs. Weka starts from smaller weights and encodes inputs its own way. All our methods share one set "
    "of stratified folds, where the paper drew folds afresh for each. A supplied file loses any column that names "
    "its rows.",
)
_TESTS = (
    "It takes evidence for a conclusion to hold, and evidence for it to fail; otherwise it is undecided. Tests are "
    "two-sided at the 5% level. A sign test counts the datasets on which a method wins, as in the paper, and cannot "
    "decide on fewer than six."
)


def _sections(
    table: pd.DataFrame, verdicts: pd.DataFrame, curve: pd.DataFrame, noise: pd.DataFrame, run: Run
) -> list[Section]:
    tests = Section("Every sign test", [HtmlTable(sign_tests(table))], folded=True)
    every: list[Block] = [
        f"An error is close if it is within {CLOSE:g} point of the published one.",
        HtmlTable(table, digits=1),
    ]
    return [
        Section("The gaps", _gaps(table)),
        Section("The paper's conclusions", [_TESTS, HtmlTable(verdicts), tests]),
        Section("Number of members", _curves(curve)),
        Section("Noise", _noise(noise)),
        Section("Method", [*_METHOD, _scope(table, run.results.evidence.manifest), *_networks(run)]),
        Section("Every value", every, folded=True),
    ]


def _scope(table: pd.DataFrame, manifest: Manifest) -> str:
    text = f"This run has {_design(manifest)}, and {table['reproduced'].count()} of the {len(table)} published errors."
    if (table["status"] == "not-run").any():
        text += " It is the quick subset; --full runs the whole design."
    if wanted := [name for name in uncatalogued() if name not in {info.name for info in manifest.datasets}]:
        text += f" The catalogue lacks {', '.join(wanted)}; --data takes your own copies."
    return text


def _networks(run: Run) -> list[Block]:
    if "networks" not in run.parts:
        return []
    specs = {cell.dataset: cell.spec for cell in run.parts["networks"].evidence.manifest.cells if cell.ensemble == NONE}
    rows = [(name, *(int(str(Spec.parse(spec).get(flag))) for flag in "HN")) for name, spec in specs.items()]
    return [HtmlTable(pd.DataFrame(rows, columns=["dataset", "hidden units", "epochs"]), "The networks")]


def _gaps(table: pd.DataFrame) -> list[Block]:
    from wekabench.experiments.published.opitz_maclin.chart import plot_against_published

    measured = table.dropna(subset="gap")
    if measured.empty:
        return []
    return [
        "A gap is the distance between our error and the published one, in points. Where mean_signed is above zero, "
        "ours are the higher.",
        Chart(plot_against_published(measured, band=CLOSE), f"The band reaches {CLOSE:g} point to either side"),
        HtmlTable(gaps(table, ["learner", "method"]), digits=1, formats={"mean_signed": "+z.1f"}),
    ]


def _curves(curve: pd.DataFrame) -> list[Block]:
    from wekabench.experiments.curve.chart import plot_curves

    means = pd.concat(overall(rows) for _, rows in curve.groupby("classifier"))
    summary = curve_summary(means).drop(columns=["dataset", "score", "overfits"])
    return [
        "Each curve is the mean over the datasets that its classifier ran on. It levels off at the first size that "
        "has 90% of its best gain. We have no figures for the paper's curves.",
        *(Chart(plot_curves(rows)) for _, rows in means.groupby("classifier")),
        HtmlTable(summary, formats=dict.fromkeys(["plain", "best", "last"], ".1%")),
    ]


def _noise(noise: pd.DataFrame) -> list[Block]:
    from wekabench.experiments.noise.chart import plot_noise

    if noise.empty:
        return ["None of this experiment's datasets could be had."]
    summary = noise_summary(noise).drop(columns=["classifier", "score"])
    return [
        "X% noise gives each training value, the class included, an X% chance of becoming another. A reduction is one "
        "network's error minus the ensemble's at the same level. We have no figures for the paper's experiment.",
        *(Chart(plot_noise(rows)) for _, rows in noise.groupby("dataset")),
        HtmlTable(summary, formats=dict.fromkeys(summary.select_dtypes("number"), "z.1%")),
    ]
