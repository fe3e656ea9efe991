"""One dataset as training and test files."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data import files
from wekabench.data.atomic import check_not_input, keeping
from wekabench.data.dataset import CLASSIFICATION, TASKS, Dataset, Task, target_name
from wekabench.data.faults import collecting
from wekabench.data.frame_tables import decode, encode
from wekabench.data.frames import RELATION, TARGET, is_sparse
from wekabench.data.options import Options, check_options
from wekabench.data.retyping import with_types
from wekabench.data.table import Rows, Table
from wekabench.errors import UsageError, suggest
from wekabench.progress import progress_bar
from wekabench.resampling.folds import check_whole, draw_folds
from wekabench.resampling.shares import draw_share

#: Leave-one-out on a large file would fill the disk.
_MOST_FOLDS = 1000


def split(
    data: files.StrPath | pd.DataFrame,
    *,
    out: files.StrPath,
    folds: int | None = None,
    split: float | None = None,
    seed: int = 1,
    stratify: bool = False,
    preserve_order: bool = False,
    target: str | int | None = None,
    task: Task | None = None,
    group: str | int | None = None,
    to: str = "arff",
    overwrite: bool = False,
    read: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Write the folds or the split that ``evaluate`` uses, as training and test files with one header.

    The rows and their order are those of ``evaluate`` with the same options. No Java is started.

    Args:
        data: A path or a frame.
        out: The folder to write to. The files are ``iris-01of10-train.arff`` and so on, or ``iris-train.arff`` and
            ``iris-test.arff`` for a percentage.
        folds: The folds of a cross-validation, stratified if the target holds classes; 10 unless ``split`` is given.
        split: The percentage of rows to train on, such as 66.
        seed: Shuffles the rows, as Weka's ``-s`` does.
        stratify: Keep the classes in proportion in a percentage split too, as Weka and ``evaluate`` do not.
        preserve_order: Split without shuffling.
        target: A column's name, or its number counted from 1. The last column unless given.
        task: ``"classification"`` or ``"regression"``, where the target allows both.
        group: A column whose rows stay on one side. It is kept in the files.
        to: A format that ``write`` takes, with ``.gz`` if wished.
        overwrite: Replace files of the same names that would change. The input is never replaced.
        read: Options of ``read``.
        progress: Show a bar on a terminal.

    Returns:
        A row for each fold: ``fold``, the paths ``train`` and ``test``, ``train_rows`` and ``test_rows``.

    Example:
        >>> split("arff/iris.arff", folds=3, out="folds")["test_rows"].tolist()
        [50, 50, 50]
    """
    _check_choices(folds, split, seed, preserve_order)
    if (to := to.lower().lstrip(".")).removesuffix(".gz") not in files.WRITTEN_FORMATS:
        raise UsageError(f"Files cannot be written as {to!r}; {suggest(to, files.WRITTEN_FORMATS)}")
    if (out := Path(out)).exists() and not out.is_dir():
        raise UsageError(f"{out} is a file, and the outputs need a folder.")
    if not isinstance(data, str | os.PathLike | pd.DataFrame):
        raise UsageError(f"Data must be a DataFrame or a path, not a {type(data).__name__}.")
    source = None if isinstance(data, pd.DataFrame) else Path(data)
    frame = data if isinstance(data, pd.DataFrame) else files.read(data, **check_options(read or {}))
    name = "data" if source is None else source.resolve().name if source.is_dir() else files.stem(source)

    by_class = split is None or stratify
    frame, classes, groups = _settled(frame, target, task, group, by_class=by_class, classes_only=stratify)
    frame.attrs.setdefault(RELATION, name)
    if split is None:
        drawn = draw_folds(classes.y, len(classes.header.labels), 10 if folds is None else folds, seed, groups)
        stems = [f"{name}-{number:0{len(str(len(drawn)))}}of{len(drawn)}" for number in range(1, len(drawn) + 1)]
    else:
        y = classes.y if stratify else None
        drawn, stems = [draw_share(len(frame), split, None if preserve_order else seed, y, groups)], [name]

    parts: dict[Path, Rows] = {}
    report = []
    for number, (stem, fold) in enumerate(zip(stems, drawn, strict=True), 1):
        train, test = out / f"{stem}-train.{to}", out / f"{stem}-test.{to}"
        parts |= {train: fold.train, test: fold.test}
        report.append((number, str(train), str(test), len(fold.train), len(fold.test)))
    for path in parts:
        check_not_input(path, [source])
    _write(frame, parts, overwrite=overwrite, progress=progress)
    return pd.DataFrame(report, columns=["fold", "train", "test", "train_rows", "test_rows"])


def _check_choices(folds: int | None, split: float | None, seed: int, preserve_order: bool) -> None:
    check_whole("seed", seed)
    if folds is not None:
        check_whole("folds", folds)
        if split is not None:
            raise UsageError("Choose one of folds and split.")
        if folds > _MOST_FOLDS:
            raise UsageError(f"At most {_MOST_FOLDS:,} folds are written as files, not {folds:,}.")
    if split is not None and (not isinstance(split, Real) or 0 < split < 1):
        raise UsageError(f"The split is a percentage such as 66, not {split!r}.")
    if preserve_order and split is None:
        raise UsageError("Only a split can preserve the order of the rows.")


def _settled(
    frame: pd.DataFrame,
    target: str | int | None,
    task: Task | None,
    group: str | int | None,
    *,
    by_class: bool,
    classes_only: bool,
) -> tuple[pd.DataFrame, Table, Rows | None]:
    """The frame as the files hold it, its target alone as a table, and its groups."""
    # A plain split does not look at the target, so it need not ask what whole numbers there mean.
    possible = CLASSIFICATION if classes_only else TASKS if by_class else frozenset[Task]({"regression"})
    dataset = Dataset.of(frame, possible, target=target, task=task, group=group)
    frame = dataset.frame.rename(columns=str)
    if dataset.task == "classification":
        with_types(frame, Options(types={dataset.target: "nominal"}))
    if dataset.target != target_name(frame):
        frame.attrs[TARGET] = dataset.target
    return frame, encode(frame[[dataset.target]], dataset.target), dataset.groups


def _write(frame: pd.DataFrame, parts: dict[Path, Rows], *, overwrite: bool, progress: bool) -> None:
    # pandas would spread out each sparse column to take rows from it.
    table = encode(frame) if is_sparse(frame) else None
    # Files that are there go first, so that a refusal to change one leaves no mixture of two splits.
    paths = sorted(parts, key=lambda path: not path.exists())
    with keeping(not overwrite), progress_bar("Writing", len(paths), show=progress) as advance:
        for number, path in enumerate(paths):
            part = frame.take(parts[path]) if table is None else decode(table.take(parts[path]))
            part.attrs = frame.attrs
            # What is said of one file holds for all.
            with collecting() if number else nullcontext():
                files.write(part, path)
            advance(1)
