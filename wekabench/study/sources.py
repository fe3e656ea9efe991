"""A study's datasets: found, named, checksummed and loaded."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from wekabench.data.bundled import bundled
from wekabench.data.files import checksum, find_files, read, stem
from wekabench.data.frame_tables import encode
from wekabench.errors import UsageError
from wekabench.study.definition import DatasetEntry
from wekabench.study.store import FILE, open_store


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    entry: DatasetEntry
    path: Path | None

    @cached_property
    def sha256(self) -> str:
        if self.path is None:
            return encode(self.entry.frame).digest
        return checksum(self.path)

    @property
    def identity(self) -> list[object]:
        """All that decides the loaded data, found without parsing a file."""
        if self.path is None:
            context: object = sorted(map(repr, self.entry.frame.attrs.items()))
        else:
            beside = (path for path in self.path.parent.iterdir() if path.suffix.lower() == ".names")
            names = sorted(path for path in beside if path.stem.lower() == stem(self.path).lower())
            context = [str(self.path), *(hashlib.sha256(path.read_bytes()).hexdigest() for path in names)]
        return [self.name, self.sha256, context]

    def load(self) -> pd.DataFrame:
        frame: pd.DataFrame = self.entry.frame if self.path is None else read(self.path, **self.entry.read)
        return frame


def find_sources(entries: Sequence[DatasetEntry]) -> list[Source]:
    found: list[tuple[DatasetEntry, Path | None]] = []
    for entry in entries:
        if entry.path is None:
            found.append((entry, bundled(entry.bundled) if entry.bundled else None))
            continue
        paths = _data_files(entry.path)
        if entry.name and len(paths) > 1:
            raise UsageError(
                f"The dataset {entry.name!r} is a folder of {len(paths)} files, so it cannot have one name."
            )
        found.extend((entry, path) for path in paths)
    names = [entry.name or (stem(path) if path else f"data{n}") for n, (entry, path) in enumerate(found, 1)]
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
