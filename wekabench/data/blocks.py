"""Files as runs of frames under one header, so that a file need not fit in memory. A small file is one block."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.atomic import replacing
from wekabench.data.faults import Fault, blaming
from wekabench.data.formats import FORMATS, WRITTEN_FORMATS, ending, stem
from wekabench.data.formats.recognition import format_of
from wekabench.data.frames import RELATION
from wekabench.data.options import Options, Writing, check_options
from wekabench.data.retyping import with_types
from wekabench.errors import DataError, UsageError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever stops the reading of a file into one sentence that names it."""
    if not path.exists():
        raise DataError(f"{path} does not exist.")
    with blaming(path):
        try:
            yield
        except OSError as error:
            raise Fault(f"the file cannot be read ({error.strerror})") from error
        except MemoryError as error:
            advice = "only convert, append and predict work through a file block by block"
            raise Fault(f"the data does not fit in memory, and {advice}") from error


def read_blocks(
    path: str | PathLike[str], *, advance: Callable[[float], None] | None = None, **read_options: Any
) -> Iterator[pd.DataFrame]:
    """The rows that ``read`` gives, as one or more frames with the same columns and labels."""
    path, options = Path(path), Options(**check_options(read_options))
    with reading(path):
        frame = with_types(format_of(path, options).read(path, options), options)
    yield frame
    if advance:
        advance(1)


def write_blocks(
    frames: Iterable[pd.DataFrame],
    path: str | PathLike[str],
    *,
    relation: str | None = None,
    sparse: bool | None = None,
    sheet: str = "data",
) -> tuple[int, int]:
    """Write frames with the same columns and labels as one file, whole or not at all. The options are ``write``'s.

    Returns:
        The numbers of rows and columns.
    """
    path = Path(path)
    if (format := ending(path)[1:]) not in WRITTEN_FORMATS:
        raise UsageError(f"{path} must end in one of {', '.join(f'.{name}' for name in WRITTEN_FORMATS)}.")
    blocks = list(map(_with_named_index, frames))
    frame = blocks[0] if len(blocks) == 1 else pd.concat(blocks)
    writing = Writing(str(frame.attrs.get(RELATION, stem(path))) if relation is None else relation, sparse, sheet)
    with blaming(path), replacing(path) as scratch, scratch.open("wb") as file:
        # No name or time goes into the gzip header, so the same frame always gives the same bytes.
        packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 4, file, mtime=0) if packed else nullcontext(file) as stream:
            try:
                for chunk in FORMATS[format].chunks(frame, writing):
                    stream.write(chunk)
            except (UnicodeEncodeError, UnicodeDecodeError) as error:
                raise Fault(f"the text {error.object[:60]!a} is not valid Unicode") from error
    return frame.shape


def _with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    named: list[Any] = [name for name in frame.index.names if name is not None]
    for name in set(named).intersection(frame.columns):
        if not frame.index.get_level_values(name).equals(pd.Index(frame[name])):
            raise DataError(f"The index and a column are both named {name!r}, and differ; rename or drop one.")
        named.remove(name)
    return frame.reset_index(named) if named else frame
