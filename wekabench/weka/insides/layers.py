"""A fitted classifier taken apart: its filters, the model behind them, and that model's members."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from wekabench.data.table import Floats, Header
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.filters import FittedFilter, _with_given_labels
from wekabench.weka.insides.filters import steps_of
from wekabench.weka.insides.forms import AVERAGED, answering, boosted_members, form_of, scheme_of
from wekabench.weka.insides.objects import Plain, inside
from wekabench.weka.instances import read_header
from wekabench.weka.jvm import java, translated
from wekabench.weka.specs import spec_of


def unwrapped(classifier: FittedClassifier, header: Header) -> tuple[list[FittedFilter], FittedClassifier, str]:
    """The filters in front, the classifier that answers behind them, and its name."""
    chain: list[FittedFilter] = []
    model = answering(classifier.model)
    while (fitted := _filter_in(model)) is not None:
        after = _with_given_labels(read_header(fitted.getOutputFormat().stringFreeStructure()), header)
        if after.target is None or after.labels != header.labels:
            break
        chain.append(FittedFilter(spec_of(fitted), fitted, True, header := after, classifier._lock))
        model = answering(model.getClassifier())
    return chain, classifier.part(model), scheme_of(model)


def _filter_in(model: Any) -> Any:
    if scheme_of(model) == "FilteredClassifier" and inside(model, "m_ReorderFiltered") is None:
        return model.getFilter()
    if scheme_of(model) == "AttributeSelectedClassifier":
        selection = inside(model, "m_AttributeSelection")
        return inside(selection, "m_attributeFilter") if inside(selection, "m_transformer") is None else None
    return None


def form(classifier: FittedClassifier, header: Header, schemes: Collection[str] | None) -> Plain:
    return classifier.read(lambda model: form_of(model, header, schemes))


def steps(chain: Sequence[FittedFilter]) -> list[Plain]:
    with translated():
        return steps_of(*(step.filter for step in chain))


def members(classifier: FittedClassifier) -> tuple[list[FittedClassifier], Floats]:
    """The members that each answer the whole question, and their weights (NaN if a model weighs them)."""

    def read(model: Any) -> tuple[list[Any], Any]:
        name = scheme_of(model)
        if name == "AdaBoostM1":
            kept, weights = boosted_members(model)
            return kept, weights if len(kept) > 1 else 1.0
        if name in AVERAGED or isinstance(model, java("weka.classifiers.MultipleClassifiersCombiner")):
            return list(inside(model, "m_Classifiers")), 1.0 if name in (*AVERAGED, "Vote") else np.nan
        return [], 1.0

    found, weights = classifier.read(read)
    return [classifier.part(member) for member in found], np.full(len(found), weights)


def spec(classifier: FittedClassifier) -> str:
    return str(spec_of(classifier.model))


def own_importances(classifier: FittedClassifier) -> Floats | None:
    """For each column, what a RandomForest prints if it was fitted with ``-attribute-importance``."""
    model = classifier.model
    if scheme_of(model) != "RandomForest" or not model.getComputeAttributeImportance():
        return None
    return np.array(model.computeAverageImpurityDecreasePerAttribute(None))
