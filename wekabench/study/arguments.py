"""From the arguments of ``run`` to a plan."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

from wekabench.data.bundled import DEFAULT_STUDY
from wekabench.data.files import stem
from wekabench.errors import UsageError
from wekabench.learners.base import Learner
from wekabench.learners.costs import as_costs
from wekabench.learners.registry import is_estimator
from wekabench.learners.search import Tuned
from wekabench.study.command import repeat_command
from wekabench.study.definition import DatasetEntry, Study, define, read_study
from wekabench.study.inputs import as_frame, is_path, target_of
from wekabench.study.options import StudyOptions
from wekabench.study.plan import Plan
from wekabench.weka.specs import as_spec

_OF_DATASETS = ("target", "task", "group", "keep_identifiers", "read")
_PLAIN = ("noise_in", "folds", "repeats", "seed", "engine", "split", "preserve_order", "rolling", "order_by", "tune")
#: The ways of testing, each with the field that goes with it.
_WAYS = {"folds": "", "cv": "", "test": "", "split": "preserve_order", "rolling": "order_by"}


class Variant:
    """How a command sets its study up. This is ``run``'s way; an experiment derives its own."""

    name: ClassVar[str] = "run"
    #: For the fields that the user leaves out.
    defaults: ClassVar[dict[str, Any]] = {}

    @property
    def words(self) -> list[object]:
        """The command's own options, for the shell."""
        return []

    @property
    def record(self) -> dict[str, Any]:
        """What the stored study keeps of the command, for its page and its answer."""
        return {}

    def adjust(self, study: Study) -> dict[str, Any]:
        """The fields to change, once the user's are known."""
        return {}


def make_plan(data: Any, options: StudyOptions, variant: Variant | None = None) -> Plan:
    """A plan from data in any of the forms that ``run`` takes."""
    if isinstance(options.cv, Integral) and options.folds is None:
        options = replace(options, cv=None, folds=int(options.cv))
    sources, variant = _named(data), variant or Variant()
    study_files = [Path(source) for _, source in sources if is_path(source) and Path(source).suffix.lower() == ".toml"]
    if study_files and len(sources) > 1:
        raise UsageError(f"{study_files[0]} is a study file, so it must be the only path; list the data inside it.")
    datasets = [{"bundled": name} for name in DEFAULT_STUDY] if data is None else [_dataset(*pair) for pair in sources]
    written = read_study(study_files[0]) if study_files else {"datasets": datasets}
    declared, said = variant.defaults | written, written | _overrides(options, written)
    fields = declared | said
    # A way of testing that the user chooses takes the place of the one that the file or the experiment has.
    if chosen := {way for way in _WAYS if getattr(options, way) is not None} or _WAYS.keys() & written.keys():
        others = {name for way, companion in _WAYS.items() if way not in chosen for name in (way, companion)}
        fields = {
            name: value for name, value in fields.items() if name not in others or vars(options)[name] is not None
        }
    study = define(fields)
    command = ""
    if all(name is None and is_path(path) for name, path in sources):
        start = [variant.name, *variant.words, *(path for _, path in sources), "--out", options.out or "results"]
        command = repeat_command(start, define(declared), study)
    study = define(fields | variant.adjust(study))
    return Plan(study, command, from_file=bool(study_files), said=said.keys(), experiment=variant.record)


def _overrides(options: StudyOptions, declared: dict[str, Any]) -> dict[str, Any]:
    """The fields of a study that the options set."""
    given = {name: value for name, value in vars(options).items() if value is not None}
    for_all = {name: given[name] for name in _OF_DATASETS if name in given}
    limits = {field: given[name] for name, field in (("time_limit", "seconds"), ("jobs", "jobs")) if name in given}
    read_as: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(_PLAIN, lambda value: value),
        **dict.fromkeys(("classifiers", "ensembles"), lambda schemes: [_entry(*pair) for pair in _named(schemes)]),
        "filters": lambda filters: [_text(spec) for spec in each_of(filters)],
        "noise": each_of,
        "costs": as_costs,
        "cv": lambda cv: list(cv) if isinstance(cv, Iterator) else cv,
    }
    return {
        "datasets": [{**dict(entry), **for_all, **test} for entry, test in _tests(declared["datasets"], options.test)],
        "limits": {**declared.get("limits", {}), **limits, **({"jobs": None} if options.jobs == -1 else {})},
        **{name: read(given[name]) for name, read in read_as.items() if name in given},
    }


def _tests(entries: list[Any], tests: Any) -> list[tuple[Any, dict[str, Any]]]:
    """Each dataset with its test data, which are given in the same order or by the datasets' names."""
    if not (given := _named(tests)):
        return [(entry, {}) for entry in entries]
    names = [one.get("name") or one.get("bundled") or stem(one.get("path") or "") for one in map(dict, entries)]
    by_name = dict(given)
    if len(given) != len(entries) or (None not in by_name and by_name.keys() != set(names)):
        raise UsageError(f"Give test data for each of the {len(entries)} datasets, in their order or by their names.")
    found = [test for _, test in given] if None in by_name else [by_name[name] for name in names]
    return [(entry, {"test": test}) for entry, test in zip(entries, found, strict=True)]


def _named(things: Any) -> list[tuple[str | None, Any]]:
    """One thing, a list of them or a dict of them by name, as pairs."""
    if isinstance(things, Mapping):
        return [(str(name), thing) for name, thing in things.items()]
    if things is None:
        return []
    single = isinstance(things, str) or any(hasattr(things, name) for name in ("columns", "jobject", "get_params"))
    return [(None, thing) for thing in ([things] if single or not hasattr(things, "__iter__") else things)]


def each_of(things: Any) -> list[Any]:
    return [thing for _, thing in _named(things)]


def _dataset(name: str | None, source: Any) -> Any:
    if isinstance(source, Mapping | DatasetEntry):
        return {**dict(source), **({"name": name} if name else {})}
    if is_path(source):
        return {"name": name, "path": Path(source)}
    return {"name": name, "frame": as_frame(source), "target": target_of(source, None)}


def _text(scheme: Any) -> str:
    return scheme if isinstance(scheme, str) else scheme.spec if isinstance(scheme, Learner) else str(as_spec(scheme))


def _entry(name: str | None, scheme: Any) -> Any:
    if isinstance(scheme, Tuned):
        filters, search = [_text(spec) for spec in each_of(scheme.filters)], scheme.search
        return {**_entry(name, scheme.classifier), **({"filters": filters} if filters else {}), "tune": search.fields}
    if isinstance(scheme, Mapping):
        return {"name": name, **scheme}
    return {"name": name, **({"estimator": scheme} if is_estimator(scheme) else {"spec": _text(scheme)})}
