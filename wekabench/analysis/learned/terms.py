"""The columns that a model works with, traced back to those of its data."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.table import Attribute, Floats, Header
from wekabench.ports.portable.base import Predictor, Threshold, decided
from wekabench.ports.portable.filters import Filtered, Recode, Rescale, Take, Transform

#: A column's name, a comparison and a value, such as ``("petalwidth", "<=", 0.6)``.
Condition = tuple[str, str, Any]


@dataclass(frozen=True, eq=False)
class Term:
    """One of a model's columns, which it may have made for itself from one of the data's."""

    #: The data's column, and its position.
    attribute: Attribute
    source: int
    #: If it stands for some of the column's labels: its value for each label.
    codes: Floats | None = None
    #: If the column's numbers were put in bins: where each but the last ends.
    edges: Floats | None = None
    #: The model sees ``value * factor + offset``.
    factor: float = 1.0
    offset: float = 0.0

    @property
    def labels(self) -> tuple[Any, ...] | None:
        """The labels for which a weighted sum takes this term as 1; None if it is a number."""
        if self.attribute.kind != "nominal":
            return None
        values = self.attribute.values
        return tuple(values[1:] if self.codes is None else [values[at] for at in np.flatnonzero(self.codes)])

    @property
    def unit(self) -> float:
        """What a coefficient is shown for. Weka keeps a date in milliseconds, one of which has no visible effect."""
        return 86_400_000.0 if self.attribute.kind == "date" else 1.0

    @property
    def text(self) -> str:
        labels, name = self.labels, self.attribute.name
        if labels is None:
            return name if self.unit == 1 else f"{name} (per day)"
        return worded(self.among(labels, True))

    def among(self, labels: tuple[Any, ...], holds: bool) -> Condition:
        if len(labels) == 1:
            return self.attribute.name, "==" if holds else "!=", labels[0]
        return self.attribute.name, "in" if holds else "not in", labels

    def compared(self, comparison: str, value: float) -> Condition:
        """A test of the term as a test of the column."""
        name, kind = self.attribute.name, self.attribute.kind
        if kind == "date":
            return name, comparison, pd.Timestamp(value, unit="ms")
        if kind != "nominal":
            return name, comparison, value
        if comparison in ("==", "!="):
            return name, comparison, (self.attribute.given or self.attribute.labels)[int(value)]
        return self.among(self.labels or (), comparison in (">", ">="))


def worded(condition: Condition) -> str:
    name, comparison, value = condition
    if isinstance(value, float):
        return f"{name} {'=' if comparison == '==' else comparison} {value:.10g}"
    if isinstance(value, tuple):
        return f"{name} {comparison} {{{', '.join(map(str, value))}}}"
    return f"{name} {comparison}" if value is None else f"{name} {'=' if comparison == '==' else comparison} {value}"


@dataclass(frozen=True, eq=False)
class Traced:
    """A model without the filters that it applies for itself."""

    model: Predictor
    header: Header
    terms: list[Term]
    steps: tuple[Transform, ...] = ()
    threshold: Threshold = None

    @classmethod
    def of(cls, model: Predictor, header: Header, threshold: Threshold = None) -> "Traced":
        terms = [Term(attribute, index) for index, attribute in enumerate(header.attributes)]
        return cls(model, header, terms, (), threshold).inner(model)

    def inner(self, model: Predictor) -> "Traced":
        """Another model that takes the same terms, such as a member of this one."""
        terms, steps = self.terms, self.steps
        while isinstance(model, Filtered):
            for step in model.steps:
                terms = _after(step, terms)
            steps, model = (*steps, *model.steps), model.model
        return Traced(model, self.header, terms, steps, self.threshold)

    def prepared(self, values: Floats) -> Floats:
        return Filtered(self.steps, self.model).apply(values)

    def predict(self, values: Floats) -> Floats:
        return Filtered(self.steps, self.model).predict(values)

    def errors(self, answers: Floats, weights: Floats) -> Floats:
        """The part of each weight, shared among the classes as its answer says, that is not of the predicted class."""
        return weights * (1 - answers[np.arange(len(answers)), decided(answers, self.threshold)])

    def by_column(self, amounts: Floats) -> Floats:
        """Amounts for the terms (the last axis) added up for each column of the data."""
        totals = np.zeros((len(self.header.attributes), *amounts.shape[:-1]))
        for term, amount in zip(self.terms, amounts.T, strict=False):
            totals[term.source] += amount
        return totals.T

    @property
    def features(self) -> list[int]:
        return features_of(self.header)

    def named(self, classes: Any) -> list[Any]:
        """Class positions as labels; -1 is None."""
        labels = [*self.header.target_attribute.values, None]
        return [labels[position] for position in np.asarray(classes).tolist()]


def features_of(header: Header) -> list[int]:
    """The positions of the columns that a model may have used."""
    return [at for at, attribute in enumerate(header.attributes) if at != header.target and not attribute.placeholder]


def _after(step: Transform, terms: list[Term]) -> list[Term]:
    def codes(term: Term) -> Floats:
        return np.arange(len(term.attribute.labels), dtype=np.float64) if term.codes is None else term.codes

    if isinstance(step, Take):
        taken = zip((terms[source] for source in step.source.tolist()), step.label.tolist(), strict=True)
        return [term if label < 0 else replace(term, codes=(codes(term) == label) * 1.0) for term, label in taken]
    terms = list(terms)
    if isinstance(step, Recode):
        for at, edges, new in zip(step.columns.tolist(), step.edges, step.codes, strict=True):
            if terms[at].attribute.kind == "nominal":
                terms[at] = replace(terms[at], codes=new[np.searchsorted(edges, codes(terms[at]))])
            else:
                terms[at] = replace(terms[at], edges=edges)
    if isinstance(step, Rescale):
        for at, (term, factor) in enumerate(zip(terms, step.scale / step.span, strict=True)):
            offset = (term.offset - step.origin[at]) * factor + step.shift[at]
            terms[at] = replace(term, factor=term.factor * factor, offset=offset)
    return terms
