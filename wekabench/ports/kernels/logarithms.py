"""x ln x, both as Java computes it and roughly.

Weka compares gains exactly, so between equally good splits the last bit of a logarithm decides.
"""

import math
import platform
from decimal import Context, Decimal

import numpy as np

from wekabench.ports.kernels.compiler import bits_of, from_bits, inlined, inner, kernel
from wekabench.ports.kernels.records import Desk, Flat

LN2 = math.log(2)
_FRACTION, _ONE = 2**52 - 1, 1023 << 52


def _in_two(number: Decimal) -> tuple[float, float]:
    """A leading part short enough to be multiplied by an exponent exactly, and the rest."""
    leading = round(number * 2**43) / 2**43
    return leading, float(number - Decimal(leading))


_WIDE = Context(prec=34)
_LEADING, _REST = np.array([_in_two(_WIDE.ln(_WIDE.divide(256, step))) for step in range(128, 257)]).T.copy()
_CENTRES = 1 + (np.arange(256) + 0.5) / 256
_INVERSES, _LOGS = 1 / _CENTRES, np.array([math.log(centre) for centre in _CENTRES])


@inner
def tabled_log(x: float) -> float:
    """Java's logarithm on x86: the nearest 256th to the fraction's reciprocal comes from a table (Tang, 1990)."""
    bits = bits_of(x)
    exponent, fraction = (bits >> 52) - 1023, from_bits(bits & _FRACTION | _ONE)
    step = int(256 / fraction + 0.5)
    head = from_bits(bits_of(fraction) >> 45 << 45)
    r = (fraction - head) * (step / 256) + (head * (step / 256) - 1)
    leading = _LEADING[step - 128] + exponent * _LEADING[0]
    rough, square = leading + r, r * r
    lost = (r + (leading - rough)) + (_REST[step - 128] + exponent * _REST[0])
    far = (0.2 - r * 0.16666772842235003) + square * (1 / 7)
    near = (r * (1 / 3) - 0.5) - square * 0.25
    return float(rough + (lost + far * (square * r * square) + near * square))


@inner
def strict_log(x: float) -> float:
    """Java's logarithm elsewhere, which its specification fixes for StrictMath: a series in f / (2 + f)."""
    bits = bits_of(x)
    top = bits >> 32 & 0xFFFFF
    halved = int(top >= 0x6A09C)  # From the square root of 2 on.
    k, f = float((bits >> 52) - 1023 + halved), from_bits(bits & _FRACTION | (1023 - halved) << 52) - 1
    leading, rest = k * 0.6931471803691238, k * 1.9082149292705877e-10
    if (top + 2) & 0xFFFFF < 3:
        return float(leading - ((f * f * (0.5 - f * (1 / 3)) - rest) - f))
    s = f / (2 + f)
    z = s * s
    w = z * z
    odd = z * (0.6666666666666735 + w * (0.2857142874366239 + w * (0.1818357216161805 + w * 0.14798198605116586)))
    series = odd + w * (0.3999999999940942 + w * (0.22222198432149784 + w * 0.15313837699209373))
    if 0x6147A <= top <= 0x6B851:
        half = 0.5 * f * f
        return float(leading - ((half - (s * (half + series) + rest)) - f))
    return float(leading - ((s * (f - series) - rest) - f))


java_log = tabled_log if platform.machine().lower() in ("x86_64", "amd64") else strict_log


@kernel
def fill_logs(numbers: Flat) -> None:
    for place in range(len(numbers)):
        numbers[place] = java_log(numbers[place])


@inlined
def exact_term(desk: Desk, x: float) -> float:
    if x < desk.tabled and x == int(x) and x >= 0:
        return float(desk.whole_terms[int(x)])
    return x * java_log(x) if x > 1e-300 else 0.0


@inlined
def rough_term(desk: Desk, x: float, whole: bool, floor: float) -> float:
    """Within 1e-13 x of x ln x, and 0 below ``floor``. ``whole`` promises a whole number that is in the table."""
    if whole:
        return float(desk.whole_terms[int(x)])
    bits = bits_of(x)
    cell = bits >> 44 & 255
    r = from_bits(bits & _FRACTION | _ONE) * _INVERSES[cell] - 1
    log = ((bits >> 52) - 1023) * LN2 + _LOGS[cell] + r * (1 + r * (r * (1 / 3 - r * 0.25) - 0.5))
    return float(x * log) if x >= floor else 0.0
