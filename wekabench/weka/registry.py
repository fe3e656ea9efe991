"""What each of Weka's classes is, asked of Java."""

import re
from collections import defaultdict
from functools import cache
from typing import Any, Literal

from wekabench.errors import UsageError, suggest
from wekabench.spec import Spec
from wekabench.weka import settings
from wekabench.weka.jvm import java, start

Kind = Literal["classifier", "filter", "evaluator", "search", "clusterer", "associator"]
KINDS: dict[Kind, str] = {
    "classifier": "classifiers.Classifier",
    "filter": "filters.Filter",
    "evaluator": "attributeSelection.ASEvaluation",
    "search": "attributeSelection.ASSearch",
    "clusterer": "clusterers.Clusterer",
    "associator": "associations.Associator",
}
_USES: dict[Kind, str] = {
    "classifier": "wekabench evaluate --classifier (evaluate in Python)",
    "filter": "--filter (filters= or apply_filters in Python)",
    "evaluator": "wekabench select --evaluator (select_attributes in Python)",
    "search": "wekabench select --search (search= of select_attributes in Python)",
    "clusterer": "wekabench cluster --clusterer (cluster in Python)",
    "associator": "wekabench associate --associator (associate in Python)",
}
#: The interfaces and classes that have each trait, as do all that derive from them.
_TRAITS = {
    "options": "core.OptionHandler",
    "seed": "core.Randomizable",
    "weights": "core.WeightedInstancesHandler",
    "base": "classifiers.SingleClassifierEnhancer clusterers.SingleClustererEnhancer "
    "associations.SingleAssociatorEnhancer",
    "meta-learner": "classifiers.meta.Stacking",
    "supervision": "filters.SupervisedFilter",
    "class use": "filters.SupervisedFilter filters.unsupervised.instance.RemoveMisclassified "
    "filters.unsupervised.attribute.ClusterMembership",
    "columns": "filters.Filter core.DistanceFunction",
    "row order": "filters.unsupervised.attribute.AbstractTimeSeries filters.unsupervised.attribute.AddID",
    "memory": "core.DistanceFunction classifiers.lazy.IBk classifiers.lazy.LWL classifiers.meta.Vote filters.Filter",
    "subsets": "attributeSelection.SubsetEvaluator",
    "new attributes": "attributeSelection.AttributeTransformer",
    "density": "clusterers.DensityBasedClusterer",
    "updates": "classifiers.UpdateableClassifier",
    "text": "core.tokenizers.Tokenizer filters.unsupervised.attribute.StringToNominal "
    "classifiers.functions.supportVector.StringKernel",
} | {str(kind): base for kind, base in KINDS.items()}
#: Weka's names for methods that books call otherwise. The keys are in lower case, without punctuation.
_KNOWN_AS = {
    "knn": "IBk",
    "c45": "J48",
    "decisiontree": "J48",
    "svm": "SMO",
    "svr": "SMOreg",
    "ripper": "JRip",
    "mlp": "MultilayerPerceptron",
    "kmeans": "SimpleKMeans",
}
#: The packages whose schemes the Explorer offers. The others hold those schemes' parts.
_OFFERED = re.compile(r"weka\.(classifiers\.\w+|filters(\.\w+\.\w+)?|attributeSelection|clusterers|associations)\.\w+")


@cache
def _classes() -> dict[str, list[str]]:
    """Full class names by their last part in lower case."""
    start()  # Fixes the add-ons before they are listed.
    found = defaultdict(list)
    for name in settings.class_names():
        found[name.rpartition(".")[2].lower()].append(name)
    return dict(found)


@cache
def load(name: str) -> Any:
    if settings.current().packages:
        return java("weka.core.WekaPackageClassLoaderManager").forName(name)
    # Unlike java(name), this makes no Python class, which for a list of schemes would take most of the time.
    return java("java.lang.Class").forName(name, False, java("weka.core.Version").class_.getClassLoader())


def create(name: str) -> Any:
    """A new object of a class, with its default options."""
    return load(name).getConstructor().newInstance()


def spec_of(scheme: Any) -> Spec:
    """The full spec of a Weka object, with every option that it reports."""
    words = list(map(str, scheme.getOptions())) if isinstance(scheme, java("weka.core.OptionHandler")) else []
    while words and not words[-1]:  # Older schemes pad their options.
        words.pop()
    return Spec.of([str(scheme.getClass().getName()), *words])


def _named(name: str) -> list[str]:
    """The classes that a short or partial name may stand for, in any case."""
    ending = f".{name.lstrip('.')}".lower()
    return [full for full in _classes().get(ending.rpartition(".")[2], []) if f".{full}".lower().endswith(ending)]


@cache
def _derives(name: str, trait: str) -> bool:
    owners = (java(f"weka.{owner}").class_ for owner in _TRAITS[trait].split())
    return name in _named(name) and any(owner.isAssignableFrom(load(name)) for owner in owners)


def has(spec: Spec, trait: str) -> bool:
    """Whether the outermost class of a resolved spec has a trait, or is of a kind."""
    return _derives(spec.name, trait)


def works_on_rows(spec: Spec) -> bool:
    """Weka has no interface for such filters, only a package."""
    return spec.name.split(".")[-2:-1] == ["instance"]


def candidates(name: str, kind: Kind) -> list[str]:
    return _concrete(name, kind)


def _concrete(name: str, trait: str) -> list[str]:
    is_abstract = java("java.lang.reflect.Modifier").isAbstract
    return [full for full in _named(name) if _derives(full, trait) and not is_abstract(load(full).getModifiers())]


@cache
def offered(kind: Kind) -> list[str]:
    """The full names of the schemes of a kind, add-ons' too."""
    package = f"weka.{KINDS[kind].partition('.')[0]}."
    every = (full for names in _classes().values() for full in names if full.startswith(package))
    return sorted(full for full in every if _OFFERED.fullmatch(full) and candidates(full, kind))


def with_options(name: str) -> list[str]:
    """The schemes of any kind that a name may stand for, or else the parts, such as kernels, that take options."""
    of_a_kind = [full for kind in KINDS for full in candidates(name, kind)]
    return list(dict.fromkeys(of_a_kind)) or [full for full in _concrete(name, "options") if ".gui." not in full]


@cache
def shortest(full: str) -> str:
    """The shortest name that means only this class. A filter's package is given whole or not at all."""
    parts = full.split(".")
    lengths = (1, len(parts) - 2, len(parts) - 1)
    return next((name for n in lengths if with_options(name := ".".join(parts[-n:])) == [full]), full)


@cache
def _add_ons() -> dict[str, str]:
    """The official add-ons' classes, each with its package, from a list that comes with the wrapper."""
    lines = settings.weka_jar().with_name("pkg_suggestions.csv").read_text("utf-8").split()
    return {full: package for package, _, full in (line.partition(",") for line in lines)}


def in_add_on(name: str) -> str | None:
    """A sentence on where to get a class that only an add-on has."""
    ending = f".{name.lstrip('.')}".lower()
    if packages := sorted({package for full, package in _add_ons().items() if f".{full}".lower().endswith(ending)}):
        return (
            f"{name} is in Weka's add-on package {' or '.join(packages)}; download its zip or install it with Weka's "
            "package manager, and load it with --packages (wekabench.configure(packages=...) in Python)."
        )
    return None


def elsewhere(name: str, kind: Kind) -> str | None:
    """A sentence for a name that is no scheme of this kind, but is one of another kind or an add-on's."""
    for other in (other for other in KINDS if other != kind and candidates(name, other)):
        this, that = (f"{'an' if word[0] in 'ae' else 'a'} {word}" for word in (other, kind))
        return f"{name} is {this}, not {that}; use {_USES[other]}."
    if kind == "filter" and name.rpartition(".")[2].lower() == "smote":
        return f"{in_add_on(name) or ''} Ours needs no add-on: write the classifier as 'SMOTE | J48'.".lstrip()
    return in_add_on(name)


def class_name(name: str, kind: Kind) -> str:
    found = candidates(name, kind)
    if len(found) > 1:
        choices = " or ".join(full.split(".", 2)[2] for full in found)
        raise UsageError(f"Weka has more than one {kind} named {name}; write {choices}.")
    if not found:
        if sentence := elsewhere(name, kind):
            raise UsageError(sentence)
        near, meant = (
            [full.rpartition(".")[2] for full in offered(kind)],
            _KNOWN_AS.get(re.sub(r"\W", "", name.lower())),
        )
        advice = f"did you mean {meant}?" if meant in near else suggest(name.rpartition(".")[2], near)
        raise UsageError(f"Weka has no {kind} named {name!r}; {advice}")
    return found[0]


def class_like(name: str, usual: str) -> str | None:
    """The class that ``name`` means in an option whose default is ``usual``: one of its kind, or else the nearest."""
    if kind := next((kind for kind in KINDS if _derives(usual, kind)), None):
        return class_name(name, kind)
    return max(_named(name), key=lambda full: len(set(full.split(".")[:-1]) & set(usual.split("."))), default=None)
