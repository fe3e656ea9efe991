"""A study's tables as an Excel workbook, and its predictions as Parquet."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from wekabench.analysis.predictions import prediction_pieces, prediction_schema
from wekabench.data.tables.writer import SHEET_ROWS, write_text_cell
from wekabench.errors import DataError
from wekabench.study.stored import StoredStudy


def write_predictions(evidence: StoredStudy, path: Path) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(path, prediction_schema(evidence), compression="zstd") as writer:
        for piece in prediction_pieces(evidence):
            writer.write_table(piece)


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each table, with every name as text and every score as a number."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        bold, decimals = book.add_format({"bold": True}), book.add_format({"num_format": "0.0000"})
        for name, table in sheets.items():
            if len(table) >= SHEET_ROWS:
                raise DataError(f"The table {name} has {len(table):,} rows, more than a sheet holds; export it as CSV.")
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            for place, (title, column) in enumerate(table.items()):
                widest = max(map(len, map(str, column.dropna())), default=0) if column.dtype.kind == "O" else 7
                width = min(max(widest + 2, len(str(title)) + 4), 60 if table.shape[1] > 1 else 200)
                sheet.set_column(place, place, width, decimals if (column.dtype.kind == "f") else None)
                write_text_cell(sheet, 0, place, str(title), bold)
            for row, values in enumerate(table.itertuples(index=False, name=None), 1):
                for place, value in enumerate(values):
                    if isinstance(value, str):
                        write_text_cell(sheet, row, place, value)
                    elif isinstance(value, bool | np.bool_):
                        sheet.write_boolean(row, place, value)
                    elif pd.notna(value) and np.isfinite(value):
                        sheet.write_number(row, place, value)
    path.write_bytes(content.getvalue())
