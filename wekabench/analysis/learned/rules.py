"""Trees and rule learners as one kind of table."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.learned.frames import frame
from wekabench.analysis.learned.outline import Outline
from wekabench.analysis.learned.terms import Condition, Term, Traced, worded
from wekabench.data.frames import uncollected
from wekabench.data.table import Floats, Rows, Table
from wekabench.ports.portable.base import decided, in_blocks
from wekabench.ports.portable.blocks import dense_blocks
from wekabench.ports.portable.linear import ModelTree
from wekabench.ports.portable.rules import COMPARISONS, OneRule, RuleList

_SIDES = {"<=": "<", "<": "<", ">=": ">", ">": ">"}


@dataclass(frozen=True, eq=False)
class Rules:
    traced: Traced
    conditions: list[tuple[Condition, ...]]
    texts: list[str]
    #: For each rule: its probabilities or its number, its training weight, and its errors as ``Trees`` has them.
    answer: Floats
    weight: Floats
    errors: Floats

    @classmethod
    def of(cls, traced: Traced) -> "Rules | None":
        if outline := Outline.of(traced):
            return _of_tree(outline)
        if isinstance(traced.model, OneRule):
            return _of_one_rule(traced, traced.model)
        return _of_list(traced, traced.model) if isinstance(traced.model, RuleList) else None

    def fired(self, values: Floats) -> tuple[Rows, list[str]]:
        """For each row, its rule's position and text. Where a gap spreads it over a tree, -1 and the path so far."""
        model, values = self.traced.model, self.traced.prepared(values)
        if isinstance(model, OneRule | RuleList):
            rules = model.ranges(values) if isinstance(model, OneRule) else _main_rules(model, values)
            return np.asarray(rules, dtype=np.intp), [self.texts[rule] for rule in rules.tolist()]
        outline = Outline.of(self.traced)
        assert outline is not None
        tree, paths = outline.tree, dict(zip(outline.leaves, self.texts, strict=True))
        ends = tree.walk(*tree.cells_of(values), np.full(len(values), outline.root))
        numbers = np.full(len(tree.column), -1)
        numbers[outline.leaves] = np.arange(len(outline.leaves))
        if stuck := set(ends[numbers[ends] < 0].tolist()):
            paths |= {node: path for node, _, path in _paths(outline, stuck) if node in stuck}
        for node in stuck:
            child, condition = outline.branches(node)[-1]
            numbers[node] = numbers[child] if condition[1] == "is missing" else -1
            paths[node] = " and ".join(filter(None, [paths[node], f"{condition[0]} is missing"]))
        return numbers[ends], [paths[node] for node in ends.tolist()]

    def counts_on(self, table: Table) -> Floats:
        """Two rows: each rule's weight and errors among the rows of a table."""
        rules = np.concatenate([self.fired(block)[0] for block in dense_blocks(table.values)])
        if table.header.labels:
            wrong = decided(self.answer, self.traced.threshold)[rules] != table.y
        else:
            wrong = (np.concatenate(list(map(self.traced.predict, dense_blocks(table.values))))[:, 0] - table.y) ** 2
        kept = (rules >= 0) & ~np.isnan(table.y)
        sums = (np.bincount(rules[kept], w[kept], len(self.texts)) for w in (table.weights, table.weights * wrong))
        return np.array(list(sums), dtype=np.float64)

    def table(self, counts: Any = None) -> pd.DataFrame:
        """With the model's own weights and errors, unless others are given."""
        weight, errors = (self.weight, self.errors) if counts is None else np.array(counts, dtype=np.float64)
        columns: dict[str, Any] = {"rule": self.texts}
        if self.traced.header.labels:
            chosen = decided(self.answer, self.traced.threshold)
            columns["predicted"], most = self.traced.named(chosen), self.answer[np.arange(len(chosen)), chosen]
            columns |= {"probability": most, "coverage": weight.copy(), "errors": errors.copy()}
        else:
            columns["predicted"] = self.formulas() or self.answer[:, 0].copy()
            squared = np.maximum(errors, 0) / np.where(weight > 0, weight, np.nan)
            columns |= {"coverage": weight.copy(), "rmse": np.sqrt(squared)}
        columns["conditions"] = np.fromiter(self.conditions, object, len(self.texts))
        return frame(columns, pd.RangeIndex(1, len(self.texts) + 1, name="number"))

    def formulas(self) -> list[str]:
        """The weighted sum at each leaf of a model tree, in words; empty for other models."""
        model, outline = self.traced.model, Outline.of(self.traced)
        if not isinstance(model, ModelTree) or outline is None:
            return []
        names = [term.text if term.labels is None else f"[{term.text}]" for term in self.traced.terms]
        shown = model.weights[outline.leaves] * [term.unit for term in self.traced.terms]
        sums = zip(model.intercepts[outline.leaves].tolist(), shown.tolist(), strict=True)
        return [
            f"{intercept:.6g}"
            + "".join(f" {'+-'[w < 0]} {abs(w):.6g} × {name}" for w, name in zip(weights, names, strict=True) if w)
            for intercept, weights in sums
        ]


def _main_rules(model: RuleList, values: Floats) -> Any:
    """For each row, the rule that answers for most of it."""
    return in_blocks(lambda block: model.parts(block).argmax(axis=0), values, (1 << 23) // len(model.answer))


def _paths(outline: Outline, ends: Container[int] = ()) -> Iterator[tuple[int, tuple[Condition, ...], str]]:
    """The leaves in order, and any other nodes among ``ends``, each with the conditions that lead to it."""
    waiting: list[tuple[int, dict[Any, Condition], dict[Any, str]]] = [(outline.root, {}, {})]
    while waiting:
        node, conditions, texts = waiting.pop()
        if not (branches := outline.branches(node)) or node in ends:
            yield node, tuple(conditions.values()), " and ".join(texts.values())
        while branches:
            child, condition = branches.pop()
            # The one child left takes over its parent's path, and spares a copy.
            below, words = (conditions.copy(), texts.copy()) if branches else (conditions, texts)
            # A bound takes the place of an earlier, looser one on the same side of the same column.
            key = side + condition[0] if (side := _SIDES.get(condition[1])) else child
            below[key], words[key] = condition, worded(condition)
            waiting.append((child, below, words))


@uncollected()
def _of_tree(outline: Outline) -> Rules:
    leaves, conditions, paths = zip(*_paths(outline), strict=True)
    tree, at, texts = outline.tree, np.array(leaves), [path or "always" for path in paths]
    return Rules(outline.traced, list(conditions), texts, tree.answers_at(at), tree.weight[at], outline.errors[at])


def _listed(traced: Traced, conditions: list[list[Condition]], *tallies: Floats) -> Rules:
    last = "otherwise" if len(conditions) > 1 else "always"
    texts = [" and ".join(map(worded, rule)) or last for rule in conditions]
    answer, weight, errors = tallies
    return Rules(traced, list(map(tuple, conditions)), texts, answer, weight, errors)


def _of_one_rule(traced: Traced, model: OneRule) -> Rules:
    term: Term = traced.terms[model.column]
    if term.attribute.kind == "nominal":
        conditions = [[term.compared("==", label)] for label in range(len(model.chosen) - 1)]
    else:
        lows, highs = ([[term.compared(way, start)] for start in model.starts.tolist()] for way in (">=", "<"))
        conditions = [low + high for low, high in zip([[], *lows], [*highs, []], strict=True)]
    conditions[0] = conditions[0] or [(term.attribute.name, "is known", None)]
    conditions.append([(term.attribute.name, "is missing", None)])
    unknown = np.full(len(conditions), np.nan)
    return _listed(traced, conditions, np.eye(model.classes)[model.chosen], unknown, unknown)


def _of_list(traced: Traced, model: RuleList) -> Rules:
    conditions: list[list[Condition]] = [[] for _ in model.answer]
    comparisons, arrays = list(COMPARISONS), (model.rule, model.column, model.comparison, model.value)
    for rule, column, comparison, value in zip(*(array.tolist() for array in arrays), strict=True):
        conditions[rule].append(traced.terms[column].compared(comparisons[comparison], value))
    errors = model.errors if traced.threshold is None else traced.errors(model.answer, model.weight)
    return _listed(traced, conditions, model.answer, model.weight, errors)
