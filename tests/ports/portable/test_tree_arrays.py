import numpy as np

from wekabench.ports.portable import trees
from wekabench.ports.portable.ensembles import Averaged, Boosted
from wekabench.ports.portable.trees import AT_MOST, BELOW, EACH_LABEL, ONE_LABEL, Trees


def tree(test, *, c45=False):
    """Column 0 has three labels. The first leads to ``test`` of column 1, and no training row had the third."""
    return Trees(
        roots=np.array([0]),
        column=np.array([0, 1, -1, -1, -1, -1]),
        test=np.array([EACH_LABEL, test, 0, 0, 0, 0]),
        threshold=np.array([0, 1.0, 0, 0, 0, 0]),
        first=np.array([1, 4, 0, 0, 0, 0]),
        branches=np.array([3, 2, 0, 0, 0, 0]),
        share=np.array([1, 0.5, 0.5, 0, 0.25, 0.75]),
        answer=np.array([[0.125, 0.875], [0.25, 0.75], [0, 1], [0.125, 0.875], [1, 0], [0, 1]]),
        weight=np.array([8.0, 4, 4, 0, 1, 3]),
        c45=c45,
    )


def test_each_test_sends_a_value_its_own_way():
    rows = np.array([[0, 0.0], [0, 1], [0, 2]])
    firsts = {test: tree(test).predict(rows)[:, 0].tolist() for test in (AT_MOST, BELOW, ONE_LABEL)}
    assert firsts == {AT_MOST: [1, 1, 0], BELOW: [1, 0, 0], ONE_LABEL: [0, 1, 0]}


def test_gaps_are_spread_over_the_branches_but_not_to_empty_leaves(monkeypatch):
    rows = np.array([[np.nan, 0], [0, np.nan], [np.nan, np.nan], [2, 0]])
    for limit in (1 << 20, 1):
        monkeypatch.setattr(trees, "_FAN_OUT", limit)
        for c45 in (False, True):
            assert tree(AT_MOST, c45=c45).predict(rows)[:, 0].tolist() == [0.5, 0.25, 0.125, 0.125]


def test_a_forest_answers_as_its_trees_do_one_by_one():
    members = [tree(AT_MOST), tree(BELOW), tree(ONE_LABEL)]
    rows = np.random.default_rng(0).choice([0, 1, 2, np.nan], (50, 2))
    for make in (Averaged, lambda parts: Boosted(parts, np.array([1, 0.5, 2]))):
        assert np.array_equal(make(Trees.joined(members)).predict(rows), make(members).predict(rows))
    assert Averaged(Trees.joined(members)).predict(rows[:0]).shape == (0, 2)
