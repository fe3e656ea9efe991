"""Weka's association rules."""

from typing import Any, NamedTuple

import numpy as np

from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError
from wekabench.spec import Spec
from wekabench.weka.capabilities import naming_columns
from wekabench.weka.handles import function, handles, method
from wekabench.weka.instances import to_java
from wekabench.weka.jvm import java
from wekabench.weka.specs import build
from wekabench.weka.threads import interruptible

_RULE = "weka.associations.AssociationRule"
_COUNTS = ("getPremiseSupport", "getConsequenceSupport", "getTotalSupport", "getTotalTransactions")


class Rules(NamedTuple):
    """In Weka's order. Each side is its items, as in ``outlook=sunny, windy=no``."""

    premises: list[str]
    consequences: list[str]
    #: Four rows of counts: of the rows that have the premise, the consequence, and both, and of all rows.
    counts: Floats


def mine(spec: Spec, table: Table) -> Rules:
    def work() -> Rules:
        miner = build(spec)
        if not (isinstance(miner, java("weka.associations.AssociationRulesProducer")) and miner.canProduceRules()):
            raise UsageError(f"{spec.short_name} does not give its rules as data; use Apriori or FPGrowth.")
        miner.buildAssociations(to_java(table))
        if spec.short_name == "Apriori" and miner.getCar():
            return _class_rules(miner, table, miner.getClassIndex() - 1)
        found = miner.getAssociationRules()
        rules = java("java.util.ArrayList")() if found is None else found.getRules()
        counts = [
            np.array(rules.stream().mapToInt(function("ToIntFunction", method(_RULE, n))).toArray()) for n in _COUNTS
        ]
        return Rules(_sides(rules, "getPremise"), _sides(rules, "getConsequence"), np.array(counts, dtype=np.float64))

    with naming_columns(spec, table):
        return interruptible(work)


def _class_rules(miner: Any, table: Table, place: int) -> Rules:
    """Weka fails to hand these over as it does the others, so they are read from its item sets."""
    features = list(table.header.attributes)
    target, y = features.pop(place), table.column(place)
    premises, consequences, counts = [], [], []
    for premise, consequence in zip(*list(miner.getAllTheRules())[:2], strict=True):
        codes, label = np.array(premise.items()), consequence.itemAt(0)
        premises.append(
            ", ".join(f"{features[n].name}={features[n].labels[codes[n]]}" for n in np.flatnonzero(codes >= 0))
        )
        consequences.append(f"{target.name}={target.labels[label]}")
        counts.append([premise.support(), np.sum(y == label), consequence.support(), len(table)])
    return Rules(premises, consequences, np.array(counts, dtype=np.float64).reshape(-1, 4).T)


def _sides(rules: Any, getter: str) -> list[str]:
    side = method(_RULE, getter)
    text = method("java.lang.Object", "toString")
    as_text = handles().filterReturnValue(
        side, text.asType(text.type().changeParameterType(0, side.type().returnType()))
    )
    return [str(items)[1:-1] for items in rules.stream().map(function("Function", as_text)).toArray()]
