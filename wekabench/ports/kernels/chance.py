"""Java's random numbers, Weka's bags, and the hash code with which a random tree seeds itself."""

import math

from wekabench.ports.kernels.compiler import bits_of, inlined, inner, kernel
from wekabench.ports.kernels.records import Bags, Data, Flat, Spelling
from wekabench.resampling.java_random import _INCREMENT, _MASK, _MULTIPLIER

_COMMA, _MINUS, _POINT, _ZERO, _GAP, _SPACE, _OPEN, _CLOSE = map(ord, ",-.0? {}")


@inlined
def seeded(seed: int) -> int:
    return (seed ^ _MULTIPLIER) & _MASK


@inlined
def advanced(state: int) -> int:
    return (state * _MULTIPLIER + _INCREMENT) & _MASK


@inlined
def as_int(number: int) -> int:
    """The low 32 bits, as Java's ``int``."""
    return ((number + 2**31) & (2**32 - 1)) - 2**31


@inner
def next_below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and the result of ``nextInt(bound)``."""
    while True:
        state = advanced(state)
        bits = state >> 17
        rest = bits - int(bits / bound) * bound  # Exact for 31 bits, and quicker than dividing whole numbers.
        if bits - rest + bound <= 2**31:
            return state, bound * bits >> 31 if bound & (bound - 1) == 0 else rest


@kernel
def fill_aliases(heights: Flat, aliases: Flat, queue: Flat) -> None:
    """Each short column is topped up from a tall one, which joins the queue once it is short itself."""
    size, short, donor = len(heights), 0, len(heights)
    for row in range(size):
        if heights[row] < 1:
            queue[short] = row
            short += 1
        else:
            donor -= 1
            queue[donor] = row
    for turn in range(size - 1 if short else 0):
        if donor == size:
            break
        row, tall = queue[turn], queue[donor]
        aliases[row] = tall
        heights[tall] += heights[row] - 1
        donor += heights[tall] < 1


@inlined
def draw_one(bags: Bags, state: int) -> tuple[int, int]:
    """The next state, and a place among the rows of ``bags``."""
    first = advanced(state)
    state = advanced(first)
    dart = bags.size * (((first >> 22 << 27) + (state >> 21)) / 2.0**53)
    column = int(dart)
    alias = bags.aliases[column]
    return state, column if dart < bags.heights[column] + column else alias


@kernel
def draw_many(bags: Bags, state: int, drawn: Flat) -> int:
    for turn in range(len(drawn)):
        state, drawn[turn] = draw_one(bags, state)
    return state


@inner
def _with_number(code: int, number: float) -> int:
    """A hash code carried on over a number's text: at most six decimals, with an exact half rounded up."""
    if bits_of(number) < 0:
        code = code * 31 + _MINUS
    number = abs(number)
    scaled = number * 1e6
    millionths = int(scaled)
    # What the product lost to rounding, found by splitting the number (Dekker, 1971), settles an apparent half.
    head = number * 134217729.0 - (number * 134217729.0 - number)
    lost = (head * 1e6 - scaled) + (number - head) * 1e6
    millionths += (scaled - millionths - 0.5) + lost >= 0
    unit = 10**6
    while unit * 10 <= millionths:
        unit *= 10
    while unit >= 10**6 or millionths:
        if unit == 10**5:
            code = code * 31 + _POINT
        digit = millionths // unit
        code, millionths, unit = code * 31 + _ZERO + digit, millionths - digit * unit, unit // 10
    return code


@inner
def row_hash(data: Data, spelling: Spelling, row: int) -> int:
    code, columns, started = _OPEN * spelling.sparse, data.width + 1, False
    for turn in range(columns):
        column = spelling.order[turn]
        value = spelling.values[row * columns + column]
        if spelling.sparse and value == 0:
            continue
        code, started = code * 31 + _COMMA if started else code, True
        if spelling.sparse:
            code = _with_number(code, float(turn)) * 31 + _SPACE
        if math.isnan(value):
            code = code * 31 + _GAP
        elif spelling.starts[column] < 0:
            code = _with_number(code, value)
        else:
            text = spelling.starts[column] + data.ranks[column * data.size + row]
            code = code * spelling.powers[text] + spelling.hashes[text]
    return as_int(code * 31 + _CLOSE if spelling.sparse else code)
