"""Opitz and Maclin's errors beside Weka's."""

import pandas as pd

from wekabench.analysis.study_tables import StudyTables
from wekabench.experiments.published.opitz_maclin.conclusions import SINGLE
from wekabench.experiments.published.opitz_maclin.design import MEMBERS, NAME, SCALING, uncatalogued
from wekabench.experiments.published.study import Run, figures
from wekabench.measures.names import NONE
from wekabench.study.records import Manifest

LEARNERS = {"J48": "decision_tree", "MultilayerPerceptron": "neural_network"}
#: An error this many points from the published one, or fewer, is close.
CLOSE = 1.0
_KEYS = ["dataset", "learner", "method"]


def of_the_table(run: Run) -> list[StudyTables]:
    return [results for place, results in run.parts.items() if place not in ("noise", SCALING)]


def compare(run: Run) -> pd.DataFrame:
    """The published errors beside ours, in percent. ``gap`` is ours minus theirs."""
    scores = pd.concat([results.scores for results in of_the_table(run)], ignore_index=True)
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


def scaling_table(run: Run, comparison: pd.DataFrame) -> pd.DataFrame:
    """One network's error in percent: ``published``, ``reproduced``, and with its inputs from ``zero_to_one``."""
    single = comparison[(comparison["learner"] == "neural_network") & (comparison["method"] == SINGLE)]
    scores = run.parts[SCALING].scores if SCALING in run.parts else pd.DataFrame()
    errors = scores.reindex(columns=["dataset", "error_rate"]).set_index("dataset")["error_rate"]
    table = single.loc[single["dataset"].isin(errors.index), ["dataset", "published", "reproduced"]]
    return table.assign(zero_to_one=100 * table["dataset"].map(errors))


def design_of(manifest: Manifest) -> str:
    return f"{manifest.repeats} × {manifest.folds} folds"
