"""The reproduction of Opitz and Maclin's study: its errors, conclusions, size curves and noise experiment."""

from functools import partial

import pandas as pd

from wekabench.experiments.curve.tables import curve_table
from wekabench.experiments.noise.tables import fold_errors, noise_table
from wekabench.experiments.published.opitz_maclin.conclusions import FAILS, HOLDS, conclusions
from wekabench.experiments.published.opitz_maclin.design import MEMBERS
from wekabench.experiments.published.opitz_maclin.tables import compare, design_of, gaps, of_the_table, scaling_table
from wekabench.experiments.published.study import Reproduction, Run
from wekabench.report.page import Section
from wekabench.study.records import Manifest

_KEY = (
    f"Stan is one classifier. The ensembles have {MEMBERS} members: Simp is networks that differ only by seed "
    "(RandomCommittee), Bag is Bagging, Arc is arc-x4 and Ada is Ada-Boosting, the last two by resampling."
)


def opitz_maclin(run: Run) -> Reproduction:
    manifest, table = run.results.evidence.manifest, compare(run)
    # A study without noise gives the tables' columns and no rows.
    noisy = run.parts.get("noise", run.results).evidence
    tables = {
        "conclusions": conclusions(table, {info.name: info.rows for info in manifest.datasets}, fold_errors(noisy)),
        "curve": pd.concat([curve_table(results.evidence) for results in of_the_table(run)], ignore_index=True),
        "noise": noise_table(noisy),
        "scaling": scaling_table(run, table),
    }
    return Reproduction(
        run=run,
        comparison=table,
        title="Opitz and Maclin (1999): Popular Ensemble Methods",
        headline=_headline(table, tables["conclusions"], manifest),
        summary=_summary(table),
        key=_KEY,
        tables=tables | {"curve": tables["curve"].drop(columns="training")},
        sections=partial(_sections, run, table, tables),
    )


def _sections(run: Run, table: pd.DataFrame, tables: dict[str, pd.DataFrame]) -> list[Section]:
    from wekabench.experiments.published.opitz_maclin.page import sections

    return sections(run, table, tables)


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
        f"With {design_of(manifest)}, our errors lie from the paper's by a median of {' and '.join(parts)}. "
        f"Its conclusions pass {holding} of {len(verdicts)} checks and fail {failing}, "
        f"with {len(verdicts) - holding - failing} undecided for lack of evidence."
    )


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    """The paper's table, each cell as ``ours (theirs)``."""
    rows = table.dropna(subset="reproduced")
    text = [f"{row.reproduced:.1f} ({row.published:.1f})" for row in rows.itertuples()]
    grid = rows.assign(text=text, learner=rows["learner"].str.replace("_", " ")).pivot(
        index=["learner", "dataset"], columns="method", values="text"
    )
    grid = grid.reindex(columns=table["method"].unique())
    return grid.rename_axis(index=["Error in %, ours (paper)", "Dataset"], columns=None).reset_index()
