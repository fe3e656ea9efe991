"""A fitted classifier, with all that is nested in it, as the plain form that ``ports.portable`` builds on."""

from collections.abc import Callable, Collection
from typing import Any

from wekabench.data.table import Header
from wekabench.weka.insides import bayes, linear, rules, trees
from wekabench.weka.insides.filters import behind, steps_of
from wekabench.weka.insides.objects import Plain, Unreadable, class_of, floats, inside, name_of
from wekabench.weka.instances import read_header

_TREES: dict[str, Callable[[list[Any], Header], Plain]] = {
    "J48": trees.j48,
    "RandomTree": trees.random_trees,
    "REPTree": trees.rep_trees,
    "DecisionStump": trees.stumps,
}
_OTHERS: dict[str, Callable[[Any, Header], Plain]] = {
    "ZeroR": trees.constant,
    "OneR": rules.one_rule,
    "JRip": rules.ripper,
    "PART": rules.part,
    "NaiveBayes": bayes.naive_bayes,
    "NaiveBayesUpdateable": bayes.naive_bayes,
    "Logistic": linear.logistic,
    "SimpleLogistic": linear.simple_logistic,
    "LinearRegression": linear.linear_regression,
    "SimpleLinearRegression": linear.simple_regression,
    "SMO": linear.smo,
    "SMOreg": linear.smo_regression,
    "SGD": linear.sgd,
    "M5P": linear.model_tree,
}
AVERAGED = ("Bagging", "RandomForest", "RandomCommittee", "RandomSubSpace")
#: With no column to learn from, these schemes leave the work to a ZeroR that they keep in a field.
_FALLBACKS = {
    "RandomTree": "m_zeroR",
    "REPTree": "m_zeroR",
    **dict.fromkeys(("DecisionStump", "OneR", "AdaBoostM1", "RandomSubSpace"), "m_ZeroR"),
}


def scheme_of(model: Any) -> str:
    """The short name of one of Weka's classes, and the full name of any other, which may only share its name."""
    return name_of(model) if class_of(model).startswith("weka.classifiers.") else class_of(model)


def answering(model: Any) -> Any:
    """The model itself, or the one inside it that gives all its answers from the same columns."""
    name = scheme_of(model)
    if name in ("InputMappedClassifier", "CVParameterSelection"):
        return answering(model.getClassifier())
    if name == "CostSensitiveClassifier" and not model.getMinimizeExpectedCost():
        return answering(model.getClassifier())
    fallback = inside(model, _FALLBACKS[name]) if name in _FALLBACKS else None
    return model if fallback is None else fallback


def boosted_members(model: Any) -> tuple[list[Any], Any]:
    """The members that AdaBoostM1 kept, and their weights."""
    kept = int(inside(model, "m_NumIterationsPerformed"))
    return list(inside(model, "m_Classifiers"))[:kept], floats(model, "m_Betas")[:kept]


def form_of(model: Any, header: Header, schemes: Collection[str] | None = None) -> Plain:
    """Raises ``Unreadable`` for a part that has no such form, or is not among ``schemes``."""
    model = answering(model)
    name = scheme_of(model)
    if name == "FilteredClassifier":
        return _filtered(model, header, schemes)
    if schemes is not None and name not in schemes:
        raise Unreadable(name)
    if name in _TREES:
        return _TREES[name]([model], header)
    if name in _OTHERS:
        return _OTHERS[name](model, header)
    if name in AVERAGED:
        members = _members(list(inside(model, "m_Classifiers")), header, schemes)
        return {"kind": "Averaged", "members": members, "regression": not header.labels}
    if name == "AdaBoostM1":
        kept, weights = boosted_members(model)
        return {"kind": "Boosted", "members": _members(kept, header, schemes, voting=len(kept) > 1), "weights": weights}
    raise Unreadable(name)


def _filtered(model: Any, header: Header, schemes: Collection[str] | None) -> Plain:
    steps, after = steps_of(model.getFilter()), read_header(inside(model, "m_FilteredInstances"))
    if inside(model, "m_ReorderOriginal") is not None or inside(model, "m_ReorderFiltered") is not None:
        raise Unreadable("a FilteredClassifier that has resampled weighted columns")
    if after.labels != header.labels:
        raise Unreadable(f"the filter {name_of(model.getFilter())}, set to change the class,")
    return behind(steps, form_of(model.getClassifier(), after, schemes))


def _members(
    members: list[Any], header: Header, schemes: Collection[str] | None, *, voting: bool = False
) -> Plain | list[Plain]:
    """One forest, if the members are trees. They are copies of one scheme, so the first speaks for all."""
    name = scheme_of(members[0])
    if name in _TREES and answering(members[0]) is members[0]:
        return trees.j48(members, header, voting=voting) if name == "J48" else _TREES[name](members, header)
    return [form_of(member, header, schemes) for member in members]
