"""Weka's fitted filters as the steps of ``ports.portable.filters``."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wekabench.data.table import Floats
from wekabench.weka.insides.objects import Plain, Unreadable, class_of, floats, inside, integers, name_of

#: These change only the training rows, and let new ones through as they are.
_OF_ROWS = {"AllFilter", "Resample", "SpreadSubsample", "ClassBalancer", "Randomize", "SMOTE"}
_NUMERIC, _NOMINAL, _DATE = 0, 1, 3


def steps_of(*filters: Any) -> list[Plain]:
    """The steps of some filters in a row. None stands for one that a scheme had no need of."""
    steps = []
    for fitted in (fitted for fitted in filters if fitted is not None):
        name, own = name_of(fitted), class_of(fitted).startswith("weka.filters.")
        if not own or (name not in _READERS and name not in _OF_ROWS):
            raise Unreadable(f"the filter {name}")
        steps += _READERS[name](fitted) if name in _READERS else []
    return steps


def _columns(data: Any) -> tuple[Any, Any, int]:
    """Each column's type and number of labels, and the class's position."""
    attributes = [data.attribute(index) for index in range(data.numAttributes())]
    types, sizes = np.array([(a.type(), a.numValues()) for a in attributes], dtype=np.intp).T
    return types, sizes, int(data.classIndex())


def _taken_in(fitted: Any) -> tuple[Any, Any, int]:
    return _columns(inside(fitted, "m_InputFormat"))


def _take(source: Any, label: Any = -1) -> Plain:
    return {"kind": "Take", "source": np.array(source, dtype=np.intp), "label": np.full(len(source), label, np.intp)}


def _recode(recoded: dict[int, tuple[Floats, Any]]) -> Plain:
    return {
        "kind": "Recode",
        "columns": np.array(list(recoded), dtype=np.intp),
        "edges": [edges for edges, _ in recoded.values()],
        "codes": [np.array(codes, dtype=np.float64) for _, codes in recoded.values()],
    }


def _relabelled(codes: Any) -> tuple[Floats, Any]:
    return np.arange(0.5, len(codes) - 1, dtype=np.float64), codes


def _replace_missing(fitted: Any) -> list[Plain]:
    types, _, target = _taken_in(fitted)
    filled = np.isin(types, (_NUMERIC, _NOMINAL, _DATE)) & (np.arange(len(types)) != target)
    return [{"kind": "Fill", "fill": np.where(filled, floats(fitted, "m_ModesAndMeans"), np.nan)}]


def _rescale(fitted: Any, origin: Floats, span: Floats, scale: Any, shift: Any) -> list[Plain]:
    types, _, target = _taken_in(fitted)
    scaled = np.isin(types, (_NUMERIC, _DATE)) & (np.arange(len(types)) != target)
    arrays = {"origin": (origin, 0.0), "span": (span, 1.0), "scale": (scale, 1.0), "shift": (shift, 0.0)}
    return [{"kind": "Rescale", **{name: np.where(scaled, *choices) for name, choices in arrays.items()}}]


def _normalize(fitted: Any) -> list[Plain]:
    low, high = floats(fitted, "m_MinArray"), floats(fitted, "m_MaxArray")
    varies = high > low  # Any other column becomes 0.
    scale, shift = varies * float(fitted.getScale()), varies * float(fitted.getTranslation())
    return _rescale(fitted, np.where(varies, low, 0), np.where(varies, high - low, 1), scale, shift)


def _standardize(fitted: Any) -> list[Plain]:
    deviations = floats(fitted, "m_StdDevs")
    return _rescale(fitted, floats(fitted, "m_Means"), np.where(deviations > 0, deviations, 1), 1.0, 0.0)


def _discretize(fitted: Any) -> list[Plain]:
    types, _, target = _taken_in(fitted)
    chosen, binary = inside(fitted, "m_DiscretizeCols"), fitted.getMakeBinary()
    source: list[int] = []
    recoded = {}
    for column, points in enumerate(inside(fitted, "m_CutPoints")):
        if types[column] not in (_NUMERIC, _DATE) or column == target or not chosen.isInRange(column):
            source.append(column)
            continue
        cuts = np.empty(0) if points is None else np.array(points)
        # Weka takes the first cut that is not below the value, so one that is out of order is never reached.
        for edges in cuts[:, None] if binary and len(cuts) else [np.maximum.accumulate(cuts)]:
            recoded[len(source)] = edges, range(len(edges) + 1)
            source.append(column)
    return [_take(source), _recode(recoded)]


def _nominal_to_binary(fitted: Any) -> list[Plain]:
    if not inside(fitted, "m_needToTransform"):
        return []
    types, sizes, target = _taken_in(fitted)
    supervised = ".supervised." in class_of(fitted)
    by_mean = inside(fitted, "m_Indices") if supervised and types[target] != _NOMINAL else None
    chosen, fewest = None if supervised else inside(fitted, "m_Columns"), 0 if inside(fitted, "m_TransformAll") else 3
    made: list[tuple[int, int]] = []
    recoded = {}
    for column, size in enumerate(sizes.tolist()):
        if types[column] != _NOMINAL or column == target or not (chosen is None or chosen.isInRange(column)):
            made.append((column, -1))
        elif by_mean is not None:
            # With a numeric target, the labels are put in the order of their means, and parted at each step of it.
            ranks = np.argsort(np.array(by_mean[column]))
            for step in range(1, size):
                recoded[len(made)] = _relabelled(ranks >= step)
                made.append((column, -1))
        else:
            made += [(column, label) for label in range(size)] if size >= fewest else [(column, -1)]
    return [_take(*zip(*made, strict=True)), *([_recode(recoded)] if recoded else [])]


def _numeric_to_nominal(fitted: Any) -> list[Plain]:
    (types, _, target), output = _taken_in(fitted), fitted.getOutputFormat()
    changed = (types != _columns(output)[0]) & (np.arange(len(types)) != target)
    if (types[changed] == _DATE).any():
        raise Unreadable("the filter NumericToNominal, used on a date,")
    columns = np.flatnonzero(changed)
    labels = [[str(label) for label in output.attribute(column).enumerateValues()] for column in columns.tolist()]
    return [{"kind": "Spell", "columns": columns, "labels": labels}]


def _merge_infrequent(fitted: Any) -> list[Plain]:
    merged, codes = np.flatnonzero(floats(fitted, "m_AttToBeModified")).tolist(), inside(fitted, "m_NewValues")
    return [_recode({column: _relabelled(np.array(codes[column])) for column in merged})]


_READERS: dict[str, Callable[[Any], list[Plain]]] = {
    "MultiFilter": lambda fitted: steps_of(*fitted.getFilters()),
    "ReplaceMissingValues": _replace_missing,
    "NumericToNominal": _numeric_to_nominal,
    "MergeInfrequentNominalValues": _merge_infrequent,
    "RemoveUseless": lambda fitted: steps_of(inside(fitted, "m_removeFilter")),
    "Remove": lambda fitted: [_take(integers(fitted, "m_SelectedAttributes"))],
    "Discretize": _discretize,
    "Normalize": _normalize,
    "Standardize": _standardize,
    "NominalToBinary": _nominal_to_binary,
    "DateToNumeric": lambda _: [],  # A date is its milliseconds already.
}
#: The filters of columns that have steps.
FILTERS = tuple(_READERS)


def behind(steps: list[Plain], model: Plain) -> Plain:
    return {"kind": "Filtered", "steps": steps, "model": model}
