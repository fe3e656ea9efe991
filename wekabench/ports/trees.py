"""Weka's decision trees. Each gives Weka's own probabilities, on labels, gaps and weights too."""

from typing import Any

from wekabench.ports.base import ExactPort
from wekabench.ports.portable.ensembles import Ensemble


class J48(ExactPort):
    """Weka's J48, which is C4.5 (Quinlan, 1993).

    It splits by gain ratio, gives each label a branch, shares a row with a gap among the branches, and prunes by
    estimated errors.

    Args:
        confidence: Weka's ``-C``; less prunes more. None is ``-U``, an unpruned tree.
        min_leaf_weight: Weka's ``-M``: the weight that two branches of a split must each have.
        binary_splits: Weka's ``-B``: one label is set against the others, instead of each having a branch.
        subtree_raising: Whether pruning may put a node's largest branch in its place. False is ``-S``.
        collapse: Whether subtrees that do not lower the training error go, even unpruned. False is ``-O``.
        mdl_correction: Whether a column of numbers pays for its many possible cuts. False is ``-J``.
        random_state: Has no effect, since nothing is left to chance.

    >>> iris = wekabench.read(wekabench.bundled("iris"))
    >>> J48().fit(iris.iloc[:, :4], iris["class"]).score(iris.iloc[:, :4], iris["class"])
    0.98
    """

    def __init__(
        self,
        *,
        confidence: float | None = 0.25,
        min_leaf_weight: float = 2,
        binary_splits: bool = False,
        subtree_raising: bool = True,
        collapse: bool = True,
        mdl_correction: bool = True,
        random_state: Any = 1,
    ) -> None:
        self.confidence = confidence
        self.min_leaf_weight = min_leaf_weight
        self.binary_splits = binary_splits
        self.subtree_raising = subtree_raising
        self.collapse = collapse
        self.mdl_correction = mdl_correction
        self.random_state = random_state


class RandomTree(ExactPort):
    """Weka's RandomTree: an unpruned tree that tries a few random columns at each node, by information gain.

    Weka seeds it from ``random_state`` and from the text of one training row. So the order of the rows, the spelling
    of the labels and the place of the class all change the tree.

    Args:
        max_features: Weka's ``-K``: the columns tried at a node; ``int(log2(columns)) + 1`` unless given. More are
            tried until one has a gain.
        max_depth: Weka's ``-depth``; no limit unless given.
        min_leaf_weight: Weka's ``-M``: a node with under twice this weight is not split.
        break_ties_randomly: Weka's ``-B``. Otherwise the first of equally good columns wins.
        target_position: How many columns come before the class in the data that Weka gets; all, unless given.
        random_state: Weka's ``-S``.
    """

    _keeps_weightless = True

    def __init__(
        self,
        *,
        max_features: int | None = None,
        max_depth: int | None = None,
        min_leaf_weight: float = 1,
        break_ties_randomly: bool = False,
        target_position: int | None = None,
        random_state: Any = 1,
    ) -> None:
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_leaf_weight = min_leaf_weight
        self.break_ties_randomly = break_ties_randomly
        self.target_position = target_position
        self.random_state = random_state


class RandomForest(ExactPort):
    """Weka's RandomForest (Breiman, 2001): bagged ``RandomTree``s, which explains the other arguments.

    Args:
        n_estimators: Weka's ``-I``.
        bag_percent: Weka's ``-P``.
        random_state: Weka's ``-S``. Bag i is drawn with this plus i, so nearby seeds share most of their bags.
    """

    _keeps_weightless = True

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        max_features: int | None = None,
        max_depth: int | None = None,
        min_leaf_weight: float = 1,
        bag_percent: int = 100,
        break_ties_randomly: bool = False,
        target_position: int | None = None,
        random_state: Any = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_leaf_weight = min_leaf_weight
        self.bag_percent = bag_percent
        self.break_ties_randomly = break_ties_randomly
        self.target_position = target_position
        self.random_state = random_state

    @property
    def estimators_(self) -> list[RandomTree]:
        """The fitted trees."""
        from wekabench.ports.exact.answers import members_of

        forest, shared = self.portable(), {name: getattr(self, name) for name in RandomTree._get_param_names()}
        assert isinstance(forest, Ensemble)
        return [RandomTree(**shared)._as_member(self, tree) for tree in members_of(forest)]


class REPTree(ExactPort):
    """Weka's REPTree, for classes: it grows by information gain, and prunes on rows that it has held out.

    Args:
        min_leaf_weight: Weka's ``-M``: the weight that two branches of a split must each have.
        max_depth: Weka's ``-L``; no limit unless given.
        folds: Weka's ``-N``: one in this many rows is held out.
        prune: False is ``-P``, which grows on all rows.
        random_state: Weka's ``-S``, which picks the held-out rows.
    """

    _keeps_weightless = True

    def __init__(
        self,
        *,
        min_leaf_weight: float = 2,
        max_depth: int | None = None,
        folds: int = 3,
        prune: bool = True,
        random_state: Any = 1,
    ) -> None:
        self.min_leaf_weight = min_leaf_weight
        self.max_depth = max_depth
        self.folds = folds
        self.prune = prune
        self.random_state = random_state


class DecisionStump(ExactPort):
    """Weka's DecisionStump: the one test that leaves the least entropy. Missing values have a branch of their own."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
