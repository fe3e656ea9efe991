"""Predicting a file block by block, so that neither it nor its predictions need fit in memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import pandas as pd

from wekabench.api.training import TrainedModel
from wekabench.data import limits
from wekabench.data.blocks import read_blocks
from wekabench.data.dataset import column_name
from wekabench.data.matching import judged_together
from wekabench.progress import progress_bar


@dataclass
class Predicted:
    """Blocks of predictions under one header, which can be gone through more than once."""

    _spool: IO[bytes]
    _blocks: int = 0
    #: Each block of actual classes may bring some that the model does not know.
    _classes: dict[Any, None] = field(default_factory=dict)
    rows: int = 0

    def add(self, table: pd.DataFrame) -> None:
        if "actual" in table and isinstance(table["actual"].dtype, pd.CategoricalDtype):
            self._classes |= dict.fromkeys(table["actual"].cat.categories)
        pickle.dump(table, self._spool)
        self._blocks, self.rows = self._blocks + 1, self.rows + len(table)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        self._spool.seek(0)
        for _ in range(self._blocks):
            table = pickle.load(self._spool)
            if self._classes:
                table["actual"] = table["actual"].cat.set_categories(list(self._classes))
            yield table


@contextmanager
def predicting(
    model: TrainedModel, path: Path, *, keep: Iterable[str], read: Mapping[str, Any], progress: bool = False
) -> Iterator[Predicted]:
    """What ``model.predict`` gives, after ``row`` and the columns to keep.

    All of it is made first and waits in a temporary file, so that a fault in a late row leaves no partial result.
    """
    with tempfile.SpooledTemporaryFile(limits.BLOCK_BYTES) as spool:
        predicted = Predicted(spool)
        with progress_bar("Predicting", 100, show=progress) as advance, judged_together(model._known_header):
            for frame in read_blocks(path, advance=lambda share: advance(100 * share), **read):
                kept = dict.fromkeys(column_name(frame, column) for column in keep)
                table = model.predict(frame)
                table.insert(0, "row", frame.index + 1)
                for place, name in enumerate(kept, 1):
                    clashes = name in table or name == "actual"
                    table.insert(place, f"{name} (data)" if clashes else name, frame[name])
                predicted.add(table)
                del frame, table
        yield predicted
