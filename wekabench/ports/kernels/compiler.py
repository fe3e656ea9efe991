"""How the kernels are compiled, and the few instructions that Numba has no word for."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model

F = TypeVar("F", bound=Callable[..., Any])

#: How many numbers ``count_below`` looks at.
LANES = 16

# Without Numba's runtime there is no counting of references, which would cost more than a small node does.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_FOLDER = Path(__file__).parent
#: All that the machine code depends on.
_SOURCES = zlib.crc32(
    b"".join(path.read_bytes() for path in sorted(_FOLDER.glob("*.py")))
    + repr((numba.__version__, numba.config.BOUNDSCHECK)).encode()
)


def kernel(function: F) -> F:
    """A function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    # Numba names the cached code after the function, and would not notice a change in a file that it calls.
    function.__qualname__ += f"_{_SOURCES:x}"
    try:
        return cast(F, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def inner(function: F, *, inline: bool = False) -> F:
    """A function that only compiled code calls."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=inline, **_OPTIONS)(function)
    choose = compiled.get_call_template

    def widened(kinds: Any, keywords: Any) -> Any:
        return choose([types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds], keywords)

    # Or it would be compiled again for each width of integer, and for each constant, that it is called with.
    compiled.get_call_template = widened
    return cast(F, compiled)


def inlined(function: F) -> F:
    return inner(function, inline=True)


def _instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(function))


class _Reference(types.Type):  # type: ignore[misc]
    """The address of a named tuple that no longer changes."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"&{record.name}")


@register_model(_Reference)
class _ReferenceModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.record).get_value_type().as_pointer())


@infer_getattr
class _Field(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return kind.record[kind.record.fields.index(name)]


@lower_getattr_generic(_Reference)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, kind: _Reference, address: Any, name: str) -> Any:
    field = builder.load(builder.gep(address, [ir.IntType(32)(0), ir.IntType(32)(kind.record.fields.index(name))]))
    field.set_metadata("invariant.load", builder.module.add_metadata([]))  # So it is read once, outside any loop.
    return field


@_instruction
def addresses(typing: Any, record: Any) -> Any:
    """A named tuple by its address, with each array in it replaced by its own. It lasts as long as the kernel runs.

    Passing its fields one by one took a third of a forest's time. With NUMBA_BOUNDSCHECK=1 the arrays stay arrays, so
    that every index is checked.
    """
    bare = [isinstance(kind, types.Array) and not numba.config.BOUNDSCHECK for kind in record]
    kinds = [
        types.CPointer(types.uint8 if kind.dtype == types.boolean else kind.dtype) if strip else kind
        for kind, strip in zip(record, bare, strict=True)
    ]
    result = types.BaseTuple.from_types(kinds, record.instance_class)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = [builder.extract_value(arguments[0], place) for place in range(len(record))]
        for place, kind in enumerate(record):
            if bare[place]:
                fields[place] = context.make_array(kind)(context, builder, fields[place]).data
        address = cgutils.alloca_once_value(builder, context.make_tuple(builder, result, fields))
        # An empty barrier, which keeps those reads from being moved before this write.
        return builder.asm(ir.FunctionType(address.type, [address.type]), "", "=r,0,~{memory}", [address], True)

    return _Reference(result)(record), emit


@_instruction
def bits_of(typing: Any, number: Any) -> Any:
    return types.int64(types.float64), lambda _, builder, __, given: builder.bitcast(given[0], ir.IntType(64))


@_instruction
def from_bits(typing: Any, bits: Any) -> Any:
    return types.float64(types.int64), lambda _, builder, __, given: builder.bitcast(given[0], ir.DoubleType())


@_instruction
def bit_length(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), emit


@_instruction
def count_below(typing: Any, numbers: Any, start: Any, limit: Any) -> Any:
    """How many of the ``LANES`` 32-bit ``numbers`` from ``start`` are below ``limit``, found with no branch."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, offset, value = arguments
        if isinstance(numbers, types.Array):
            address = context.make_array(numbers)(context, builder, address).data
        vector = ir.VectorType(ir.IntType(32), LANES)
        found = builder.load(builder.bitcast(builder.gep(address, [offset]), vector.as_pointer()), align=4)
        first = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
        below = builder.icmp_signed("<", found, builder.shuffle_vector(first, first, vector([0] * LANES)))
        return builder.zext(builder.ctpop(builder.bitcast(below, ir.IntType(LANES))), ir.IntType(64))

    return types.int64(numbers, types.int64, types.int32), emit
