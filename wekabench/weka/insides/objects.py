"""The protected fields of Weka's objects: of one, or of a great many at once."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekabench.data.table import Floats, Rows
from wekabench.weka.handles import field, function, getter, handles, method
from wekabench.weka.jvm import java

#: A part of a model as ``ports.portable.plain.from_plain`` takes it.
Plain = dict[str, Any]


class Unreadable(Exception):
    """A part of a model has no array form. The message names it."""


def class_of(thing: Any) -> str:
    """The class's full name, such as ``weka.classifiers.trees.J48``."""
    return _name(thing.__class__)


@cache
def _name(kind: Any) -> str:
    return str(kind.class_.getName())


def name_of(thing: Any) -> str:
    return class_of(thing).rpartition(".")[2]


@cache
def _declaring(owner: str, name: str) -> str:
    """The class, ``owner`` or an ancestor, that declares a field."""
    kind = java(owner).class_
    declares = any(found.getName() == name for found in kind.getDeclaredFields())
    return owner if declares else _declaring(str(kind.getSuperclass().getName()), name)


def inside(thing: Any, name: str) -> Any:
    return field(_declaring(class_of(thing), name), name).get(thing)


def floats(thing: Any, name: str) -> Floats:
    """An array field; empty if it is null."""
    held = inside(thing, name)
    return np.empty(0) if held is None else np.array(held, dtype=np.float64)


def integers(thing: Any, name: str) -> Rows:
    return floats(thing, name).astype(np.intp)


@cache
def _reader(owner: str, name: str, result: str) -> Any:
    """A Java function from an object to a field's value, or to a stream over its array. Null is an empty array."""
    handle = getter(_declaring(owner, name), name)
    kind, retyped = handle.type().returnType(), handle.type().changeReturnType
    if result == "number":
        return function(
            "ToDoubleFunction", handles().explicitCastArguments(handle, retyped(java("java.lang.Double").TYPE))
        )
    if result == "object":
        return function("Function", handle)
    anything = "java.lang.Object"
    empty = java(anything)[:]([java("java.lang.reflect.Array").newInstance(kind.componentType(), 0)])
    or_empty = handles().insertArguments(
        method("java.util.Objects", "requireNonNullElse", anything, anything), 1, empty
    )
    or_empty = or_empty.asType(java("java.lang.invoke.MethodType").methodType(kind, kind))
    handle = handles().filterReturnValue(handle, or_empty)
    if result == "length":
        return function("ToIntFunction", handles().filterReturnValue(handle, handles().arrayLength(kind)))
    stream = method("java.util.Arrays", "stream", "double[]" if kind.componentType().isPrimitive() else f"{anything}[]")
    handle = handle.asType(retyped(stream.type().parameterType(0)))
    return function("Function", handles().filterReturnValue(handle, stream))


@cache
def _is_a(owner: str) -> Any:
    return function("Predicate", method("java.lang.Class", "isInstance", "java.lang.Object").bindTo(java(owner).class_))


@cache
def _elements(array: str) -> Any:
    return function("Function", method("java.util.Arrays", "stream", array))


@dataclass(frozen=True)
class Many:
    """Java objects of one class. Each loop over them runs inside Java, which a forest's million nodes need."""

    owner: str
    #: A ``java.util.List``.
    objects: Any

    @classmethod
    def of(cls, owner: str, array: Any) -> "Many":
        return cls(owner, java("java.util.Arrays").asList(array))

    @classmethod
    def flat(cls, owner: str, matrix: Any) -> "Many":
        """The objects in an array of arrays, row by row."""
        return cls(owner, cls.of(owner, matrix).objects.stream().flatMap(_elements("java.lang.Object[]")).toList())

    @classmethod
    def tree(cls, roots: list[Any], children: str) -> "Many":
        """All nodes under ``roots``, level by level, so that a node's children lie side by side."""
        owner = class_of(roots[0])
        level = cls.of(owner, java("java.lang.Object")[:](roots)).objects
        nodes, below = java("java.util.ArrayList")(), _reader(owner, children, "stream")
        while nodes.addAll(level):
            level = level.stream().flatMap(below).toList()
        return cls(owner, nodes)

    def __len__(self) -> int:
        return int(self.objects.size())

    def numbers(self, name: str) -> Floats:
        """A field that is a number or a boolean."""
        return np.array(self.objects.stream().mapToDouble(_reader(self.owner, name, "number")).toArray())

    def lengths(self, name: str) -> Rows:
        return np.array(self.objects.stream().mapToInt(_reader(self.owner, name, "length")).toArray(), dtype=np.intp)

    def joined(self, name: str) -> Floats:
        """The arrays of doubles in a field, end to end."""
        return np.array(self.objects.stream().flatMapToDouble(_reader(self.owner, name, "stream")).toArray())

    def joined_rows(self, name: str) -> Floats:
        """The rows of the matrices in a field, end to end."""
        rows = self.objects.stream().flatMap(_reader(self.owner, name, "stream"))
        return np.array(rows.flatMapToDouble(_elements("double[]")).toArray())

    def rows(self, name: str, width: int) -> tuple[Floats, NDArray[np.bool_]]:
        """The arrays in a field as a matrix, with zeros for a null; and which are not null."""
        held, found = self.lengths(name) > 0, self.joined(name).reshape(-1, width)
        if held.all():
            return found, held
        matrix = np.zeros((len(held), width))
        matrix[held] = found
        return matrix, held

    def follow(self, name: str, owner: str) -> "Many":
        """The objects, of class ``owner``, that a field holds."""
        return Many(owner, self.objects.stream().map(_reader(self.owner, name, "object")).toList())

    def only(self, owner: str) -> "Many":
        return Many(owner, self.objects.stream().filter(_is_a(owner)).toList())
