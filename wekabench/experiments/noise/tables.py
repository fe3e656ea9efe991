"""How much of an ensemble's gain survives noise in the training rows."""

import numpy as np
import pandas as pd

from wekabench.analysis.tables import CELL, repeat_scores, score_of
from wekabench.experiments.means import loss_of, overall, with_means
from wekabench.measures.names import NONE
from wekabench.study.stored import StoredCell, StoredStudy


def noise_table(evidence: StoredStudy) -> pd.DataFrame:
    """A row for each ensemble at each level of ``noise`` (in percent); with several datasets, also for their mean.

    ``reduction`` is the ``plain`` classifier's error minus the ensemble's, both with the same noise, so more is
    better. Errors are fractions: the error rate, or in a regression the root relative squared error.
    """

    def row(found: StoredCell) -> tuple[object, ...]:
        cell, score = found.cell, loss_of(found.dataset)
        error = np.mean(repeat_scores(found, score) or np.nan)
        return cell.dataset, cell.classifier, cell.ensemble, score, cell.noise, error

    cells = evidence.cells(cell for cell in evidence.manifest.cells if cell.noise is not None)
    table = pd.DataFrame(map(row, cells), columns=[*CELL, "score", "noise", "error"])
    plain = table[table["ensemble"] == NONE].drop(columns="ensemble").rename(columns={"error": "plain"})
    table = table.merge(plain, on=[*CELL[:2], "score", "noise"], how="left")
    return with_means(table.assign(reduction=table["plain"] - table["error"]), [*CELL[1:], "score", "noise"])


def errors_by_fold(found: StoredCell) -> list[float]:
    return [score_of([fold.test], found.dataset, loss_of(found.dataset)) for fold in found.folds]


def fold_errors(evidence: StoredStudy) -> pd.DataFrame:
    """The ``error`` of each fold of each finished cell, at each level of ``noise``."""
    rows = []
    for found in evidence.cells(cell for cell in evidence.manifest.cells if cell.noise is not None):
        cell = found.cell
        for place, error in enumerate(errors_by_fold(found)):
            repeat, fold = divmod(place, found.dataset.design.folds)
            rows.append((cell.dataset, cell.classifier, cell.ensemble, cell.noise, repeat + 1, fold + 1, error))
    return pd.DataFrame(rows, columns=[*CELL, "noise", "repeat", "fold", "error"])


def noise_summary(table: pd.DataFrame) -> pd.DataFrame:
    """A column for each level: the plain classifier's error, and under it each ensemble's reduction of that error."""
    rows = overall(table)
    plain = rows["ensemble"] == NONE
    rows = rows.assign(
        value=rows["error"].where(plain, rows["reduction"]),
        shows=np.where(plain, rows["score"], "reduction"),
        level=rows["noise"].map("{:g}%".format),
    )
    keys = [*CELL, "score", "shows"]
    wide = rows.pivot(index=keys, columns="level", values="value")[rows["level"].unique()]
    return rows[keys].drop_duplicates().join(wide, on=keys).reset_index(drop=True)
