"""Writing a fitted model as one Python file that needs only NumPy."""

import base64
import json
import re
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from wekabench.data.atomic import replacing
from wekabench.data.table import Header
from wekabench.ports.portable.base import Predictor, Threshold
from wekabench.ports.portable.plain import to_plain

#: The modules whose source the file carries, each after those that it needs.
CARRIED = (
    "data/labels",
    *(f"ports/portable/{name}" for name in ("base", "trees", "ensembles", "filters", "rules", "linear", "bayes")),
    *(f"ports/portable/{name}" for name in ("plain", "rows", "standalone")),
)
_MARK = '"""A fitted model, exported by wekabench.'
_HEAD = f'''{_MARK} It needs NumPy, and neither Java nor wekabench.

    import model
    model.predict(rows)        # a class, or a number, for each row
    model.predict_proba(rows)  # a column for each of model.CLASSES

``rows`` maps each name in ``COLUMNS`` to a sequence of values, as a dict of lists or a DataFrame does. None and NaN are
missing. ``TARGET`` is what is predicted, and ``SPEC`` says how the model was fitted.

The code below is the same for every model. What this one has learned is data, at the end of the file.
"""

__all__ = ["CLASSES", "COLUMNS", "SPEC", "TARGET", "predict", "predict_proba"]
'''
_TAIL = """
CLASSES, SPEC, TARGET = (_MODEL.facts[name] for name in ("classes", "spec", "target"))
COLUMNS = [column["name"] for column in _MODEL.facts["columns"] if column]
predict, predict_proba = _MODEL.predict, _MODEL.predict_proba
"""


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MARK)) == _MARK.encode()


def write_export(path: Path, model: Predictor, threshold: Threshold, header: Header, spec: str) -> None:
    target, packer, packed = header.target_attribute, zlib.compressobj(1), []
    size = 0

    def filed(thing: Any) -> Any:
        nonlocal size
        if not isinstance(thing, np.ndarray):
            return thing.item()
        packed.append(packer.compress(thing.tobytes()))
        size += thing.nbytes
        return {"dtype": thing.dtype.str, "shape": thing.shape, "start": size - thing.nbytes}

    # No exported scheme can use text or bags, so such a column is one that a filter removes.
    unread = (a is target or a.placeholder or a.kind in ("string", "relational") for a in header.attributes)
    columns = [
        None if skipped else {"name": a.name, "kind": a.kind, "labels": a.labels}
        for a, skipped in zip(header.attributes, unread, strict=True)
    ]
    classes = target.values if all(isinstance(label, str | int | float) for label in target.values) else target.labels
    facts = {"spec": spec, "target": target.name, "classes": classes, "threshold": threshold, "columns": columns}
    # Users' names reach the file only inside this one literal, in which JSON has made every letter plain ASCII.
    description = repr(json.dumps({**facts, "model": _lean(to_plain(model))}, default=filed))
    numbers = base64.b64encode(b"".join([*packed, packer.flush()]))
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines([_code(), f'\n\n_MODEL = Standalone(\n    {description},\n    "'.encode(), numbers])
        file.write(f'",\n){_TAIL}'.encode())


@cache
def _code() -> bytes:
    sources = ((files("wekabench") / f"{name}.py").read_text("utf-8") for name in CARRIED)
    own_imports = re.compile(r"^from wekabench\S* import (\([^)]*\)|.*)\n", re.MULTILINE)
    return "\n\n".join([_HEAD, *(own_imports.sub("", source) for source in sources)]).encode()


def _lean(plain: Any) -> Any:
    """Trees without what only explanations need, which is most of a forest's size."""
    if isinstance(plain, list):
        return [_lean(part) for part in plain]
    if not isinstance(plain, dict):
        return plain
    if plain["kind"] != "Trees":
        return {name: _lean(part) for name, part in plain.items()}
    leaf, slot = plain["column"] < 0, plain["slot"]
    answer = plain["answer"][leaf] if slot is None else plain["answer"][slot[leaf]]
    if answer.shape[1] > 1:  # Most leaves of a forest are sure of one class, and can share a row.
        sure = (answer.max(axis=1) == 1) & (np.count_nonzero(answer, axis=1) == 1)
        rows = np.where(sure, answer.argmax(axis=1), answer.shape[1] - 1 + np.cumsum(~sure))
        answer = np.concatenate([np.eye(answer.shape[1]), answer[~sure]])
    else:
        rows = np.arange(len(answer))
    slot = np.zeros(len(leaf), dtype=np.intp)
    slot[leaf] = rows
    whole = {name: plain[name] for name in ("column", "test", "branches")} | {"slot": slot, "first": plain["first"]}
    narrow = {name: array.astype(np.min_scalar_type(-1 - int(array.max(initial=0)))) for name, array in whole.items()}
    threshold = np.where(leaf, 0, plain["threshold"])
    return {**plain, **narrow, "threshold": threshold, "answer": answer, "weight": np.empty(0), "errors": None}
