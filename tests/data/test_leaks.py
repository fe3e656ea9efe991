import numpy as np
import pytest

from wekabench.data.leaks import _errors_alone, _fewest_errors, codes_of


@pytest.mark.parametrize("width", [3, 40])
def test_the_quick_bound_hides_no_leak(width):
    chance = np.random.default_rng(0)
    for _ in range(40):
        labels = chance.integers(chance.integers(2, 6), size=300)
        noise = chance.normal(size=(width, 300)) * chance.choice([0.1, 0.2, 2], (width, 1))
        block = np.round(labels + noise, chance.integers(4))
        block[chance.random(block.shape) < chance.choice([0, 0.005, 0.6])] = np.nan
        errors = [_errors_alone(codes_of(row, sort=True), labels, ordered=True) for row in block]
        assert (_fewest_errors(block, labels) <= errors).all()
