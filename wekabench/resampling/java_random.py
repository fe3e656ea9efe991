"""Java's random numbers, so that folds and bags hold the very rows that Weka's do."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wekabench.data.table import Floats, Rows

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, 2**48 - 1


@dataclass
class JavaRandom:
    """The linear congruential generator that the Java specification lays down for ``java.util.Random``."""

    state: int

    @classmethod
    def seeded(cls, seed: int) -> Self:
        return cls((int(seed) ^ _MULTIPLIER) & _MASK)

    def _states(self, count: int) -> Any:
        # State n is a^n s + c (1 + a + ... + a^(n-1)). Overflow is harmless, since 2^48 divides 2^64.
        powers = np.cumprod(np.full(count, _MULTIPLIER, dtype=np.uint64))
        sums = np.cumsum(powers) - powers + np.uint64(1)
        states = (powers * np.uint64(self.state) + sums * np.uint64(_INCREMENT)) & np.uint64(_MASK)
        self.state = int(states[-1]) if count else self.state
        return states

    def doubles(self, count: int) -> Floats:
        """The next results of ``nextDouble``, each made of the top bits of two states."""
        states = self._states(2 * count)
        return np.asarray(((states[::2] >> 22 << 27) + (states[1::2] >> 21)) / 2.0**53, dtype=np.float64)

    def integers(self, bounds: Rows) -> Rows:
        """The results of ``nextInt(bound)`` for each bound in turn."""
        found, done = np.empty(len(bounds), np.intp), 0
        while done < len(bounds):
            some = bounds[done : done + 8192]
            states = self._states(len(some))
            bits = (states >> 17).astype(np.int64)
            power_of_two = some & (some - 1) == 0
            drawn = np.where(power_of_two, some * bits >> 31, bits % some)
            # Java draws again in the last, incomplete run of the bound. That shifts all later draws.
            again = np.flatnonzero(~power_of_two & (bits - drawn + some > 2**31))
            kept = again[0] if len(again) else len(some)
            self.state = int(states[min(kept, len(some) - 1)])
            found[done : done + kept] = drawn[:kept]
            done += kept
        return found

    def shuffled(self, rows: Rows) -> Rows:
        """As Weka shuffles: from the last row down, each changes places with one at or before it."""
        order = rows.tolist()
        others = self.integers(np.arange(len(order), 1, -1)).tolist()
        for place, other in zip(range(len(order) - 1, 0, -1), others, strict=True):
            order[place], order[other] = order[other], order[place]
        return np.array(order, dtype=np.intp)
