"""Putting a node's rows in the order of one column. Each way leaves sort keys in ``desk.keys``, gaps last."""

import numpy as np

from wekabench.ports.kernels.compiler import LANES, bit_length, count_below, inlined, inner
from wekabench.ports.kernels.records import DIGIT, FEW, PLACE, Desk, Flat

#: Up to this many tied rows are put in Weka's order in one go.
_TIED = 128


def _shuffles() -> Flat:
    """Row n is where ``sort_like_weka`` takes each of n tied rows from, which depends on nothing but n."""
    sources = np.tile(np.arange(_TIED, dtype=np.uint8), (_TIED + 1, 1))
    for size, row in list(enumerate(sources))[4:]:
        middle, aside = (size - 1) // 2, size - 2
        row[[middle, aside]] = row[[aside, middle]]
        row[1:aside] = row[1:aside][::-1].copy()
        row[[middle, aside]] = row[[aside, middle]]
        for part in (row[:middle], row[middle + 1 : size]):
            part[:] = part[sources[len(part), : len(part)]]
    return sources.ravel()


_SHUFFLES = _shuffles()


@inner
def sort_quickly(desk: Desk, size: int, ranks: Flat, start: int, highest: int) -> None:
    """For when the order of tied rows does not matter. The column begins at ``ranks[start]``."""
    keys, spare, small = desk.keys, desk.spare, desk.lows
    if size <= FEW and highest < 2**31 // FEW - 1:
        for place in range(size):
            small[place] = ranks[start + desk.rows[place]] * FEW + place
        for place in range(LANES):
            small[size + place] = 2**31 - 1
        for place in range(size):
            key, below, lane = small[place], 0, 0
            while lane < size:
                below += count_below(small, lane, key)
                lane += LANES
            keys[below] = (key // FEW) << 32 | place
        return
    bits = bit_length(highest | 1)
    passes = (bits - 1) // min(bit_length(size) + 1, DIGIT) + 1
    digit = (bits - 1) // passes + 1
    mask = (1 << digit) - 1
    if passes & 1:
        keys, spare = spare, keys
    for place in range(size):
        keys[place] = ranks[start + desk.rows[place]] << 32 | place
    for turn in range(passes):
        shift, total = 32 + turn * digit, 0
        buckets = min(mask, highest >> turn * digit) + 1
        for bucket in range(buckets):
            small[bucket] = 0
        for place in range(size):
            small[keys[place] >> shift & mask] += 1
        for bucket in range(buckets):
            small[bucket], total = total, total + small[bucket]
        for place in range(size):
            key = keys[place]
            bucket = key >> shift & mask
            target = small[bucket]
            spare[target], small[bucket] = key, target + 1
        keys, spare = spare, keys


@inlined
def _pair(low: int, high: int) -> tuple[int, int]:
    swap = low > (high | PLACE)
    return high if swap else low, low if swap else high


@inner
def sort_like_weka(desk: Desk, size: int, ranks: Flat, start: int) -> None:
    """Sorts ``desk.order`` too, leaving tied rows where a quicksort on the median of three leaves them.

    With fractional weights, that order decides the last bit of each sum. The swaps are those of Hoare's partition,
    but are listed first without branching (Edelkamp and Weiss, 2016).
    """
    keys, ranges, lows, highs = desk.keys, desk.spare, desk.lows, desk.highs
    for turn in range(size):
        place = desk.order[turn]
        keys[turn] = ranks[start + desk.rows[place]] << 32 | place
    ranges[0], waiting = size - 1, int(size > 1)
    while waiting:
        waiting -= 1
        first, last = ranges[waiting] >> 32, ranges[waiting] & PLACE
        middle = (first + last) >> 1
        low, pivot = _pair(keys[first], keys[middle])
        low, high = _pair(low, keys[last])
        if last - first == 1:
            keys[first], keys[last] = low, high
            continue
        pivot, high = _pair(pivot, high)
        if low >> 32 == high >> 32 and last - first < _TIED:
            count, differences = last - first + 1, 0
            for turn in range(count):
                lows[turn] = keys[first + turn] & PLACE
                differences |= keys[first + turn] ^ low
            if differences <= PLACE:
                for turn in range(count):
                    keys[first + turn] = low & ~PLACE | lows[_SHUFFLES[count * _TIED + turn]]
                continue
        keys[first], keys[last] = low, high
        keys[middle] = keys[last - 1]
        keys[last - 1] = pivot
        if last - first == 2:
            continue
        least, most = pivot & ~PLACE, pivot | PLACE
        lows[0], low_count, high_count = first, 1, 0
        for turn in range(first + 1, last - 1):
            key = keys[turn]
            lows[low_count], highs[high_count] = turn, turn
            low_count += key <= most
            high_count += key >= least
        highs[high_count], swaps, centre = last - 1, 0, last - 1
        while True:
            one, other = highs[swaps], lows[low_count - 1 - swaps]
            if one >= other:
                break
            keys[one], keys[other] = keys[other], keys[one]
            swaps, centre = swaps + 1, other
        centre = min(centre, one)
        keys[last - 1] = keys[centre]
        keys[centre] = pivot
        ranges[waiting] = (centre + 1) << 32 | last
        waiting += last - centre > 1
        ranges[waiting] = first << 32 | (centre - 1)
        waiting += centre - first > 1
    for turn in range(size):
        desk.order[turn] = keys[turn] & PLACE


@inlined
def known_count(desk: Desk, size: int, levels: int) -> int:
    """How many of the sorted keys are no gaps."""
    while size and desk.keys[size - 1] >> 32 == levels:
        size -= 1
    return size
