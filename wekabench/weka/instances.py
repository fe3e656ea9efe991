"""Tables to and from Weka's ``Instances``, in bulk and bit for bit."""

import threading
from dataclasses import replace
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wekabench.data.frames import Kind
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.weka.handles import by_row, constructor, function, getter, handles, lookup_in, method
from wekabench.weka.jvm import java

_INSTANCE = "weka.core.Instance"
_SPARSE = "weka.core.SparseInstance"
#: In the order of Weka's type codes.
_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")
_java_headers: WeakKeyDictionary[Header, Any] = WeakKeyDictionary()
_building = threading.RLock()


def to_java(table: Table) -> Any:
    """New ``Instances``. Their attributes, but for dates, are shared with every table under the same header."""
    # The first folds start together, and a wide header is slow to build.
    with _building:
        if (cached := _java_headers.get(table.header)) is None:
            dated = [index for index, attribute in enumerate(table.header.attributes) if _has_dates(attribute)]
            cached = _java_headers[table.header] = java_header(table.header), dated
    header, dated = cached
    if dated:
        # A date attribute's formatter is not safe in threads, and RandomTree seeds itself from a row's text.
        header = java("weka.core.Instances")(header, 0)
        for index in dated:
            header.replaceAttributeAt(_java_attribute(table.header.attributes[index]), index)
    return fill(header, table)


def _has_dates(attribute: Attribute) -> bool:
    inner = attribute.bags[0].header.attributes if attribute.bags else ()
    return attribute.kind == "date" or any(map(_has_dates, inner))


def fill(header: Any, table: Table) -> Any:
    """New ``Instances`` with the attributes of the Java ``header`` and the table's rows."""
    data = java("weka.core.Instances")(header, len(table))
    if len(table):
        data.addAll((_sparse_rows(table) if table.is_sparse else _dense_rows(table)).toList())
    return data


def java_header(header: Header) -> Any:
    attributes = java("java.util.ArrayList")(len(header.attributes))
    for attribute in header.attributes:
        attributes.add(_java_attribute(attribute))
    data = java("weka.core.Instances")("data", attributes, 0)
    data.setClassIndex(-1 if header.target is None else header.target)
    return data


def _java_attribute(attribute: Attribute) -> Any:
    make = java("weka.core.Attribute")
    if attribute.kind == "nominal":
        made = make(attribute.name, java("java.util.Arrays").asList(java("java.lang.String")[:](attribute.labels)))
    elif attribute.kind == "string":
        made = make(attribute.name, True)
        for text in attribute.labels:
            made.addStringValue(text)
    elif attribute.kind == "relational":
        made = make(attribute.name, java_header(attribute.bags[0].header))
        for bag in attribute.bags:
            made.addRelation(to_java(bag))
    elif attribute.kind == "date":
        made = make(attribute.name, "yyyy-MM-dd'T'HH:mm:ss")
    else:
        made = make(attribute.name)
    if attribute.weight != 1:
        made.setWeight(attribute.weight)
    return made


def _array(values: Any, dtype: type) -> Any:
    import jpype

    return jpype.JArray.of(np.ascontiguousarray(values, dtype=dtype))


def _stream(count: int, row: Any) -> Any:
    return java("java.util.stream.IntStream").range(0, count).mapToObj(function("IntFunction", row))


def _dense_constructor() -> Any:
    return constructor("weka.core.DenseInstance", "double", "double[]")


@cache
def _unweighted_row() -> Any:
    # Made once: Java compiles each new handle afresh, which would cost more than converting a small fold.
    return function("Function", handles().insertArguments(_dense_constructor(), 0, java("java.lang.Double")(1.0)))


def _dense_rows(table: Table) -> Any:
    rows = _array(table.values, np.float64)
    if (table.weights == 1).all():
        return java("java.util.Arrays").stream(rows).map(_unweighted_row())
    weights = _array(table.weights, np.float64)
    return _stream(len(table), by_row(_dense_constructor(), lookup_in(weights), lookup_in(rows)))


def _sparse_rows(table: Table) -> Any:
    """Weka's constructor copies its arrays. Further copies on the way there would triple the heap that folds need."""
    import jpype
    import jpype.nio

    matrix = table.values if table.values.has_sorted_indices else table.values.sorted_indices()
    lengths, ranks = np.unique(np.diff(matrix.indptr), return_inverse=True)
    starts, rank = lookup_in(_array(matrix.indptr[:-1], np.int32)), lookup_in(_array(ranks, np.int32))

    def slices(values: Any, dtype: type, name: str) -> Any:
        """Each row's values, read from NumPy's memory into an array that all rows of its length share."""
        kind = {"double": jpype.JDouble, "int": jpype.JInt}[name]
        shared = lookup_in(kind[:, :]([kind[length] for length in lengths.tolist()]))
        # There can be no buffer of no values.
        memory = jpype.nio.convertToDirectBuffer(np.require(values if len(values) else [0], dtype, ["C", "W"]))
        memory.order(java("java.nio.ByteOrder").nativeOrder())
        buffer = getattr(memory, f"as{name.title()}Buffer")()
        read = method(f"java.nio.{name.title()}Buffer", "get", "int", f"{name}[]").bindTo(buffer)
        same = handles().dropArguments(
            handles().identity(read.type().parameterType(1)), 0, read.type().parameterType(0)
        )
        filled = handles().foldArguments(same, handles().dropReturn(read))
        return by_row(filled, starts, handles().filterReturnValue(rank, shared))

    make = constructor(_SPARSE, "double", "double[]", "int[]", "int")
    row = by_row(
        handles().insertArguments(make, 3, java("java.lang.Integer")(matrix.shape[1])),
        lookup_in(_array(table.weights, np.float64)),
        slices(matrix.data, np.float64, "double"),
        slices(matrix.indices, np.int32, "int"),
    )
    return _stream(len(table), row)


def from_java(data: Any, header: Header | None = None) -> Table:
    """``Instances`` as a table. Give the ``header`` if it is known, which saves reading it."""
    header = header or read_header(data)
    if not data.numInstances():
        return Table(header, np.empty((0, len(header.attributes))), np.empty(0))
    weights = np.array(data.stream().mapToDouble(_row_reader("ToDoubleFunction", "weight")).toArray())
    if data.instance(0).getClass() == java(_SPARSE).class_:
        return Table(header, _read_sparse(data), weights)
    rows = data.stream().map(_row_reader("Function", "toDoubleArray")).toList()
    return Table(header, matrix_of(rows.toArray(_no_rows())), weights)


@cache
def _no_rows() -> Any:
    import jpype

    return jpype.JDouble[:, :](0)


def matrix_of(rows: Any) -> Floats:
    """A rectangular ``double[][]`` as an array."""
    import jpype

    return np.array(memoryview(jpype.JObject(rows, jpype.JDouble[:, :])), dtype=np.float64)


@cache
def _row_reader(interface: str, name: str) -> Any:
    return function(interface, method(_INSTANCE, name))


@cache
def _sparse_readers() -> tuple[Any, Any, Any]:
    def streamed(owner: str, name: str, array: str) -> Any:
        stream = method("java.util.Arrays", "stream", array)
        return function("Function", handles().filterReturnValue(getter(owner, name), stream))

    return (
        function("Function", constructor(_SPARSE, _INSTANCE)),
        streamed("weka.core.AbstractInstance", "m_AttValues", "double[]"),
        streamed(_SPARSE, "m_Indices", "int[]"),
    )


def _read_sparse(data: Any) -> Any:
    from scipy import sparse

    make_sparse, values, indices = _sparse_readers()
    rows = data.stream().map(make_sparse).toList()  # A file may mix dense rows in.
    counts = np.array(rows.stream().mapToInt(_row_reader("ToIntFunction", "numValues")).toArray())
    parts = (
        np.array(rows.stream().flatMapToDouble(values).toArray(), dtype=np.float64),
        np.array(rows.stream().flatMapToInt(indices).toArray(), dtype=np.int32),
        np.concatenate([[0], np.cumsum(counts)]),
    )
    return sparse.csr_array(parts, shape=(len(counts), int(data.numAttributes())))


def read_header(data: Any) -> Header:
    attributes = tuple(_read_attribute(data.attribute(index)) for index in range(data.numAttributes()))
    return Header(attributes, int(data.classIndex()) if data.classIndex() >= 0 else None)


def _read_attribute(source: Any) -> Attribute:
    attribute = Attribute(str(source.name()), _KINDS[source.type()], weight=float(source.weight()))
    if attribute.kind in ("nominal", "string"):
        return replace(attribute, labels=tuple(str(source.value(index)) for index in range(source.numValues())))
    if attribute.kind == "relational":
        bags = tuple(from_java(source.relation(index)) for index in range(source.numValues()))
        return replace(attribute, bags=bags or (from_java(source.relation()),))
    return attribute
