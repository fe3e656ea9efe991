"""All of a study's predictions as one Arrow table, made a piece at a time."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from wekabench.analysis.tables import CELL, prediction_table
from wekabench.data.table import Attribute
from wekabench.study.stored import StoredCell, StoredStudy

_ROWS_A_PIECE = 50_000


def repeat_predictions(found: StoredCell, repeat: int) -> pd.DataFrame:
    """A cell's predictions in one repeat, counted from 1."""
    info = found.dataset
    target = Attribute(info.target, "nominal" if info.labels else "numeric", info.labels)
    return prediction_table([fold.test for fold in found.repeats[repeat - 1]], target)


def prediction_schema(evidence: StoredStudy) -> pa.Schema:
    """Where there are both tasks, ``actual`` and ``predicted`` hold a regression's numbers as text."""
    datasets = evidence.manifest.datasets
    labels = dict.fromkeys(label for info in datasets for label in info.labels)
    fields = dict.fromkeys(CELL, pa.string()) | dict.fromkeys(["repeat", "fold", "row"], pa.int64())
    fields |= dict.fromkeys(["actual", "predicted"], pa.string() if labels else pa.float64())
    fields |= {"correct": pa.bool_()} if labels else {}
    fields |= {} if all(info.labels for info in datasets) else {"error": pa.float64()}
    return pa.schema(fields | dict.fromkeys(["weight", *(f"p_{label}" for label in labels)], pa.float64()))


def prediction_pieces(evidence: StoredStudy) -> Iterator[pa.Table]:
    schema = prediction_schema(evidence)
    held, rows = [schema.empty_table()], 0
    for found in evidence.cells():
        for repeat in range(1, len(found.repeats) + 1):
            table = pa.Table.from_pandas(repeat_predictions(found, repeat).reset_index())
            constant = found.cell.names | {"repeat": repeat, "weight": 1.0}
            columns = {name: pa.repeat(value, len(table)) for name, value in constant.items()}
            columns |= zip(table.column_names, table.columns, strict=True)
            arrays = [
                columns[f.name].cast(f.type) if f.name in columns else pa.nulls(len(table), f.type) for f in schema
            ]
            held.append(pa.table(arrays, schema))
            if (rows := rows + len(table)) >= _ROWS_A_PIECE:
                yield pa.concat_tables(held)
                held, rows = [schema.empty_table()], 0
    yield pa.concat_tables(held)
