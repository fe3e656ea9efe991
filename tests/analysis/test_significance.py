import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wekabench.analysis import significance as ours

GAPS = st.lists(st.integers(-6, 6), max_size=10).map(lambda values: np.array(values) / 7)


@given(GAPS)
def test_wilcoxon_counts_every_choice_of_signs(gaps):
    kept = gaps[gaps != 0]
    sizes = stats.rankdata(np.abs(kept))
    observed = sizes @ np.sign(kept)
    sums = np.array([sizes @ signs for signs in itertools.product([-1, 1], repeat=len(kept))])
    assert ours.wilcoxon(gaps) == pytest.approx((observed, np.mean(np.abs(sums) >= abs(observed))))


@pytest.mark.parametrize("size", [6, 30, 50, 51, 400])
def test_wilcoxon_equals_scipys(size):
    gaps = np.random.default_rng(size).normal(0.2, 1, size)
    gaps = gaps.round(1) if size > 100 else gaps
    assert ours.wilcoxon(gaps)[1] == pytest.approx(stats.wilcoxon(gaps).pvalue, rel=1e-9)


def test_rounding_makes_neither_a_win_nor_a_rank():
    assert ours.differences(np.array([0.1 + 0.2, 3e-20]), np.array([0.3, 1e-20])).tolist() == [0, pytest.approx(2e-20)]
    assert ours.ranks(np.array([0.1 + 0.2, 0.3, 0.1])).tolist() == [2.5, 2.5, 1]


def test_holm_steps_down_and_passes_over_missing_values():
    adjusted = ours.holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("methods", [3, 8])
def test_friedman_with_ties_equals_scipys(methods):
    scores = np.random.default_rng(methods).integers(0, 5, (12, methods))
    assert ours.friedman(stats.rankdata(scores, axis=1)) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))


def test_friedman_finds_nothing_where_all_tie():
    assert ours.friedman(np.full((6, 3), 2.0)) == (0, 1)


def test_folds_that_all_agree_leave_no_doubt():
    test = ours.CorrectedT.of(np.array([[0.0] * 5, [0.25] * 5, [-0.25] * 5]), np.full(3, 0.25))
    assert test.p.tolist() == [1, 0, 0]
    assert np.array(test.beyond(np.full(3, 0.01))).tolist() == [[0, 0, 1], [0, 1, 0]]


@given(st.lists(st.integers(-20, 40), min_size=5, max_size=20, unique=True))
def test_the_interval_just_reaches_zero_at_the_p_value(gaps):
    test = ours.CorrectedT.of(np.array([gaps]) / 100, np.array([1 / 9]))
    assert np.abs(test.interval(test.p[0])).min() == pytest.approx(0, abs=1e-8)
