"""The catalogue of UCI datasets: where each original file is, what its columns are, and how to prepare it."""

import os
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.download import Fetcher, Remote
from wekabench.data.frames import DECLARED, RELATION
from wekabench.errors import UsageError, suggest
from wekabench.study.definition import DatasetEntry
from wekabench.study.recipe import apply_recipe
from wekabench.study.sources import find_sources
from wekabench.study.steps import RecipeStep, Strict
from wekabench.weka.settings import cache_folder

SITE = "https://archive.ics.uci.edu"


class Entry(Strict):
    """A table in ``datasets/*.toml``. With ``like = "other"`` it starts from an earlier entry's fields."""

    credit: str
    licence: str = "CC BY 4.0"
    doi: str = ""
    archive: str = ""
    """The dataset's zip at UCI."""
    files: dict[str, str] = {}
    """Each original file's path at UCI, with its SHA-256. Several are joined in this order."""
    read: dict[str, Any] = {"header": False}
    columns: list[str] = []
    """Names for the original columns, if the file has none worth keeping."""
    bundled: str | None = None
    """A bundled dataset that holds the same values, so that nothing need be fetched."""
    from_bundled: list[RecipeStep] = []
    """Steps that turn the bundled dataset into the original."""
    recipe: list[RecipeStep] = []
    """Steps that make the original fit for a sound study. They leave the class last."""
    group: str | None = None

    @property
    def remotes(self) -> list[Remote]:
        return [
            Remote(path, sha256, f"{SITE}/ml/machine-learning-databases/{path}", f"{SITE}/static/public/{self.archive}")
            for path, sha256 in self.files.items()
        ]


@cache
def entries() -> dict[str, Entry]:
    tables: dict[str, Any] = {}
    for path in sorted((Path(__file__).parent / "datasets").glob("*.toml")):
        for name, fields in tomllib.loads(path.read_text("utf-8")).items():
            tables[name] = (tables[fields.pop("like")] if "like" in fields else {}) | fields
    return {name: Entry(**fields) for name, fields in tables.items()}


def entry(name: str) -> Entry:
    if name not in entries():
        raise UsageError(f"The catalogue has no dataset {name!r}; {suggest(name, entries())}")
    return entries()[name]


def fetcher(*, offline: bool = False, progress: bool = True) -> Fetcher:
    """A fetcher for the user's cache and the folder in ``WEKABENCH_MIRROR``."""
    mirror = os.environ.get("WEKABENCH_MIRROR")
    folder = Path(mirror).expanduser() if mirror else None
    return Fetcher(cache=cache_folder() / "uci", mirror=folder, offline=offline, progress=progress)


def study_entry(files: Fetcher, name: str, **fields: Any) -> DatasetEntry:
    """A catalogued dataset as an ordinary entry of a study. Raises ``Unavailable``.

    A ``recipe`` among the fields replaces the catalogue's, and starts from the original with its columns named.
    """
    known = entry(name)
    own = {"recipe": known.recipe, "group": known.group} if "recipe" not in fields else {}
    fields = own | fields
    if known.bundled:
        fields["bundled"], first = known.bundled, known.from_bundled
    else:
        fields["path"], fields["read"], first = files.fetch_joined(known.remotes), known.read, []
    naming = [RecipeStep(names=known.columns)] if known.columns else []
    return DatasetEntry(name=name, **{**fields, "recipe": [*first, *naming, *fields["recipe"]]})


def prepare(dataset: DatasetEntry) -> pd.DataFrame:
    """A study's dataset after its recipe."""
    (source,) = find_sources([dataset])
    frame = apply_recipe(source.load(), dataset.recipe, dataset.target).reset_index(drop=True)
    frame.attrs = {DECLARED: True, RELATION: source.name}
    return frame


def dataset(name: str, *, original: bool = False, offline: bool = False) -> pd.DataFrame:
    """A dataset of the catalogue, prepared by its recipe, with the class last.

    The file comes from the bundled copy, the cache, the folder in ``WEKABENCH_MIRROR`` or, unless ``offline``, UCI.
    With ``original``, the columns are named and nothing else is changed.

    >>> dataset("wine").shape
    (178, 14)
    """
    return prepare(study_entry(fetcher(offline=offline), name, **({"recipe": []} if original else {})))


def datasets(names: Sequence[str] | None = None) -> pd.DataFrame:
    """The catalogue or a part of it, a row for each dataset. ``group`` names a column whose rows belong in one fold."""
    return pd.DataFrame(
        {
            "dataset": name,
            "bundled": known.bundled is not None,
            **known.model_dump(include={"credit", "licence", "doi", "group"}),
            "urls": [remote.url for remote in known.remotes],
            "sha256": list(known.files.values()),
        }
        for name, known in {name: entry(name) for name in names or entries()}.items()
    )
