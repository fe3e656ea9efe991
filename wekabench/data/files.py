"""Reading and writing data files. Each format's code is imported when it is first needed."""

import gzip
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.atomic import replacing
from wekabench.data.faults import Fault, blaming
from wekabench.data.formats import BY_ENDING, FORMATS, READ_FORMATS
from wekabench.data.formats import WRITTEN_FORMATS as WRITTEN_FORMATS
from wekabench.data.formats import ending as ending
from wekabench.data.formats import stem as stem
from wekabench.data.formats.recognition import format_of
from wekabench.data.frames import RELATION
from wekabench.data.options import Options, Writing
from wekabench.data.retyping import with_types
from wekabench.errors import DataError, UsageError

StrPath = str | os.PathLike[str]


def find_files(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    """Files as given, and in place of each folder the data files in it and below it, sorted.

    Hidden files and folders, Office's lock files, and files with other endings such as ``.names`` are passed over.
    """
    found = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise DataError(f"{path} does not exist.")
        inside = sorted(_data_files(path)) if path.is_dir() else [path]
        if not inside:
            raise DataError(f"{path} holds no data files ({', '.join(f'.{name}' for name in READ_FORMATS)}).")
        found += inside
    return found


def _data_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths = (Path(parent, name) for name in names if not name.startswith((".", "~$")))
        yield from (path for path in paths if ending(path) in BY_ENDING)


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
    """Read ARFF, CSV, TSV, xlsx, Parquet or UCI data, gzipped or not, without starting Java.

    Nominal columns are ``category`` in declared order, or in order of first appearance if the file declares nothing.
    Row weights are the column ``@weight``. The numbers of a sparse ARFF file stay sparse.

    The options are needed only where a file is ambiguous, and the error then says which. Those that do not apply to a
    format are ignored, so one set can serve a mixed folder.

    Args:
        format: ``arff``, ``csv``, ``tsv``, ``xlsx``, ``parquet`` or ``data``. By default the file's ending decides,
            and an unknown ending means delimited text.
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
    if not path.exists():
        raise DataError(f"{path} does not exist.")
    with blaming(path):
        try:
            return with_types(format_of(path, options).read(path, options), options)
        except OSError as error:
            raise Fault(f"the file cannot be read ({error.strerror})") from error


def write(
    frame: pd.DataFrame,
    path: StrPath,
    *,
    relation: str | None = None,
    sparse: bool | None = None,
    sheet: str = "data",
) -> None:
    """Write a frame, whole or not at all, in the format that the ending names. A file of that name is replaced.

    The endings are ``.arff``, ``.csv``, ``.tsv``, ``.xlsx`` and ``.parquet``, each with ``.gz`` if wished. ARFF and
    Parquet read back exactly, CSV keeps every double, and xlsx 16 digits. An index is written only if it has a name.

    Args:
        relation: ARFF's name for the data. By default the one that the frame was read with, or else the file's stem.
        sparse: Whether ARFF rows leave out zeros. By default they do if some column is sparse.
        sheet: The name of the sheet in a workbook.
    """
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"write takes a DataFrame and then a path, not a {type(frame).__name__}.")
    path = Path(path)
    format = ending(path)[1:]
    if format not in WRITTEN_FORMATS:
        raise UsageError(f"{path} must end in one of {', '.join(f'.{name}' for name in WRITTEN_FORMATS)}.")
    named: list[Any] = [name for name in frame.index.names if name is not None]
    for name in set(named).intersection(frame.columns):
        if not frame.index.get_level_values(name).equals(pd.Index(frame[name])):
            raise DataError(f"The index and a column are both named {name!r}, and differ; rename or drop one.")
        named.remove(name)
    if named:
        frame = frame.reset_index(named)
    if relation is None:
        relation = str(frame.attrs.get(RELATION, stem(path)))
    with blaming(path), replacing(path) as scratch, scratch.open("wb") as file:
        # No name or time goes into the gzip header, so the same frame always gives the same bytes.
        packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 4, file, mtime=0) if packed else nullcontext(file) as stream:
            try:
                for chunk in FORMATS[format].chunks(frame, Writing(relation, sparse, sheet)):
                    stream.write(chunk)
            except (UnicodeEncodeError, UnicodeDecodeError) as error:
                raise Fault(f"the text {error.object[:60]!a} is not valid Unicode") from error
