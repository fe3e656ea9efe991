"""ARFF, text tables, Excel and Parquet in the shape that the table of formats asks for."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.formats import stem
from wekabench.data.options import Options, Writing
from wekabench.data.pieces import Pieces, is_large
from wekabench.data.source import load_bytes, load_text

#: Frames under one header, each with the share of the file that is then read.
Blocks = Iterator[tuple[pd.DataFrame, float]]
#: The frames after the first, if there are any.
More = Iterator[pd.DataFrame] | None


def read_arff(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.arff import reader

    return reader.read_arff(load_text(path, options.encoding), options.ignore_lines)


def read_csv(path: Path, options: Options, usual: str = ",") -> pd.DataFrame:
    from wekabench.data.tables.delimited import Delimited
    from wekabench.data.tables.plain import read_plain
    from wekabench.data.tables.reader import read_table

    if (frame := read_plain(path, options, usual)) is not None:
        return frame
    return read_table(Delimited(load_text(path, options.encoding), options, usual=usual), options)


def read_tsv(path: Path, options: Options) -> pd.DataFrame:
    return read_csv(path, options, "\t")


def read_data(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.tables.c45 import read_c45, read_names
    from wekabench.data.tables.values import codes_as_numbers

    if declared := read_names(path.with_name(f"{stem(path)}.names")):
        return read_c45(load_text(path, options.encoding), declared, options)
    return codes_as_numbers(read_csv(path, options), options)


def read_xlsx(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.tables.reader import read_table
    from wekabench.data.tables.sheets import Sheet

    return read_table(Sheet(load_bytes(path), options), options)


def read_parquet(path: Path, options: Options) -> pd.DataFrame:
    from wekabench.data.parquet import reader

    return reader.read_parquet(path)


def arff_blocks(path: Path, options: Options) -> Blocks | None:
    from wekabench.data.arff import reader

    return reader.arff_blocks(Pieces(path, options.encoding), options.ignore_lines) if is_large(path) else None


def csv_blocks(path: Path, options: Options, usual: str = ",") -> Blocks | None:
    from wekabench.data.tables.blocks import table_blocks

    return table_blocks(Pieces(path, options.encoding), options, usual) if is_large(path) else None


def tsv_blocks(path: Path, options: Options) -> Blocks | None:
    return csv_blocks(path, options, "\t")


def parquet_blocks(path: Path, options: Options) -> Blocks | None:
    from wekabench.data.parquet import reader

    return reader.parquet_blocks(path)


def write_arff(frame: pd.DataFrame, writing: Writing, more: More = None) -> Iterable[Any]:
    from wekabench.data.arff.writer import arff_chunks

    return arff_chunks(frame, writing.relation, sparse=writing.sparse, more=more)


def write_csv(frame: pd.DataFrame, writing: Writing, more: More = None, delimiter: str = ",") -> Iterable[Any]:
    from wekabench.data.tables.writer import delimited_chunks

    return delimited_chunks(chain([frame], more or ()), delimiter)


def write_tsv(frame: pd.DataFrame, writing: Writing, more: More = None) -> Iterable[Any]:
    return write_csv(frame, writing, more, "\t")


def write_xlsx(frame: pd.DataFrame, writing: Writing) -> Iterable[Any]:
    from wekabench.data.tables.writer import workbook_bytes

    yield workbook_bytes(frame, writing.sheet)


def write_parquet(frame: pd.DataFrame, writing: Writing, more: More = None) -> Iterable[Any]:
    from wekabench.data.parquet.writer import parquet_chunks

    return parquet_chunks(frame, more)


#: The formats that can be read block by block. A reader gives None for a file that is better read whole.
BLOCK_READERS = {"arff": arff_blocks, "csv": csv_blocks, "tsv": tsv_blocks, "parquet": parquet_blocks}
BLOCK_WRITERS: dict[str, Any] = {"arff": write_arff, "csv": write_csv, "tsv": write_tsv, "parquet": write_parquet}
