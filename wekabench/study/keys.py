"""The keys under which the store files folds. A key holds all that decides a fold's predictions, and little else."""

import hashlib
import json
import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from weakref import WeakKeyDictionary

from wekabench.data.table import Table
from wekabench.learners.base import Learner
from wekabench.learners.scheme import Scheme
from wekabench.resampling.folds import Resampling
from wekabench.weka.diagnosis import arithmetic
from wekabench.weka.settings import java_version, weka_identity

#: The packages whose code decides what a learner of ours predicts.
_COMPUTING = ("learners", "ports", "resampling", "measures")
#: Java takes options from these, and one option switches its arithmetic.
_JAVA_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")
_tables: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


def checksum(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()


def environment() -> object:
    """What outside a study may change its keys. Needs no Java: while this stays the same, so does Java's arithmetic."""
    java = java_version(), platform.system(), platform.machine(), *map(os.environ.get, _JAVA_VARIABLES)
    return weka_identity(), _ours(), java


def uses_java(learner: Learner) -> bool:
    return any(part.ENGINE == "weka" for part in learner.parts())


def machinery(learner: Learner) -> dict[str, str]:
    """What in this process decides a learner's numbers. A scheme that is Weka's throughout outlives our versions."""
    return (_wekas() if uses_java(learner) else {}) | ({} if isinstance(learner, Scheme) else _ours())


def cell_key(table: Table, learner: Learner, resampling: Resampling) -> str:
    return checksum(data_key(table), learner.identity, resampling.identity, machinery(learner))


def format_1_key(table: Table, learner: Learner, resampling: Resampling) -> str:
    return checksum(table.digest, learner.identity, resampling.identity, weka_identity())


def data_key(table: Table) -> str:
    """With the groups, which steer the folds that a learner draws inside its training rows."""
    if table not in _tables:
        units = None if table.units is None else hashlib.sha256(table.units.astype("<i8").tobytes()).hexdigest()
        emptied = [one.name for one in table.header.attributes if one.placeholder]
        _tables[table] = checksum(table.digest, units, emptied)
    return _tables[table]


@cache
def _wekas() -> dict[str, str]:
    """The probe starts Java, after which its add-ons cannot change."""
    return {"arithmetic": arithmetic(), **weka_identity()}


@cache
def _ours() -> dict[str, str]:
    root, code = Path(__file__).parent.parent, hashlib.sha256()
    for name in sorted(
        path.relative_to(root).as_posix() for part in _COMPUTING for path in root.glob(f"{part}/**/*.py")
    ):
        code.update((root / name).read_bytes().replace(b"\r\n", b"\n"))
    return {"wekabench": version("wekabench"), "code": code.hexdigest()[:16]}
