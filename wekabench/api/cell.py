"""One cell of a study."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.predictions import repeat_predictions
from wekabench.analysis.tables import CELL
from wekabench.api.scored import Scored
from wekabench.data.table import Floats
from wekabench.errors import DataError, UsageError, suggest
from wekabench.measures.names import method_name
from wekabench.measures.scores import Pooled
from wekabench.study.stored import StoredCell, StoredStudy


@dataclass(frozen=True, eq=False, repr=False)
class CellResults(Scored):
    """One classifier and ensemble on one dataset, in one repeat. The tables are those of an ``Evaluation``."""

    _found: StoredCell
    repeat: int

    @classmethod
    def find(cls, evidence: StoredStudy, names: tuple[str, str, str], repeat: int) -> "CellResults":
        cells = list(evidence.manifest.cells)
        for role, name in zip(CELL, names, strict=True):
            known = [cell.names[role] for cell in cells]
            if not (cells := [cell for cell in cells if cell.names[role] == name]):
                raise UsageError(f"The study has no {role} named {name!r}; {suggest(name, known)}")
        if not 1 <= repeat <= evidence.manifest.repeats:
            raise UsageError(f"The study's repeats run from 1 to {evidence.manifest.repeats}, so there is no {repeat}.")
        (found,) = evidence.cells(cells)
        if found.status != "ok":
            raise DataError(f"{method_name(*names[1:])} has no results on {names[0]} ({found.status}): {found.reason}")
        return cls(found, repeat)

    @cached_property
    def _pooled(self) -> Pooled:
        folds = self._found.repeats[self.repeat - 1]
        return Pooled.of([fold.test for fold in folds], nominal=bool(self._found.dataset.labels))

    @property
    def _labels(self) -> list[Any]:
        return list(self._found.dataset.labels)

    @property
    def _costs(self) -> Floats | None:
        return None if self._found.dataset.costs is None else np.array(self._found.dataset.costs)

    @property
    def _name(self) -> str:
        return method_name(*list(self._found.cell.names.values())[1:])

    @property
    def _heading(self) -> str:
        return f"{self._name} on {self._found.cell.dataset}, repeat {self.repeat}"

    @property
    def predictions(self) -> pd.DataFrame:
        """Each row under its position in the data: ``fold``, ``actual``, ``predicted`` and a ``p_`` column a class."""
        return repeat_predictions(self._found, self.repeat)

    def __repr__(self) -> str:
        return f"{self._name} on {self._found.cell.dataset}\n{self.summary.head(3).to_string()}"
