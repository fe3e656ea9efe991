"""Reading a study back, one cell at a time, so that memory does not grow with the study."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from wekabench.errors import DataError
from wekabench.study.records import Cell, DatasetInfo, FoldResult, Manifest, Status
from wekabench.study.store import open_store


@dataclass(frozen=True, eq=False)
class StoredCell:
    cell: Cell
    dataset: DatasetInfo
    status: Status
    reason: str
    #: ``repeats[r][f]`` is one fold. Empty unless the status is ok: a cell with a missing fold has no score.
    repeats: list[list[FoldResult]]

    @property
    def folds(self) -> list[FoldResult]:
        return [fold for repeat in self.repeats for fold in repeat]


@dataclass(frozen=True, eq=False)
class StoredStudy:
    folder: Path
    manifest: Manifest

    @classmethod
    def load(cls, folder: Path) -> "StoredStudy":
        with open_store(folder) as store:
            if (manifest := store.manifest()) is None:
                store.check_structure()
        if manifest is None:
            raise DataError(f"{folder} holds no results: no study has started there.")
        return cls(folder.resolve(), manifest)

    def cells(self, cells: Iterable[Cell] | None = None) -> Iterator[StoredCell]:
        """The evidence for some cells; by default for all, in the plan's order."""
        plan = self.manifest
        datasets = {info.name: info for info in plan.datasets}
        checked = False
        with open_store(self.folder) as store:
            for cell in plan.cells if cells is None else cells:
                found = store.results(cell.key, plan.repeats)
                folds = datasets[cell.dataset].design.folds
                if len(found) == plan.repeats * folds:
                    repeats = [[found[repeat, fold] for fold in range(folds)] for repeat in range(plan.repeats)]
                    yield StoredCell(cell, datasets[cell.dataset], "ok", "", repeats)
                elif failure := store.failure(cell.key, plan.repeats):
                    yield StoredCell(cell, datasets[cell.dataset], failure.status, failure.reason, [])
                else:
                    if not checked:
                        store.check_structure()
                        checked = True
                    reason = "The study stopped before this cell was finished."
                    yield StoredCell(cell, datasets[cell.dataset], "pending", reason, [])
