"""What a trained model can say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar

import numpy as np
import pandas as pd

from wekabench.analysis.learned.bayes import tables_of
from wekabench.analysis.learned.coefficients import coefficients_of
from wekabench.analysis.learned.contributions import contributions_of
from wekabench.analysis.learned.importances import importances_of, ranked
from wekabench.analysis.learned.outline import Outline
from wekabench.analysis.learned.rules import Rules
from wekabench.analysis.learned.terms import Traced
from wekabench.data.frame_tables import decode_column
from wekabench.data.matching import conform
from wekabench.data.table import Header
from wekabench.errors import DataError, UsageError
from wekabench.learners.base import Model
from wekabench.learners.insides import Core
from wekabench.ports.portable.base import decided
from wekabench.ports.portable.bayes import Bayes
from wekabench.ports.portable.linear import Linear, ModelTree
from wekabench.ports.portable.rules import OneRule, RuleList
from wekabench.ports.portable.trees import Trees
from wekabench.study.inputs import Data, as_frame
from wekabench.weka.insides.objects import Unreadable
from wekabench.wording import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

T = TypeVar("T")

#: The tables that a model may have, in the order in which they are shown.
TABLES = ("rules", "coefficients", "tables", "importances", "members")
#: What each kind of model has, for pointing the way when something else is asked of it.
_OFFERS = {
    Trees: ["rules", "plot_tree", "importances"],
    ModelTree: ["rules", "plot_tree", "coefficients"],
    OneRule: ["rules"],
    RuleList: ["rules"],
    Linear: ["coefficients"],
    Bayes: ["tables"],
}
#: The most cells that are spelled out at once when sparse rows are explained.
_MOST_CELLS = 1 << 28


class NotLearned(UsageError, AttributeError):
    """A model was asked for something that its kind does not have. ``hasattr`` takes this as no."""


class Learned(ABC):
    """The part of ``TrainedModel`` that looks inside. Behind filters, all is in terms of the filtered columns."""

    _model: Model
    #: What Weka's objects do not keep: the ``counts`` of OneR's and a stump's rules, and what was ``chosen``.
    _notes: dict[str, Any]

    @property
    @abstractmethod
    def _known_header(self) -> Header: ...

    @abstractmethod
    def _with(self, model: Model, spec: str) -> Self:
        """Another model of the same data."""

    @property
    def rules(self) -> pd.DataFrame:
        """A row for each leaf of a tree, or each rule of OneR, JRip or PART. The first rule that holds applies.

        ``rule`` is the conditions in words, and ``conditions`` has them exactly, as (column, comparison, value).
        ``coverage`` is the training rows' weight, and ``errors`` the part of it that ``predicted`` gets wrong; a
        regression has ``rmse`` instead. A OneR or DecisionStump saved by Weka lacks these: use ``rules_on``.

        >>> wekabench.train("J48", wekabench.bundled("iris")).rules.loc[1, ["rule", "predicted"]].tolist()
        ['petalwidth <= 0.6', 'Iris-setosa']
        """
        return (self._rules or self._lacks("rules")).table(self._notes.get("counts"))

    def rules_on(self, data: Data, *, read: dict[str, Any] | None = None) -> pd.DataFrame:
        """``rules``, with coverage and errors counted on other rows. One that a gap spreads over a tree is left out."""
        rules, frame, header = self._rules or self._lacks("rules"), as_frame(data, read), self._known_header
        if header.target_attribute.name not in frame.columns.map(str):
            raise DataError(f"The data has no column {header.target_attribute.name!r}, so errors cannot be counted.")
        return rules.table(rules.counts_on(self._core.seen(conform(frame, header))))

    def plot_tree(self, *, leaves: int = 100, depth: int = 20, ax: "Axes | None" = None) -> "Axes":
        """Draw a J48, REPTree, RandomTree, DecisionStump or M5P, from left to right.

        Args:
            leaves: The most lines, up to 1,000. In a larger tree, the branches with the fewest rows are folded up.
            depth: Fold up everything below this many tests.
            ax: Draw here, with the text scaled to fit. Otherwise the picture is as large as it needs to be.
        """
        from wekabench.report.model_charts import plot_tree

        return plot_tree(self._found("tree", Outline.of), self._core.name, leaves=leaves, depth=depth, ax=ax)

    @property
    def importances(self) -> "pd.Series[float]":
        """For a tree or an ensemble of trees: each column's share of the impurity that the splits remove.

        The shares add up to 1, largest first. A RandomForest fitted with ``-attribute-importance`` gives the figures
        that Weka prints instead.
        """
        own = self._core.own_importances()
        return self._found("importances", importances_of) if own is None else ranked(own, self._core.header)

    @property
    def coefficients(self) -> pd.DataFrame:
        """For a linear model or M5P: a row for each ``term``, with its ``coefficient`` for one unit of the column.

        In a classifier, a positive one speaks for ``class`` and against ``against``. One more unit of the term
        multiplies the odds of the one against the other by ``odds_ratio``, which logistic models have.

        >>> table = wekabench.train("Logistic", wekabench.bundled("diabetes")).coefficients
        >>> table.loc[0, ["class", "against", "term"]].tolist(), round(float(table.loc[0, "odds_ratio"]), 4)
        (['tested_negative', 'tested_positive', 'preg'], 0.8841)
        """
        return self._found("coefficients", coefficients_of)

    @property
    def tables(self) -> pd.DataFrame:
        """For NaiveBayes: what it keeps about each column, with a column for each class.

        The index is (column, statistic, label). Labels have a ``probability`` and a ``count``, which starts from 1;
        numbers have a ``mean``, ``deviation``, ``weight`` and ``precision``; the target has a ``prior``.
        """
        return self._found("tables", tables_of)

    @property
    def members(self) -> pd.DataFrame:
        """For an ensemble: a row for each member, numbered from 1, with its ``scheme`` and its ``weight``."""
        members, weights = self._members
        if not members:
            self._lacks("members")
        names = [Core.of(member, self._core.header).name for member in members]
        return pd.DataFrame({"scheme": names, "weight": weights}, pd.RangeIndex(1, len(names) + 1, name="member"))

    def member(self, number: int) -> Self:
        """One of ``members`` as a model of its own, which can be drawn, explained and used to predict."""
        members = self._members[0] or self._lacks("members")
        if not 1 <= number <= len(members):
            raise UsageError(f"The members are numbered from 1 to {len(members)}, so there is no member {number}.")
        return self._with(self._core.behind_filters(members[number - 1]), self._core.spec_of(members[number - 1]))

    def explain(self, rows: Data, *, read: dict[str, Any] | None = None) -> pd.DataFrame:
        """A row for each of ``rows``, under its index, with ``predicted`` and the reasons for it.

        Trees and rule learners give the number of the ``rule`` that applies, and its ``path`` in words. All but rule
        learners give a ``score``, and then the parts that add up to it: a ``baseline``, and what each column adds
        (in an ensemble that votes, each member). ``attrs["score"]`` says what the score is: a probability, the
        predicted number, or the log odds or margin of the predicted class ``against`` the runner-up.

        >>> iris = wekabench.read(wekabench.bundled("iris"))
        >>> wekabench.train("J48", iris).explain(iris[:1])[["path", "score"]].to_dict("records")
        [{'path': 'petalwidth <= 0.6', 'score': 1.0}]
        """
        traced, frame = self._found("explanation", lambda traced: traced), as_frame(rows, read)
        table = self._core.seen(conform(frame, self._known_header, hide_target=True))
        if table.is_sparse and len(table) * table.values.shape[1] > _MOST_CELLS:
            raise UsageError(f"Explain at most {_MOST_CELLS // table.values.shape[1]:,} of these wide rows at a time.")
        values, target = table.values.toarray() if table.is_sparse else table.values, traced.header.target_attribute
        answers = self._core.model.predict(table)
        best = decided(answers, traced.threshold) if target.labels else np.zeros(len(table))
        chosen = np.maximum(best, 0).astype(np.intp)
        columns = {"predicted": decode_column(best.astype(np.float64) if target.labels else answers[:, 0], target)}
        if self._rules:
            positions, columns["path"] = self._rules.fired(values)
            columns["rule"] = pd.arrays.IntegerArray(positions + 1, positions < 0)
        parts = contributions_of(traced, values, answers, chosen)
        if parts is None:
            return pd.DataFrame(columns, frame.index)
        if parts.against is not None:
            columns["against"] = decode_column(parts.against.astype(np.float64), target)
        columns |= {"score": parts.score, "baseline": parts.baseline}
        names = [f"{name} (column)" if name in columns else name for name in parts.names]
        whole = pd.concat([pd.DataFrame(columns), pd.DataFrame(parts.parts, columns=names, copy=False)], axis=1)
        whole.index, whole.attrs["score"] = frame.index, parts.meaning
        return whole

    @cached_property
    def _core(self) -> Core:
        return Core.of(self._model, self._known_header)

    @cached_property
    def _traced(self) -> Traced | str:
        """The array form, or the name of the part that has none."""
        try:
            return Traced.of(self._core.portable(), self._core.header, self._core.threshold)
        except Unreadable as part:
            return str(part).rstrip(",")

    @cached_property
    def _rules(self) -> Rules | None:
        return None if isinstance(self._traced, str) else Rules.of(self._traced)

    @cached_property
    def _members(self) -> tuple[list[Model], Any]:
        return self._core.members()

    def _found(self, what: str, make: Callable[[Traced], T | None]) -> T:
        found = None if isinstance(self._traced, str) else make(self._traced)
        return self._lacks(what) if found is None else found

    def _lacks(self, what: str) -> NoReturn:
        traced, name = self._traced, self._core.name
        offers = [] if isinstance(traced, str) else [*_OFFERS.get(type(traced.model), []), "explain"]
        offers += ["members (take one with member(1), or --member 1)"] if self._members[0] else []
        if isinstance(traced, str) and not offers:
            name = traced
        elif isinstance(traced, str) and traced != name:
            name = f"{name} of {traced}"
        instead = f"it has {listed(offers)}" if offers else "only its text can be shown"
        raise NotLearned(f"{name} has no {what}; {instead}.")
