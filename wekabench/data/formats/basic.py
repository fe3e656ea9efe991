"""ARFF, text tables, Excel and Parquet in the shape that the table of formats asks for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.formats import stem
from wekabench.data.options import Options, Writing
from wekabench.data.source import load_bytes, load_text


def read_arff(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.arff import reader

    return reader.read_arff(load_text(path, options.encoding))


def read_csv(path: Path, options: Options, usual: str = ",") -> pd.DataFrame:
    from wekabench.data.tables.delimited import Delimited
    from wekabench.data.tables.reader import read_table

    return read_table(Delimited(load_text(path, options.encoding), options, usual=usual), options)


def read_tsv(path: Path, options: Options) -> pd.DataFrame:
    return read_csv(path, options, "\t")


def read_data(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.tables.c45 import read_c45, read_names

    if declared := read_names(path.with_name(f"{stem(path)}.names")):
        return read_c45(load_text(path, options.encoding), declared, options)
    return read_csv(path, options)


def read_xlsx(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.tables.reader import read_table
    from wekabench.data.tables.sheets import Sheet

    return read_table(Sheet(load_bytes(path), options), options)


def read_parquet(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data import parquet

    return parquet.read_parquet(load_bytes(path))


def write_arff(frame: pd.DataFrame, writing: Writing) -> Iterable[Any]:
    from wekabench.data.arff.writer import arff_chunks

    return arff_chunks(frame, writing.relation, sparse=writing.sparse)


def write_csv(frame: pd.DataFrame, writing: Writing, delimiter: str = ",") -> Iterable[Any]:
    from wekabench.data.tables.writer import delimited_chunks

    return delimited_chunks(frame, delimiter)


def write_tsv(frame: pd.DataFrame, writing: Writing) -> Iterable[Any]:
    return write_csv(frame, writing, "\t")


def write_xlsx(frame: pd.DataFrame, writing: Writing) -> Iterable[Any]:
    from wekabench.data.tables.writer import workbook_bytes

    return [workbook_bytes(frame, writing.sheet)]


def write_parquet(frame: pd.DataFrame, writing: Writing) -> Iterable[Any]:
    from wekabench.data.parquet import parquet_bytes

    return [parquet_bytes(frame)]
