"""What a frame knows beyond its cells, and how a file keeps that, so that converting it changes no result."""

import json
import re
from typing import Any

import pandas as pd

from wekabench.data.frames import DECLARED, LABELS, OPEN_ENDED, RELATION, TARGET, WEIGHT

#: MEKA's way to say that the first columns, or with a minus the last ones, are all targets.
_MEKA = re.compile(r":(?:.*\s)?-C\s+(-?\d{1,9})(?!\S)")


def note_of(frame: pd.DataFrame) -> str | None:
    """One line of ASCII for a format that declares types to keep where Weka ignores it. None if none is needed."""
    names = set(map(str, frame.columns.tolist()))
    note: dict[str, Any] = {} if frame.attrs.get(DECLARED) else {DECLARED: False}
    if frame.attrs.get(OPEN_ENDED):
        note[OPEN_ENDED] = True
    if frame.attrs.get(TARGET) in names:
        note[TARGET] = frame.attrs[TARGET]
    if (labels := label_columns(frame)) != _meka_labels(frame):
        note[LABELS] = labels
    return json.dumps(note) if note else None


def restore(frame: pd.DataFrame, note: str | bytes | None) -> None:
    """Complete the attrs of a frame just read, whose relation is set. A note that is not ours is only a comment."""
    try:
        facts = dict(json.loads(note or "{}"))
    except (ValueError, TypeError, RecursionError):
        facts = {}
    if facts.get(DECLARED) is False:
        frame.attrs.pop(DECLARED, None)
    if facts.get(OPEN_ENDED) is True:
        frame.attrs[OPEN_ENDED] = True
    if isinstance(facts.get(TARGET), str):
        frame.attrs[TARGET] = facts[TARGET]
    # By name, since positions would go stale when columns are dropped or moved.
    if isinstance(facts.get(LABELS), list):
        frame.attrs[LABELS] = list(map(str, facts[LABELS]))
    elif labels := _meka_labels(frame):
        frame.attrs[LABELS] = labels


def label_columns(frame: pd.DataFrame) -> list[str]:
    """The targets of multi-label data; none for other data."""
    if LABELS not in frame.attrs:
        return _meka_labels(frame)
    names = set(map(str, frame.columns.tolist()))
    return [name for name in frame.attrs[LABELS] if name in names]


def _meka_labels(frame: pd.DataFrame) -> list[str]:
    if not (found := _MEKA.search(str(frame.attrs.get(RELATION, ""))[:1000])):
        return []
    names, count = [name for name in map(str, frame.columns.tolist()) if name != WEIGHT], int(found[1])
    return [] if abs(count) >= len(names) else names[count:] if count < 0 else names[:count]
