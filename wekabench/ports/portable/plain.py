"""Fitted models to and from dicts, lists and arrays."""

from dataclasses import fields, is_dataclass
from typing import Any

from wekabench.ports.portable.bayes import Bayes, Counts, Kernels, Normal
from wekabench.ports.portable.ensembles import Averaged, Boosted, Voted
from wekabench.ports.portable.filters import Fill, Filtered, Recode, Rescale, Spell, Take
from wekabench.ports.portable.linear import Linear, ModelTree
from wekabench.ports.portable.rules import OneRule, RuleList
from wekabench.ports.portable.trees import Trees

_KINDS = {
    kind.__name__: kind
    for kinds in (
        (Trees, Averaged, Boosted, Voted, Linear, ModelTree, OneRule, RuleList),
        (Bayes, Counts, Normal, Kernels),
        (Filtered, Fill, Rescale, Take, Recode, Spell),
    )
    for kind in kinds
}


def from_plain(plain: Any) -> Any:
    """A dict stands for the class that its ``kind`` names, and the rest of it is that class's fields."""
    if isinstance(plain, list | tuple):
        return [from_plain(part) for part in plain]
    if isinstance(plain, dict):
        return _KINDS[plain["kind"]](**{name: from_plain(part) for name, part in plain.items() if name != "kind"})
    return plain


def to_plain(part: Any) -> Any:
    if isinstance(part, list | tuple):
        return [to_plain(item) for item in part]
    if is_dataclass(part):
        return {"kind": type(part).__name__, **{f.name: to_plain(getattr(part, f.name)) for f in fields(part)}}
    return part
