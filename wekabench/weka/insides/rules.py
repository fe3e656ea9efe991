"""Weka's rule learners."""

from typing import Any

import numpy as np

from wekabench.data.table import Header
from wekabench.weka.insides.objects import Plain, floats, inside, integers, name_of

# The comparisons, as ``ports.portable.rules`` numbers them.
_AT_MOST, _ABOVE, _BELOW, _AT_LEAST, _IS, _IS_NOT = range(6)


def one_rule(model: Any, header: Header) -> Plain:
    rule = inside(model, "m_rule")
    column, chosen = int(inside(rule, "m_attr").index()), integers(rule, "m_classifications")
    nominal = header.attributes[column].kind == "nominal"
    starts = np.arange(len(chosen) - 1) + 0.5 if nominal else floats(rule, "m_breakpoints")
    # Where training had no missing value, one gets the first class.
    chosen = np.append(chosen[: len(starts) + 1], max(int(inside(rule, "m_missingValueClass")), 0))
    return {"kind": "OneRule", "column": column, "starts": starts, "chosen": chosen, "classes": len(header.labels)}


def _rule_list(conditions: list[tuple[int, int, int, float, float]], answer: Any, weight: Any, errors: Any) -> Plain:
    table = np.array(conditions, dtype=np.float64).reshape(-1, 5).T
    codes = dict(zip(("rule", "column", "comparison"), table[:3].astype(np.intp), strict=True))
    tallies = {"answer": np.array(answer), "weight": np.array(weight), "errors": np.array(errors)}
    return {"kind": "RuleList", **codes, "value": table[3], "share": table[4], **tallies}


def ripper(model: Any, header: Header) -> Plain:
    conditions = []
    for index, rule in enumerate(model.getRuleset()):
        for condition in rule.getAntds():
            column, value = int(condition.getAttr().index()), float(condition.getAttrValue())
            if header.attributes[column].kind == "nominal":
                conditions.append((index, column, _IS, value, 0.0))
            else:
                conditions.append((index, column, _AT_LEAST if value else _AT_MOST, condition.getSplitPoint(), 0.0))
    # Each rule's statistics start with the weight that it covers, and their fifth is the false positives.
    tallies = np.array(
        [s.getSimpleStats(i) for s in inside(model, "m_RulesetStats") for i in range(s.getRulesetSize())]
    )
    return _rule_list(conditions, [np.array(row) for row in inside(model, "m_Distributions")], *tallies.T[[0, 4]])


def part(model: Any, header: Header) -> Plain:
    conditions, counts, weights = [], [], []
    for index, node in enumerate(inside(inside(model, "m_root"), "theRules")):
        # Each rule is one path through a tree that was only partly grown.
        while not inside(node, "m_isLeaf"):
            split, branch = inside(node, "m_localModel"), int(inside(node, "indeX"))
            column, tally = int(split.attIndex()), split.distribution()
            if header.attributes[column].kind != "nominal":
                comparison, value = _ABOVE if branch else _AT_MOST, split.splitPoint()
            elif name_of(split) == "BinC45Split":
                comparison, value = _IS_NOT if branch else _IS, split.splitPoint()
            else:
                comparison, value = _IS, branch
            conditions.append((index, column, comparison, value, tally.perBag(branch) / tally.total()))
            node = inside(node, "m_sons")[branch]
        tally = inside(node, "m_localModel").distribution()
        counts.append(floats(tally, "m_perClass"))
        weights.append(tally.total())
    weight = np.array(weights)
    answer = np.array(counts) / np.where(weight > 0, weight, 1)[:, None]
    return _rule_list(conditions, answer, weight, np.maximum(weight - np.max(counts, axis=1), 0))
