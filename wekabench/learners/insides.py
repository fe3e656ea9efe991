"""Any fitted model taken apart, and turned into the array form where all its parts have one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wekabench.data.table import Floats, Header, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Model
from wekabench.learners.combiners import BlendedModel
from wekabench.learners.committees import CommitteeModel
from wekabench.learners.filtered import FilteredModel
from wekabench.learners.ported import PortedModel
from wekabench.learners.scheme import WekaModel
from wekabench.learners.tuning import TunedModel
from wekabench.ports.portable.base import Predictor, Threshold
from wekabench.ports.portable.ensembles import Boosted, Voted
from wekabench.ports.portable.filters import Filtered
from wekabench.ports.portable.plain import from_plain
from wekabench.ports.portable.trees import Trees
from wekabench.weka.filters import FittedFilter, apply_chain
from wekabench.weka.insides import layers
from wekabench.weka.insides.filters import FILTERS
from wekabench.weka.insides.objects import Unreadable

#: The schemes that are held to Weka's probabilities without Java.
EXPORTED = (
    *("NaiveBayes", "Logistic", "OneR", "J48", "RandomForest", "REPTree", "RandomTree", "DecisionStump", "ZeroR"),
    *("Bagging", "AdaBoostM1"),
)


def exported(model: Model, header: Header) -> tuple[Predictor, Threshold]:
    """The whole model, filters included, as it predicts without Java; and any threshold that was tuned."""
    try:
        return _portable(model, header, EXPORTED), Core.of(model, header).threshold
    except Unreadable as part:
        choice = ", ".join(FILTERS if "filter" in str(part) else EXPORTED)
        raise UsageError(f"{str(part)[0].upper()}{str(part)[1:]} cannot be exported; these can: {choice}.") from None


def _portable(model: Model, header: Header, schemes: Collection[str] | None) -> Predictor:
    if isinstance(model, PortedModel):
        return model.form
    if isinstance(model, TunedModel):
        return _portable(model.base, header, schemes)
    if isinstance(model, FilteredModel):
        if not model.same_classes:
            raise Unreadable("a filter that changes the classes")
        steps = from_plain(layers.steps(model.chain))
        return Filtered(steps, _portable(model.base, model.chain[-1].header or header, schemes))
    if isinstance(model, CommitteeModel):
        members = [_portable(member, header, schemes) for member in model.models]
        trees = [member for member in members if isinstance(member, Trees)]
        alike = len(trees) == len(members) and len(set(map(type, model.models))) == 1
        together = Trees.joined(trees) if alike else members
        return Voted(together, np.array(model.weights), model.average, regression=not header.labels)
    if classifier := model.as_weka():
        portable: Predictor = from_plain(layers.form(classifier, header, schemes))
        return portable
    raise Unreadable(_name(model))


def _name(model: Model) -> str:
    if isinstance(model, CommitteeModel):
        return model.title.partition(" ")[0]
    if isinstance(model, PortedModel):
        return model.name
    if isinstance(model, FilteredModel):
        return "A model behind a filter that changes the classes"
    if isinstance(model, BlendedModel):
        return "Blending"
    return f"The scikit-learn estimator {type(getattr(model, 'model', model)).__name__}"


@dataclass(frozen=True, eq=False)
class Core:
    """The model that has learned something, behind any filters."""

    model: Model
    #: The columns that it sees, which come out of the chain.
    header: Header
    chain: tuple[FittedFilter, ...]
    name: str
    threshold: Threshold = None

    @classmethod
    def of(cls, model: Model, header: Header) -> "Core":
        chain: Sequence[FittedFilter] = ()
        if isinstance(model, TunedModel):
            core = cls.of(model.base, header)
            core = replace(core, threshold=model.threshold or core.threshold)
        elif isinstance(model, FilteredModel) and model.same_classes:
            chain = model.chain
            core = cls.of(model.base, chain[-1].header or header)
        elif classifier := model.as_weka():
            chain, inner, name = layers.unwrapped(classifier, header)
            core = cls(WekaModel(inner), (chain[-1].header if chain else None) or header, (), name)
        else:
            core = cls(model, header, (), _name(model))
        return replace(core, chain=(*chain, *core.chain))

    def portable(self) -> Predictor:
        """Raises ``Unreadable`` if a part has no array form."""
        return _portable(self.model, self.header, None)

    def seen(self, table: Table) -> Table:
        """New rows as they reach the model. The filters are not shown their targets."""
        return apply_chain(self.chain, table.with_y(np.nan)).with_y(table.y) if self.chain else table

    def members(self) -> tuple[list[Model], Floats]:
        """An ensemble's members and their weights; none for another model."""
        if isinstance(self.model, CommitteeModel):
            return list(self.model.models), np.array(self.model.weights)
        if isinstance(self.model, PortedModel):
            members, form = self.model.models, self.model.form
            return list(members), form.weights if isinstance(form, Boosted) and members[1:] else np.ones(len(members))
        if isinstance(self.model, BlendedModel):
            return list(self.model.models), np.full(len(self.model.models), np.nan)
        if classifier := self.model.as_weka():
            found, weights = layers.members(classifier)
            return list(map(WekaModel, found)), weights
        return [], np.empty(0)

    def behind_filters(self, member: Model) -> Model:
        """A member, made to take the same rows as the whole model."""
        return FilteredModel(member, self.chain, np.arange(len(self.header.labels)), True) if self.chain else member

    def spec_of(self, member: Model) -> str:
        if isinstance(member, PortedModel):
            return member.spec
        classifier = member.as_weka()
        return layers.spec(classifier) if classifier else _name(member)

    def own_importances(self) -> Floats | None:
        classifier = self.model.as_weka()
        return layers.own_importances(classifier) if classifier else None
