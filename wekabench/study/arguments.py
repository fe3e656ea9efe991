"""From the arguments of ``run`` to a plan."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from wekabench.data.bundled import DEFAULT_STUDY
from wekabench.data.frames import label_text
from wekabench.errors import UsageError
from wekabench.learners.base import Learner
from wekabench.learners.registry import is_estimator
from wekabench.study.command import repeat_command
from wekabench.study.definition import DatasetEntry, Study, define, read_study
from wekabench.study.inputs import as_frame, is_path, target_of
from wekabench.study.options import StudyOptions
from wekabench.study.plan import Plan
from wekabench.weka.specs import as_spec

_OF_DATASETS = ("target", "task", "group", "keep_identifiers", "read")
_PLAIN = ("noise_in", "folds", "repeats", "seed", "engine")


class Variant:
    """How a command sets its study up. This is ``run``'s way; an experiment derives its own."""

    name: ClassVar[str] = "run"
    #: For the fields that the user leaves out.
    defaults: ClassVar[dict[str, Any]] = {}

    @property
    def words(self) -> list[object]:
        """The command's own options, for the shell."""
        return []

    def adjust(self, study: Study) -> dict[str, Any]:
        """The fields to change, once the user's are known."""
        return {}


def make_plan(data: Any, options: StudyOptions, variant: Variant | None = None) -> Plan:
    """A plan from data in any of the forms that ``run`` takes."""
    sources, variant = _named(data), variant or Variant()
    study_files = [Path(source) for _, source in sources if is_path(source) and Path(source).suffix.lower() == ".toml"]
    if study_files and len(sources) > 1:
        raise UsageError(f"{study_files[0]} is a study file, so it must be the only path; list the data inside it.")
    datasets = [{"bundled": name} for name in DEFAULT_STUDY] if data is None else [_dataset(*pair) for pair in sources]
    written = read_study(study_files[0]) if study_files else {"datasets": datasets}
    declared, said = variant.defaults | written, written | _overrides(options, written)
    study = define(fields := declared | said)
    command = ""
    if all(name is None and is_path(path) for name, path in sources):
        start = [variant.name, *variant.words, *(path for _, path in sources), "--out", options.out or "results"]
        command = repeat_command(start, define(declared), study)
    return Plan(define(fields | variant.adjust(study)), command, from_file=bool(study_files), said=said.keys())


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
        "costs": _by_label,
    }
    return {
        "datasets": [{**dict(entry), **for_all} for entry in declared["datasets"]],
        "limits": {**declared.get("limits", {}), **limits, **({"jobs": None} if options.jobs == -1 else {})},
        **{name: read(given[name]) for name, read in read_as.items() if name in given},
    }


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


def _by_label(costs: Any) -> Any:
    """Costs from a frame with actual classes down, or from dicts, under labels that may be numbers or booleans."""
    rows = costs.to_dict("index") if hasattr(costs, "columns") else costs
    return {label_text(label): _by_label(row) for label, row in rows.items()} if isinstance(rows, Mapping) else rows


def _dataset(name: str | None, source: Any) -> Any:
    if isinstance(source, Mapping | DatasetEntry):
        return {**dict(source), **({"name": name} if name else {})}
    if is_path(source):
        return {"name": name, "path": Path(source)}
    return {"name": name, "frame": as_frame(source), "target": target_of(source, None)}


def _text(scheme: Any) -> str:
    return scheme if isinstance(scheme, str) else scheme.spec if isinstance(scheme, Learner) else str(as_spec(scheme))


def _entry(name: str | None, scheme: Any) -> Any:
    if isinstance(scheme, Mapping):
        return {"name": name, **scheme}
    return {"name": name, **({"estimator": scheme} if is_estimator(scheme) else {"spec": _text(scheme)})}
