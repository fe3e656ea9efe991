"""A part of a study under other names, as a paper wants it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from wekabench.errors import UsageError, suggest
from wekabench.measures.names import NONE, method_name
from wekabench.study.records import Cell, Manifest

#: A classifier and an ensemble, as tables show them.
Method = tuple[str, str]


def method_of(cell: Cell) -> Method:
    return cell.names["classifier"], cell.ensemble


def _names(cell: Cell) -> dict[str, set[str]]:
    """What each option may call a cell. A classifier's own name stands for it at every level of noise."""
    return {
        "datasets": {cell.dataset},
        "methods": {method_name(*method_of(cell))},
        "classifiers": {cell.classifier, cell.names["classifier"]},
        "ensembles": {cell.ensemble},
    }


def known_names(manifest: Manifest) -> list[str]:
    """All that can be renamed."""
    names = (name for cell in manifest.cells for some in _names(cell).values() for name in sorted(some))
    return [name for name in dict.fromkeys(names) if name != NONE]


@dataclass(frozen=True)
class Selection:
    """Which cells to keep, in which order, and what to call them. Every name is the study's own."""

    datasets: Sequence[str] | None = None
    methods: Sequence[str] | None = None
    classifiers: Sequence[str] | None = None
    #: The plain classifiers stay, as in a study.
    ensembles: Sequence[str] | None = None
    rename: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> Self:
        """Takes its own options out of ``options``."""
        given = {one.name: options.pop(one.name, None) for one in fields(cls)}
        if not isinstance(rename := given.pop("rename") or {}, Mapping):
            raise UsageError("rename takes a dict from the study's names to new ones, such as {'J48': 'C4.5'}.")
        lists = {k: [v] if isinstance(v, str) else list(v) for k, v in given.items() if v is not None}
        return cls(**lists, rename=dict(rename))

    def __bool__(self) -> bool:
        return self != Selection()

    def applied_to(self, manifest: Manifest) -> tuple[Manifest, dict[Method, str]]:
        """The plan of the part, and the methods in it that have a name of their own."""
        known = known_names(manifest)
        for old, new in self.rename.items():
            if old not in known:
                raise UsageError(f"The study has nothing named {old!r} to rename; {suggest(str(old), known)}")
            if not isinstance(new, str) or new.strip() in ("", NONE):
                raise UsageError(f"{old} cannot be renamed to {new!r}.")
        kept = self._kept(manifest.cells)
        cells = tuple(map(self._renamed, kept))
        pairs = {method_of(new): old for old, new in zip(kept, cells, strict=True)}
        labels = {
            method: self.rename[name]
            for method, old in pairs.items()
            if (name := method_name(*method_of(old))) in self.rename and name != old.classifier
        }
        datasets = dict.fromkeys(cell.dataset for cell in kept)
        _check_distinct(map(self._new, datasets))
        _check_distinct(map(self.new_name, {method_of(cell): cell for cell in kept}.values()))
        infos = {info.name: info for info in manifest.datasets}
        named = tuple(replace(infos[name], name=self._new(name)) for name in datasets)
        return replace(manifest, cells=cells, datasets=named), labels

    def new_name(self, cell: Cell) -> str:
        """Of a cell's method."""
        return self.rename.get(method_name(*method_of(cell))) or method_name(*method_of(self._renamed(cell)))

    def _new(self, name: str) -> str:
        return self.rename.get(name, name)

    def _renamed(self, cell: Cell) -> Cell:
        dataset, classifier, ensemble = map(self._new, (cell.dataset, cell.classifier, cell.ensemble))
        return replace(cell, dataset=dataset, classifier=classifier, ensemble=ensemble)

    def _kept(self, cells: Sequence[Cell]) -> list[Cell]:
        rows = [(cell, _names(cell)) for cell in cells]
        orders = {}
        for option in ("datasets", "methods", "classifiers", "ensembles"):
            known = dict.fromkeys(name for _, names in rows for name in sorted(names[option]))
            asked = getattr(self, option)
            for name in asked or ():
                if name not in known:
                    raise UsageError(f"The study has no {option[:-1]} named {name!r}; {suggest(str(name), known)}")
            if asked is not None or option == "datasets" or (option == "classifiers" and self.methods is None):
                order = known if asked is None else dict.fromkeys([NONE] * (option == "ensembles") + list(asked))
                orders[option] = {name: place for place, name in enumerate(order)}
        placed = []
        for cell, names in rows:
            places = [[order[name] for name in names[option] if name in order] for option, order in orders.items()]
            if all(places):
                placed.append((list(map(max, places)), cell))
        if not placed:
            raise UsageError("No cell of the study is among those chosen.")
        return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]


def _check_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise UsageError(f"After renaming, two things would be named {name!r}.")
        seen.add(name)
