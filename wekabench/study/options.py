"""What a caller may say about a study, as one object."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from wekabench.data.dataset import Task
from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Engine
from wekabench.learners.noise import NoiseIn

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    """The keywords of ``run``, which describes them. None leaves a matter to the study file or the default."""

    out: str | Path | None = None
    classifiers: Any = None
    ensembles: Any = None
    filters: Any = None
    target: str | int | None = None
    task: Task | None = None
    group: str | int | None = None
    keep_identifiers: bool | None = None
    read: dict[str, Any] | None = None
    noise: float | Sequence[float] | None = None
    noise_in: NoiseIn | None = None
    costs: Any = None
    folds: int | None = None
    cv: Any = None
    split: float | None = None
    preserve_order: bool | None = None
    test: Any = None
    rolling: int | None = None
    order_by: str | int | None = None
    tune: dict[str, Any] | None = None
    repeats: int | None = None
    seed: int | None = None
    engine: Engine | None = None
    time_limit: float | None = None
    jobs: int | None = None
    client: Any = None
    retry_failed: bool = False
    progress: bool = True

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> Self:
        for name in keywords.keys() - cls.__dataclass_fields__:
            raise UsageError(f"A study has no option {name!r}; {suggest(name, cls.__dataclass_fields__)}")
        return cls(**keywords)


def takes_study_options(function: Function) -> Function:
    """Spell out ``**options`` in a function's signature, for ``help`` and for completion."""
    *own, _ = (signature := inspect.signature(function)).parameters.values()
    shared = [
        one for name, one in inspect.signature(StudyOptions).parameters.items() if name not in signature.parameters
    ]
    function.__signature__ = signature.replace(parameters=[*own, *shared])  # type: ignore[attr-defined]
    return function
