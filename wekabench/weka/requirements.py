"""What a resolved spec asks of the world outside it: a task, text, columns by number, and files."""

import hashlib
import os
import re
from functools import lru_cache
from pathlib import Path

from wekabench.data.dataset import Requirements, Task
from wekabench.spec import Spec
from wekabench.weka.jvm import java, translated
from wekabench.weka.registry import has
from wekabench.weka.specs import build, spec_of

_COLUMNS = re.compile(r"(first|last|\d+)([-,] ?(first|last|\d+))*|.*\b(a|ATT)\d.*", re.IGNORECASE)
#: In Weka's filters these options take seeds, counts and labels, never columns.
_NOT_COLUMNS = ("", "S", "B", "M", "N", "Z", "W", "K", "L")
_TARGETS: dict[Task, str] = {"classification": "BINARY_CLASS", "regression": "NUMERIC_CLASS"}


@lru_cache(maxsize=1024)
def needs_of(spec: Spec) -> Requirements:
    with translated():
        handles, ability = build(spec).getCapabilities().handles, java("weka.core.Capabilities$Capability").valueOf
        return Requirements(
            frozenset(task for task, name in _TARGETS.items() if handles(ability(name))),
            text=any(has(part, "text") for part in spec.walk()),
            positions=any(_counts_columns(part) for part in spec.walk() if has(part, "columns")),
        )


def _counts_columns(spec: Spec) -> bool:
    chosen = set(spec.options) - set(spec_of(build(Spec(spec.name))).options)
    values = (value for flag, value in chosen if flag not in _NOT_COLUMNS and value)
    return any(value != "first-last" and _COLUMNS.fullmatch(value) for value in values)


def file_checksums(spec: Spec) -> list[str]:
    """Checksums of the files that options name, such as a cost matrix: their content is part of the model."""
    named = (value for part in spec.walk() for _, value in part.options if value)
    files = (Path(value) for value in named if os.path.isfile(value))  # noqa: PTH113 (Path's may raise)
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
