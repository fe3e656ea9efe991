"""From the arguments of ``run`` to a plan."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wekabench.data.bundled import DEFAULT_STUDY
from wekabench.data.frames import label_text
from wekabench.errors import UsageError
from wekabench.learners.command import shell_text
from wekabench.learners.costs import cost_texts
from wekabench.learners.ensembles import is_estimator
from wekabench.study.definition import DatasetEntry, Study, define, read_study
from wekabench.study.inputs import as_frame, is_path, target_of
from wekabench.study.plan import Plan
from wekabench.weka.specs import Role, resolve

_OF_DATASETS = ("target", "task", "group", "keep_identifiers", "read")
_LIMITS = {"time_limit": "seconds", "jobs": "jobs"}
_LISTS = {"classifiers": "--classifier", "ensembles": "--ensemble", "filters": "--filter"}


def make_plan(
    data: Any,
    *,
    out: str | Path | None = None,
    defaults: Mapping[str, Any] | None = None,
    adjust: Callable[[Study], dict[str, Any]] | None = None,
    command: Sequence[object] = ("run",),
    **arguments: Any,
) -> Plan:
    """A plan from data in any of the forms that ``run`` takes. Arguments that are None keep their defaults.

    Besides those of ``run``, any field of a study file may be an argument. An experiment gives ``defaults`` for
    the fields that are left out, ``adjust`` for those that it changes, and the first words of its ``command``.
    """
    given = {name: value for name, value in arguments.items() if value is not None}
    sources = _named(data)
    study_files = [Path(source) for _, source in sources if is_path(source) and Path(source).suffix.lower() == ".toml"]
    if study_files and len(sources) > 1:
        raise UsageError(f"{study_files[0]} is a study file, so it must be the only path; list the data inside it.")
    if study_files:
        fields = read_study(study_files[0])
    elif data is None:
        fields = {"datasets": [{"bundled": name} for name in DEFAULT_STUDY]}
    else:
        fields = {"datasets": [_dataset(name, source) for name, source in sources]}
    if "noise" in given:
        given["noise"] = each_of(given["noise"])
    if "costs" in given:
        given["costs"] = define({"datasets": ["."], "costs": _by_label(given["costs"])}).costs
    shell = _command(command, sources, out, given)
    for_all = {name: given.pop(name) for name in _OF_DATASETS if name in given}
    fields["datasets"] = [{**dict(entry), **for_all} for entry in fields["datasets"]]
    limits = {field: given.pop(name) for name, field in _LIMITS.items() if name in given}
    if limits.get("jobs") == -1:
        limits["jobs"] = None
    fields["limits"] = {**fields.get("limits", {}), **limits}
    for name in ("classifiers", "ensembles"):
        if name in given:
            given[name] = [_entry(label, scheme) for label, scheme in _named(given[name])]
    if "filters" in given:
        given["filters"] = [_spec(spec, "filter") for spec in each_of(given["filters"])]
    fields = {**(defaults or {}), **fields, **given}
    study = define(fields)
    return Plan(define(fields | adjust(study)) if adjust else study, shell, from_file=bool(study_files))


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


def _spec(scheme: Any, role: Role) -> Any:
    """Text stays as typed, so that an unchanged study starts no Java."""
    return scheme if isinstance(scheme, str) else resolve(scheme, role)


def _entry(name: str | None, scheme: Any) -> Any:
    if isinstance(scheme, Mapping):
        return {"name": name, **scheme}
    return {"name": name, **({"estimator": scheme} if is_estimator(scheme) else {"spec": _spec(scheme, "classifier")})}


def _command(
    start: Sequence[object], sources: list[tuple[str | None, Any]], out: str | Path | None, given: dict[str, Any]
) -> str:
    """The same study as a shell command; empty if part of it exists only in Python."""
    lists = {flag: _named(given[name]) for name, flag in _LISTS.items() if name in given}
    if not all(name is None and is_path(thing) for pairs in (sources, *lists.values()) for name, thing in pairs):
        return ""
    words = ["wekabench", *start, *(path for _, path in sources), "--out", out or "results"]
    for flag, pairs in lists.items():
        words += [word for _, spec in pairs or [(None, "none")] * (flag == "--ensemble") for word in (flag, spec)]
    for name, value in given.items():
        if name == "read":
            words += [word for pair in _read_pairs(value) for word in ("--read", pair)]
        elif name == "noise":
            words += [word for level in value for word in ("--noise", level)]
        elif name == "costs" and all(text.count(":") == 1 for text in cost_texts(value)):
            words += [word for text in cost_texts(value) for word in ("--cost", text)]
        elif name == "keep_identifiers":
            words += ["--keep-identifiers"] * value
        elif name in (*_OF_DATASETS, "noise_in", "folds", "repeats", "seed", "time_limit"):
            words += [f"--{name.replace('_', '-')}", value]
        elif name not in (*_LISTS, "jobs"):
            return ""
    return shell_text(words)


def _read_pairs(options: Mapping[str, Any]) -> Iterator[str]:
    for option, setting in options.items():
        if option == "ignore_lines" and setting is not None:
            yield f"{option}={','.join(map(str, setting)) or 'none'}"
        else:
            yield from (f"{option}={one}" for one in each_of(setting))
