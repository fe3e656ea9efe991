"""The shell command that repeats a study."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wekabench.learners.command import shell_text
from wekabench.learners.costs import cost_texts
from wekabench.learners.search import values_text
from wekabench.study.definition import Study

_FLAGS = {"classifiers": "classifier", "ensembles": "ensemble", "filters": "filter", "costs": "cost"}


def repeat_command(start: Sequence[object], declared: Study, study: Study) -> str:
    """``start`` gives the ``declared`` study, and options make ``study`` of it. Empty if only Python can."""
    named = study.model_fields_set - declared.model_fields_set
    said = {
        name: getattr(study, name) for name in type(study).model_fields if name in study.model_fields_set - {"datasets"}
    }
    changed = {name: value for name, value in said.items() if name in named or value != getattr(declared, name)}
    changed["test"] = []
    for entry, before in zip(study.datasets, declared.datasets, strict=True):
        changed |= {name: value for name, value in entry if name != "test" and value != getattr(before, name)}
        changed["test"] += [entry.test] * (entry.test is not before.test)
    if changed.pop("limits", declared.limits).seconds != declared.limits.seconds:
        changed["time_limit"] = study.limits.seconds
    changed = {
        name: value
        for name, value in changed.items()
        if value not in ([], {}, False) or vars(declared).get(name) or name in ("ensembles", "keep_identifiers", "seed")
    }
    words = [word for name, value in changed.items() for word in _words(name, value)]
    return "" if None in words else shell_text(["wekabench", *start, *words])


def _words(name: str, value: Any) -> Iterator[object]:
    """None stands for what has no spelling."""
    flag = f"--{_FLAGS.get(name, name).replace('_', '-')}"
    if isinstance(value, bool):
        yield from [flag] if value else ["--drop-identifiers" if name == "keep_identifiers" else None]
        return
    if name in ("classifiers", "ensembles"):
        value = [one.spec if one.model_dump(exclude_defaults=True).keys() == {"spec"} else None for one in value] or [
            "none"
        ]
    elif name == "costs":
        value = [text if text.count(":") == 1 else None for text in cost_texts(value)]
    elif name == "tune":
        value = [
            f"{k}={values_text(v) if isinstance(v, list | tuple) else v}"
            if isinstance(v, str | int | list | tuple)
            else None
            for k, v in value.items()
        ]
    elif name == "read":
        value = [f"{option}={one}" for option, setting in value.items() for one in _read_values(option, setting)]
    for one in (value or [None]) if isinstance(value, list) else [value]:
        yield from (flag, one if isinstance(one, str | int | float | Path) else None)


def _read_values(option: str, setting: Any) -> list[Any]:
    if option == "ignore_lines" and setting is not None:
        return [",".join(map(str, setting)) or "none"]
    if isinstance(setting, dict):
        return [f"{column}:{kind}" for column, kind in setting.items()]
    return [] if setting is None else list(setting) if isinstance(setting, list | tuple | set) else [setting]
