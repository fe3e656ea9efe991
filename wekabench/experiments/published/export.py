"""Writing the catalogue's datasets as ARFF."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from wekabench.data.atomic import replacing
from wekabench.data.download import Unavailable
from wekabench.data.files import write
from wekabench.errors import UsageError
from wekabench.experiments.published import catalogue


def write_datasets(
    names: Sequence[str] | None, out: Path, *, offline: bool = False, overwrite: bool = False
) -> pd.DataFrame:
    """Write prepared datasets to ``out/NAME.arff``. A row for each; one that cannot be had gets a ``reason``."""
    files, rows = catalogue.fetcher(offline=offline), []
    for name, group in catalogue.datasets(names)[["dataset", "group"]].itertuples(index=False):
        try:
            frame = catalogue.prepare(catalogue.study_entry(files, name))
        except Unavailable as error:
            rows.append({"dataset": name, "reason": str(error)})
            continue
        path = out / f"{name}.arff"
        with replacing(path) as scratch:
            write(frame, scratch)
            if not overwrite and path.exists() and path.read_bytes() != scratch.read_bytes():
                raise UsageError(f"{path} exists and holds something else; move it or add --overwrite.")
        rows.append({"dataset": name, "rows": len(frame), "columns": frame.shape[1], "file": str(path), "group": group})
    table = pd.DataFrame(rows, columns=["dataset", "rows", "columns", "file", "group", "reason"])
    return table.astype({"rows": "Int64", "columns": "Int64"})
