"""Reading and writing data files. Each format's code is imported when it is first needed."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.blocks import reading, write_blocks
from wekabench.data.formats import FORMATS
from wekabench.data.formats import WRITTEN_FORMATS as WRITTEN_FORMATS
from wekabench.data.formats import ending as ending
from wekabench.data.formats import stem as stem
from wekabench.data.formats.folder import texts_by_class
from wekabench.data.formats.recognition import data_files, format_of, holds_texts
from wekabench.data.frames import DECLARED, plain_frame, uncollected
from wekabench.data.options import Options
from wekabench.data.retyping import with_types
from wekabench.errors import DataError, UsageError

StrPath = str | os.PathLike[str]


def find_files(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    """Files as given, and in place of each folder the data files in it and below it, sorted.

    Hidden files and folders, Office's lock files, and files with other endings such as ``.names`` are passed over. A
    folder with no data files, but with texts in a sub-folder for each class, is itself one dataset.
    """
    found = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise DataError(f"{path} does not exist.")
        inside = sorted(data_files(path)) if path.is_dir() else [path]
        if not inside and not holds_texts(path):
            endings = ", ".join(each.endings[0] for each in FORMATS.values() if each.endings)
            raise DataError(f"{path} holds no data files ({endings}), nor texts in a sub-folder for each class.")
        found += inside or [path]
    return found


def checksum(path: Path) -> str:
    """SHA-256 of a file, or of the classes and texts in a folder."""
    if path.is_dir():
        with reading(path):
            parts = [
                (name, [checksum(Path(text)) for text in texts if Path(text).is_file()])
                for name, texts in texts_by_class(path).items()
            ]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read(
    path: StrPath,
    *,
    format: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    ignore_lines: Collection[int] | None = None,
    missing: str | Collection[str] | None = None,
    date_format: str | None = None,
    types: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a data file, gzipped or not, or a folder of texts with a sub-folder for each class. Starts no Java.

    Nominal columns are ``category`` in declared order, or in order of first appearance if the file declares nothing.
    Row weights are the column ``@weight``. A sparse file stays sparse.

    The options are needed only where a file is ambiguous, and the error then says which. Those that do not apply to a
    format are ignored, so one set can serve a mixed folder.

    Args:
        format: ``arff``, ``csv``, ``tsv``, ``xlsx``, ``parquet``, ``data``, ``libsvm``, ``svmlight``, ``xrff``,
            ``json``, ``keel``, ``orange`` or ``folder``. By default the ending and the first lines decide.
        sheet: A sheet's name, or its position from 0. By default the only sheet that holds a table.
        encoding: Such as ``cp1250``.
        delimiter: One character. A space stands for any run of spaces and tabs.
        decimal: ``"."`` or ``","``. The other may then mark thousands.
        header: Whether the first row holds names. Without them the columns are ``att1``, ``att2``...
        ignore_lines: Lines of a text table or rows of a sheet to leave out, counted from 1. An empty list keeps rows
            that look like units or totals.
        missing: The text that means missing besides an empty cell, in place of ``?``, ``NA`` and the like.
        date_format: A ``strptime`` pattern. The columns that fit it are dates.
        types: ``nominal``, ``numeric``, ``string`` or ``date`` for some columns by name, in place of what the file
            declares or suggests. A name that is not a column is an error.

    Raises:
        DataError: The file is missing, broken or ambiguous. The message names the file, the line and the cause.

    Example:
        >>> read("arff/iris.arff").shape
        (150, 5)
    """
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"read takes a path, not a {type(path).__name__}.")
    path = Path(path)
    options = Options(
        format=format,
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        header=header,
        ignore_lines=ignore_lines,
        missing=missing,
        date_format=date_format,
        types=types,
    )
    with reading(path), uncollected():
        return with_types(format_of(path, options).read(path, options), options)


def read_for_modelling(path: StrPath, options: Mapping[str, Any]) -> pd.DataFrame:
    """For calls that take a path and ``read=``. A table's True and False are booleans, as pandas would read them."""
    try:
        frame = read(path, **options)
    except DataError as error:
        error.args = (re.sub(r"(\w+)=([^=]+?) \(--read", r"read={'\1': \2} (--read", str(error)), *error.args[1:])
        raise
    for place, dtype in enumerate(() if frame.attrs.get(DECLARED) else frame.dtypes.tolist()):
        labels = dtype.categories if isinstance(dtype, pd.CategoricalDtype) else ()
        if len(labels) == 2 and set(labels) == {"True", "False"}:
            truths = [label == "True" for label in labels]
            frame.isetitem(place, frame.iloc[:, place].cat.rename_categories(truths).array)
    return frame


def write(
    frame: pd.DataFrame,
    path: StrPath,
    *,
    relation: str | None = None,
    sparse: bool | None = None,
    sheet: str = "data",
) -> None:
    """Write a frame, whole or not at all, in the format that the ending names. A file of that name is replaced.

    The endings are ``.arff``, ``.csv``, ``.tsv``, ``.xlsx``, ``.parquet``, ``.xrff``, ``.json``, ``.libsvm`` and
    ``.svmlight``, each with ``.gz`` if wished. ARFF, Parquet, XRFF and JSON read back exactly, CSV keeps every double,
    xlsx 16 digits, and libsvm and SVMlight only numbers. An index is written only if it has a name.

    Args:
        relation: The data's name in ARFF, XRFF and JSON. By default the one that it was read with, or the file's stem.
        sparse: Whether their rows leave out zeros. By default they do if some column is sparse.
        sheet: The name of the sheet in a workbook.
    """
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"write takes a DataFrame and then a path, not a {type(frame).__name__}.")
    write_blocks([plain_frame(frame)], path, relation=relation, sparse=sparse, sheet=sheet)
