"""How the kernels are compiled, and the few instructions that Numba has no word for."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

#: How many numbers ``count_below`` looks at.
LANES = 16

# Without Numba's runtime there is no counting of references, which would cost more than a small node does.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: F) -> F:
    """A function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    # Numba names the cached code after the function, and would not notice a change in a file that it calls.
    function.__qualname__ += f"_{_SOURCES:x}{'_checked' * bool(numba.config.BOUNDSCHECK)}"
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


@_instruction
def addresses(typing: Any, record: Any) -> Any:
    """A named tuple with each array replaced by its address, which is cheaper to index and to pass on.

    With NUMBA_BOUNDSCHECK=1 the arrays stay, so that every index is checked.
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
        return context.make_tuple(builder, result, fields)

    return result(record), emit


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
