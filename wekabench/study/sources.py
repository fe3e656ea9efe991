"""A study's datasets: found, named, checksummed and loaded."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.bundled import bundled
from wekabench.data.dataset import target_name
from wekabench.data.files import checksum, find_files, read, stem
from wekabench.data.frame_tables import encode
from wekabench.data.frames import RELATION
from wekabench.errors import DataError, UsageError
from wekabench.study.definition import DatasetEntry
from wekabench.study.inputs import as_frame, is_path
from wekabench.study.store import FILE, open_store


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    entry: DatasetEntry
    path: Path | None

    @cached_property
    def sha256(self) -> str:
        return _checksum(self.path or self.entry.frame)

    @property
    def identity(self) -> list[object]:
        """All that decides the loaded data, found without parsing a file."""
        if self.path is None:
            context: object = sorted(map(repr, self.entry.frame.attrs.items()))
        else:
            beside = (path for path in self.path.parent.iterdir() if path.suffix.lower() == ".names")
            names = sorted(path for path in beside if path.stem.lower() == stem(self.path).lower())
            context = [str(self.path), *(hashlib.sha256(path.read_bytes()).hexdigest() for path in names)]
        test = self.entry.test
        return [self.name, self.sha256, context, *([] if test is None else [_checksum(test)])]

    def load(self) -> pd.DataFrame:
        frame: pd.DataFrame = self.entry.frame if self.path is None else read(self.path, **self.entry.read)
        return frame


def _checksum(data: Any) -> str:
    if is_path(data) and not Path(data).exists():
        raise DataError(f"{data} does not exist.")
    return checksum(Path(data)) if is_path(data) else encode(as_frame(data)).digest


def _frame_name(entry: DatasetEntry) -> str:
    """The relation that it was read with, less the filters that Weka adds to that; or else its target."""
    relation = str(entry.frame.attrs.get(RELATION, "")).partition("-weka.")[0]
    return relation or (entry.target if isinstance(entry.target, str) else target_name(entry.frame))


def find_sources(entries: Sequence[DatasetEntry]) -> list[Source]:
    found: list[tuple[DatasetEntry, Path | None]] = []
    for entry in entries:
        if entry.path is None:
            found.append((entry, bundled(entry.bundled) if entry.bundled else None))
            continue
        paths = _data_files(entry.path)
        if entry.test is not None and len(paths) > 1:
            raise UsageError(f"{entry.path} holds {len(paths)} files, so one test file cannot be for all of them.")
        if entry.name and len(paths) > 1:
            raise UsageError(
                f"The dataset {entry.name!r} is a folder of {len(paths)} files, so it cannot have one name."
            )
        found.extend((entry, path) for path in paths)
    names = [entry.name or (stem(path) if path else _frame_name(entry)) for entry, path in found]
    clashing = [
        names.count(name) > 1 and not (entry.name or path) for name, (entry, path) in zip(names, found, strict=True)
    ]
    names = [f"{name} {n}" if clash else name for n, (name, clash) in enumerate(zip(names, clashing, strict=True), 1)]
    # Files that share a stem get as much of their paths as sets them apart.
    for parts in (1, 2, 3):
        counts = Counter(names)
        names = [
            "/".join(path.resolve().parts[-parts:]) if counts[name] > 1 and path and not entry.name else name
            for name, (entry, path) in zip(names, found, strict=True)
        ]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"The study has the dataset {twice[0]!r} twice; remove one or give it another name.")
    return [Source(name, entry, path) for name, (entry, path) in zip(names, found, strict=True)]


def _data_files(searched: Path) -> list[Path]:
    """Results that are kept in or below a data folder hold tables, but no datasets."""
    paths = find_files([searched])
    ours: set[Path] = set()
    if (searched / FILE).exists():
        with open_store(searched) as store:
            ours = {searched / name for name in store.claimed()}
    return [
        path
        for path in paths
        if path not in ours
        and not any((folder / FILE).exists() for folder in path.parents if searched in folder.parents)
    ]
