"""Opitz and Maclin's design as ordinary studies: trees, networks and noise, and one on the scaling of inputs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wekabench.data.files import find_files, read, stem
from wekabench.data.table import Table
from wekabench.errors import UsageError
from wekabench.experiments.published import catalogue
from wekabench.experiments.published.study import TOP, Planned, Request, figures, gather, study_fields
from wekabench.study.definition import DatasetEntry
from wekabench.study.keys import checksum
from wekabench.study.plan import Plan, PlannedCell
from wekabench.study.records import Manifest
from wekabench.study.steps import RecipeStep

NAME = "opitz-maclin"
#: The size of every ensemble in the paper's table.
MEMBERS = 25
SCALING = "scaling"
#: The datasets of each study in the quick subset.
QUICK = {
    "trees": ["iris", "kr-vs-kp", "labor", "segmentation", "sonar", "soybean", "vehicle"],
    "networks": ["iris", "labor", "sonar", "vehicle"],
    "noise": ["iris", "vehicle"],
}


def design(*, full: bool, supplied: Sequence[str] = ()) -> dict[str, dict[str, Any]]:
    """The fields of the studies ``trees``, ``networks`` and ``noise``, with datasets by name.

    The quick subset has fewer datasets, one repeat, and curves that end at the table's size. Supplied datasets
    join the trees, and in the whole design the networks too.
    """
    studies = {part: study_fields(f"{NAME}-{part}") for part in QUICK}
    for part, fields in studies.items():
        names = [entry["name"] for entry in fields["datasets"]] if full else QUICK[part]
        joining = supplied if part == "trees" or (full and part == "networks") else ()
        fields["datasets"] = sorted({*names, *joining})
        fields["name"] = f"Opitz and Maclin (1999), {'the whole design' if full else 'a quick subset'}: {part}"
        if not full:
            fields["repeats"] = 1
            for sweep in (entry["sweep"] for entry in fields["ensembles"] if "sweep" in entry):
                sweep["I"] = [size for size in sweep["I"] if size <= MEMBERS]
    return studies


def uncatalogued() -> list[str]:
    """The datasets that have published errors and that only the user can supply."""
    return [name for name in figures(NAME)["dataset"].unique() if name not in catalogue.entries()]


def supplied_datasets(paths: Sequence[Path]) -> dict[str, Path]:
    """The user's files, by the paper's names. A folder gives only those that the catalogue lacks."""
    found: dict[str, Path] = {}
    for path in paths:
        names = uncatalogued() if path.is_dir() else list(figures(NAME)["dataset"].unique())
        files = [(name, file) for file in find_files([path]) if (name := stem(file).lower()) in names]
        if not files:
            fault = "holds no file named" if path.is_dir() else "is not named"
            raise UsageError(f"{path} {fault} after one of these datasets of the paper: {', '.join(names)}.")
        for name, file in files:
            first = found.setdefault(name, file.resolve())
            if first != file.resolve():
                raise UsageError(f"Both {first} and {file} would be the dataset {name}; give only one.")
    return found


def _entry(name: str, path: Path) -> DatasetEntry:
    """A user's file without its names for the rows.

    A few of splice's names repeat, so they do not pass for an identifier, and a network would get an input for each.
    """
    labels = read(path).iloc[:, :-1].select_dtypes(exclude="number")
    names: list[str | int] = [str(column) for column in labels if labels[column].nunique() > 0.9 * len(labels)]
    return DatasetEntry(name=name, path=path, recipe=[RecipeStep(drop=names)] if names else [])


def network_options(table: Table) -> str:
    """The fewest hidden units that the paper's rule allows, and the middle of its range of epochs."""
    header = table.header
    features = (one for one in header.attributes if one is not header.target_attribute and not one.placeholder)
    inputs = sum(len(one.labels) if len(one.labels) > 2 else 1 for one in features)
    hidden = max(5, len(header.labels), math.ceil(inputs / 10))
    return f"-H {hidden} -N {70 if len(table) < 250 else 40 if len(table) <= 500 else 30}"


class JoinedPlan(Plan):
    """Studies that differ in their datasets and options, run as one so that they share workers and a report."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self.study = plans[0].study
        self._plans = plans

    @cached_property
    def digest(self) -> str:
        return checksum([plan.digest for plan in self._plans])

    @cached_property
    def work(self) -> list[PlannedCell]:
        return [work for plan in self._plans for work in plan.work]

    @cached_property
    def manifest(self) -> Manifest:
        datasets = tuple(info for plan in self._plans for info in plan.manifest.datasets)
        cells = tuple(work.cell for work in self.work)
        return replace(self._plans[0].manifest, digest=self.digest, datasets=datasets, cells=cells)


def opitz_maclin_plan(request: Request) -> Planned:
    """The plan on those of the datasets that can be had."""
    supplied = supplied_datasets(request.data)
    studies = design(full="--full" in request.words, supplied=list(supplied))
    wanted = studies["trees"]["datasets"]
    found, unavailable = gather(({"name": name} for name in wanted if name not in supplied), request)
    datasets = {str(entry.name): entry for entry in found} | {
        name: _entry(name, path) for name, path in supplied.items()
    }

    def plan(part: str, names: Sequence[str], **fields: Any) -> Plan:
        entries = [datasets[name].model_copy(update={"task": "classification"}) for name in names]
        return request.plan({**studies[part], **fields, "datasets": entries})

    plans = {TOP: plan("trees", sorted(datasets))}
    tables = {work.cell.dataset: work.table for work in plans[TOP].work}
    # The paper does not say how inputs were scaled. Weka's -1..1 fills the table, and one network also tries 0..1.
    studies[SCALING] = studies["networks"] | {
        "name": studies["networks"]["name"] + " with inputs from 0 to 1",
        "classifiers": [
            one | {"spec": f"{one['spec']} -I", "filters": ["Normalize"]} for one in studies["networks"]["classifiers"]
        ],
        "ensembles": [],
    }
    for part in ("networks", "noise", SCALING):
        (network,) = studies[part]["classifiers"]
        each = [
            plan(part, [name], classifiers=[{**network, "spec": f"{network['spec']} {network_options(table)}"}])
            for name, table in tables.items()
            if name in studies[part]["datasets"]
        ]
        if each:
            plans[part] = JoinedPlan(each)
    return Planned(plans, unavailable)
