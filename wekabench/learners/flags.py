"""Weka-style options for the schemes that are written in Python."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from wekabench.data.dataset import CLASSIFICATION, Requirements
from wekabench.errors import UsageError
from wekabench.learners.base import Learner, Wrapper
from wekabench.learners.compatibility import require_task
from wekabench.spec import Spec


@dataclass(frozen=True)
class Flag:
    """An option, and the field that it sets. A ``bool`` takes no value, and a ``tuple`` may be given again."""

    field: str
    kind: type
    low: float = 0
    high: float = 2**31 - 1
    choices: tuple[str, ...] = ()

    def read(self, text: str, place: str) -> Any:
        if self.kind is str or self.kind is tuple:
            if self.choices and text not in self.choices:
                raise UsageError(f"{place} must be {' or '.join(self.choices)}, not {text!r}.")
            return text
        try:
            value = self.kind(text)
        except ValueError:
            value = math.nan
        if not self.low <= value <= self.high:
            kind = "a whole number" if self.kind is int else "a number"
            raise UsageError(f"{place} must be {kind} from {self.low:,} to {self.high:,}, not {text!r}.")
        return value


SEED = Flag("seed", int)


def read_flags(spec: Spec, flags: Mapping[str, Flag]) -> dict[str, Any]:
    """The fields that a spec sets."""
    fields: dict[str, Any] = {}
    for name, text in spec.options:
        word = f"-{name}" if name else str(text)
        if (flag := flags.get(word)) is None:
            raise UsageError(f"{spec.name} has no option {word!r}; it takes {', '.join(flags)}. A base's go after --.")
        if (text is None) != (flag.kind is bool):
            raise UsageError(f"{spec.name} {word} {'needs a' if text is None else 'takes no'} value.")
        value = True if text is None else flag.read(text, f"{spec.name} {word}")
        fields[flag.field] = (*fields.get(flag.field, ()), value) if flag.kind is tuple else value
    return fields


def write_flags(scheme: object, flags: Mapping[str, Flag]) -> Spec:
    """A scheme's name with every one of its options."""
    spec = Spec(type(scheme).__name__)
    for word, flag in flags.items():
        spec = spec.set(word, flag.kind(getattr(scheme, flag.field)))
    return spec


@dataclass(frozen=True)
class FlaggedWrapper(Wrapper):
    """A wrapper of our own. Its class's name and ``FLAGS`` are its spec."""

    FLAGS: ClassVar[dict[str, Flag]]
    #: Whether it can only classify.
    CLASSIFIES: ClassVar[bool] = False

    @classmethod
    def of(cls, spec: Spec, base: Learner) -> Learner:
        return cls(base, **read_flags(spec, cls.FLAGS))

    def __post_init__(self) -> None:
        if self.CLASSIFIES:
            require_task(type(self).__name__, self.base, "classification")

    @property
    def step(self) -> str:
        return str(write_flags(self, self.FLAGS))

    @property
    def needs(self) -> Requirements:
        return replace(self.base.needs, tasks=CLASSIFICATION) if self.CLASSIFIES else self.base.needs
