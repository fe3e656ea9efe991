"""Files as runs of frames under one header, so that a file need not fit in memory. A small file is one block."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.atomic import replacing
from wekabench.data.faults import Fault, blaming, collecting
from wekabench.data.formats import FORMATS, WRITTEN_FORMATS, ending, stem
from wekabench.data.formats.basic import BLOCK_READERS, BLOCK_WRITERS, Blocks
from wekabench.data.formats.recognition import format_of
from wekabench.data.frames import RELATION, kind_of
from wekabench.data.options import Options, Writing, check_options
from wekabench.data.retyping import with_types
from wekabench.data.threads import check_stop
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
    """The rows that ``read`` gives, as one or more frames with the same columns and labels.

    Large ARFF, Parquet, CSV and TSV files come in blocks, whose index runs on from one to the next. Other files come
    whole. A fault in a later row is raised only when its block is reached.

    Args:
        advance: Is called with the share of the file that each block stands for, once that block has been used.
    """
    path, options = Path(path), Options(**check_options(read_options))
    blocks, rows, done = _blocks(path, options), 0, 0.0
    while True:
        # The file takes the blame only while it is being read, and not while the caller has its block.
        with reading(path):
            if (block := next(blocks, None)) is None:
                break
        frame, reached = block
        frame.index = pd.RangeIndex(rows, rows := rows + len(frame))
        yield frame
        del frame, block
        if advance:
            advance(reached - done)
        done = reached


def _blocks(path: Path, options: Options) -> Blocks:
    format = format_of(path, options)
    reader = BLOCK_READERS.get(format.name)
    if reader is None or (blocks := reader(path, options)) is None:
        yield with_types(format.read(path, options), options), 1
        return
    labels, count = None, 0
    for frame, reached in blocks:
        if labels is None:
            if format.assumed and frame.shape[1] == 1:
                # Only the whole reader tells a table of one column from a file that is no table.
                yield with_types(format.read(path, options), options), 1
                return
            with collecting():
                labels = _new_labels(frame, lambda: reader(path, options) or iter(()), options)
        with_types(frame, options)
        for name, own in labels.items():
            frame[name] = frame[name].cat.set_categories(own)
        # A block of comments alone is none, unless the file has nothing else.
        if len(frame):
            count += 1
            yield frame, reached
    if not count:
        yield frame, 1


def _new_labels(first: pd.DataFrame, blocks: Callable[[], Blocks], options: Options) -> dict[str, Any]:
    """The labels of the columns that ``types`` makes nominal, which takes a pass of its own."""
    asked = [name for name, kind in (options.types or {}).items() if kind == "nominal" and name in first]
    seen = {name: first[name][:0] for name in asked if kind_of(first[name]) != "nominal"}
    for frame, _ in blocks() if seen else ():
        seen = {name: pd.concat([values, frame[name]]).drop_duplicates() for name, values in seen.items()}
    return {
        name: with_types(values.to_frame(), Options(types={name: "nominal"}))[name].cat.categories
        for name, values in seen.items()
    }


def written_format(path: Path) -> str:
    if (format := ending(path)[1:]) not in WRITTEN_FORMATS:
        raise UsageError(f"{path} must end in one of {', '.join(f'.{name}' for name in WRITTEN_FORMATS)}.")
    return format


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
    format = written_format(path := Path(path))
    blocks, rows = map(_with_named_index, frames), 0
    if (first := next(blocks, None)) is None:
        raise UsageError(f"There are no frames to write to {path}.")
    names = first.columns

    def checked() -> Iterator[pd.DataFrame]:
        nonlocal rows
        for frame in blocks:
            if not frame.columns.equals(names):
                raise Fault("the frames do not all have the same columns")
            rows += len(frame)
            yield frame

    rows += len(first)
    writing = Writing(str(first.attrs.get(RELATION, stem(path))) if relation is None else relation, sparse, sheet)
    with blaming(path):
        more = _if_any(checked())
        try:
            if format in BLOCK_WRITERS:
                chunks = BLOCK_WRITERS[format](first, writing, more)
            else:
                chunks = FORMATS[format].chunks(_joined(first, more), writing)
            del first
            _save(chunks, path)
        except (UnicodeEncodeError, UnicodeDecodeError) as error:
            raise Fault(f"the text {error.object[:60]!a} is not valid Unicode") from error
    return rows, len(names)


def _if_any(frames: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame] | None:
    return chain(iter(taken), frames) if (taken := list(islice(frames, 1))) else None


def _joined(first: pd.DataFrame, more: Iterator[pd.DataFrame] | None) -> pd.DataFrame:
    if more is None:
        return first
    whole = pd.concat([first, *more], ignore_index=True)
    whole.attrs = first.attrs
    return whole


def _save(chunks: Iterable[Any], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        # No name or time goes into the gzip header, so the same frame always gives the same bytes.
        packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 4, file, mtime=0) if packed else nullcontext(file) as stream:
            for chunk in chunks:
                check_stop()
                stream.write(chunk)


def _with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    named: list[Any] = [name for name in frame.index.names if name is not None]
    for name in set(named).intersection(frame.columns):
        if not frame.index.get_level_values(name).equals(pd.Index(frame[name])):
            raise DataError(f"The index and a column are both named {name!r}, and differ; rename or drop one.")
        named.remove(name)
    return frame.reset_index(named) if named else frame
