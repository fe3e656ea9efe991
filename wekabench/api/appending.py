"""Several files' rows as one file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.api.conversion import with_block
from wekabench.data import files
from wekabench.data.atomic import check_not_input, keeping
from wekabench.data.blocks import read_blocks, write_blocks
from wekabench.data.common_header import Outline, merge, outline, under_header
from wekabench.data.faults import blaming, collecting
from wekabench.data.frames import DECLARED, WEIGHT, is_sparse
from wekabench.data.options import check_options
from wekabench.errors import UsageError
from wekabench.progress import progress_bar


@dataclass
class _Survey:
    """What the first pass finds in a file."""

    header: Outline = field(default_factory=dict)
    attrs: dict[Any, Any] = field(default_factory=dict)
    rows: int = 0
    weighted: bool = False
    sparse: bool = False


def append(
    sources: files.StrPath | Iterable[files.StrPath],
    *,
    out: files.StrPath,
    overwrite: bool = False,
    read: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Join the rows of files, and of the data files in folders, matching columns and labels by name.

    Columns and labels keep the order of the first file that has them. A column that is nominal in one file is nominal
    in the result, and one that a file lacks is missing in its rows. Files are read twice, block by block, so they need
    not fit in memory. No Java is started.

    Args:
        out: The file to write, in the format that its ending names.
        overwrite: Replace a file of that name that would change. An input is never replaced.
        read: Options of ``read``.
        progress: Show a bar on a terminal.

    Returns:
        A row for each file, in order: ``source`` and ``rows``.

    Example:
        >>> append(["arff/iris.arff", "arff/iris.arff"], out="twice.arff")["rows"].tolist()
        [150, 150]
    """
    options, paths, out = check_options(read or {}), files.find_files(sources), Path(out)
    if not paths:
        raise UsageError("Name at least one file to append.")
    if out.is_dir() or files.ending(out)[1:] not in files.WRITTEN_FORMATS:
        raise UsageError(f"{out} must be a file that ends in one of .{', .'.join(files.WRITTEN_FORMATS)}.")
    check_not_input(out, paths)
    sizes = [path.stat().st_size + 1 for path in paths]
    with progress_bar("Appending, %", 100, show=progress) as advance:

        def blocks(number: int) -> Iterator[pd.DataFrame]:
            share = 50 * sizes[number] / sum(sizes)
            return read_blocks(paths[number], advance=lambda part: advance(part * share), **options)

        # The second pass gives the same notes.
        with collecting():
            surveys = [_survey(blocks(number)) for number in range(len(paths))]
        with keeping(not overwrite):
            write_blocks(_conformed(paths, surveys, blocks), out, sparse=any(each.sparse for each in surveys))
    return pd.DataFrame({"source": list(map(str, paths)), "rows": [each.rows for each in surveys]})


def _survey(blocks: Iterator[pd.DataFrame]) -> _Survey:
    found = _Survey()
    for frame in blocks:
        header = with_block(found.header, outline(frame)) if found.header else outline(frame)
        weighted, sparse = found.weighted or WEIGHT in frame, found.sparse or is_sparse(frame)
        found = _Survey(header, frame.attrs, found.rows + len(frame), weighted, sparse)
    return found


def _conformed(
    paths: list[Path], surveys: list[_Survey], blocks: Callable[[int], Iterator[pd.DataFrame]]
) -> Iterator[pd.DataFrame]:
    header = merge([each.header for each in surveys])
    attrs = dict(surveys[0].attrs)
    if not all(each.attrs.get(DECLARED) for each in surveys):
        attrs.pop(DECLARED, None)
    weighted = any(each.weighted for each in surveys)
    for number, path in enumerate(paths):
        for frame in blocks(number):
            with blaming(path):
                frame = under_header(frame, header)
            if weighted and WEIGHT not in frame:
                frame = pd.concat([frame, pd.Series(1.0, frame.index, name=WEIGHT)], axis=1)
            frame.attrs = attrs
            yield frame
