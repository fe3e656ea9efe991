"""The schemes inside a fitted Java object, and the state that predicting would change in them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from wekabench.weka.handles import field
from wekabench.weka.jvm import java

_DISTANCE = "weka.core.NormalizableDistance"


def schemes_in(objects: Iterable[Any]) -> Iterator[Any]:
    """Every classifier, filter and other part with options, at any depth."""
    seen = java("java.util.IdentityHashMap")()
    schemes = java("weka.core.OptionHandler"), java("weka.classifiers.Classifier")
    containers = java("java.lang.Object")[:], java("java.util.Collection")
    waiting = list(objects)
    while waiting:
        one = waiting.pop()
        if not isinstance(one, schemes + containers) or isinstance(one, java("weka.core.Instances")):
            continue
        if seen.put(one, True) is not None:
            continue
        if isinstance(one, containers):
            waiting += one
        else:
            yield one
            waiting += (found.get(one) for found in _fields(one.getClass()))


@cache
def _fields(owner: Any) -> list[Any]:
    """Those that can hold objects."""

    def holds_objects(kind: Any) -> bool:
        return holds_objects(kind.getComponentType()) if kind.isArray() else not kind.isPrimitive()

    own = [one for one in owner.getDeclaredFields() if holds_objects(one.getType()) and one.trySetAccessible()]
    return own + (_fields(owner.getSuperclass()) if owner.getSuperclass() else [])


def rewinder(fitted: Any) -> Callable[[], None]:
    """A function that puts a fitted object back as it is now.

    A distance widens its ranges with each row that it meets, and random numbers break ties or blank values.
    """
    saved = []
    for scheme in schemes_in([fitted]):
        changing = [one for one in _fields(scheme.getClass()) if one.getType() == java("java.util.Random").class_]
        if isinstance(scheme, java(_DISTANCE)) and scheme.getInstances() is not None:
            scheme.getRanges()  # They are worked out on first use.
            changing.append(field(_DISTANCE, "m_Ranges"))
        frozen = java("weka.core.SerializedObject")
        saved += [(scheme, one, frozen(one.get(scheme))) for one in changing if one.get(scheme) is not None]

    def rewind() -> None:
        for scheme, one, value in saved:
            one.set(scheme, value.getObject())

    return rewind
