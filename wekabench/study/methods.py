"""A study's methods: every classifier in every ensemble, at every level of noise."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from wekabench.errors import DataError, UsageError, WekaError
from wekabench.learners import registry
from wekabench.learners.base import Learner
from wekabench.learners.compatibility import check_bases
from wekabench.learners.costs import Costs
from wekabench.learners.filtered import resolve_filters, with_filters
from wekabench.learners.noise import Noise
from wekabench.learners.paths import main_name, names_in, part_names
from wekabench.learners.search import Search
from wekabench.learners.tuning import Tuning
from wekabench.study.definition import Study
from wekabench.study.records import Cell
from wekabench.study.sweeps import Choice


@dataclass(frozen=True, eq=False)
class Method:
    classifier: Choice
    ensemble: Choice
    learner: Learner
    #: Percent; None in a study without noise.
    noise: float | None = None

    def cell(self, dataset: str, key: str) -> Cell:
        names = dataset, self.classifier.name, self.ensemble.name
        balances = registry.ensemble_name(self.ensemble.value) in registry.BALANCERS
        sweeps = self.classifier.sweep, self.ensemble.sweep
        return Cell(
            *names,
            self.learner.spec,
            key,
            self.learner.size,
            self.noise,
            *sweeps,
            balances=balances,
            engine=self.learner.engine,
        )


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except (UsageError, DataError, WekaError) as error:
        if not place or place in str(error):
            raise
        raise type(error)(f"{place}: {error}") from error


def noise_levels(study: Study) -> Sequence[float | None]:
    return sorted({0.0, *study.noise}) if study.noise else [None]


def make_methods(
    study: Study,
    classifiers: Sequence[Choice],
    choices: Sequence[Choice],
    costs: Costs,
    *,
    from_file: bool,
    optional: bool,
) -> list[Method]:
    """The learners for a dataset with these costs. A mistake in a study file names its field.

    If the ensembles are ``optional``, one that cannot go around an estimator is passed over.
    """
    with naming("filters" * from_file):
        shared = resolve_filters(study.filters)
    bases, everywhere = [], Search.of(study.tune, costs)
    # What starts with the name of a scheme in the study is that scheme's. All else is each classifier's own.
    texts = [
        *(choice.value for choice in (*classifiers, *choices)),
        *shared,
        *(f for c in classifiers for f in c.filters),
    ]
    names = [name for text in texts for name in names_in(text)]
    named, unnamed = everywhere.within(names, None), everywhere.without(names)
    for classifier in classifiers:
        with naming(classifier.field * from_file):
            base, own = (
                registry.learner_for(classifier.value, (), costs, study.engine),
                resolve_filters(classifier.filters),
            )
            for search in (Search.of(classifier.tune, costs), unnamed):
                base = registry.tuned(base, search, classifier.value, later=[spec.short_name for spec in shared + own])
            bases.append((base, own))
    together = {}
    for ensemble in choices:
        if registry.takes_all_classifiers(ensemble.value):
            with naming(ensemble.field * from_file):
                members = [with_filters(base, own) for base, own in bases]
                together[ensemble] = with_filters(registry.combined(ensemble.value, members), shared)
    methods = []
    for classifier, (base, own) in zip(classifiers, bases, strict=True):
        for ensemble in choices:
            if optional and "scikit-learn" in base.engine and ensemble.value.name == "AdditiveRegression":
                continue
            with naming(ensemble.field * from_file):
                learner = together.get(ensemble) or with_filters(
                    registry.in_ensemble(ensemble.value, base, costs), shared + own
                )
                if "ensembles" in study.model_fields_set:  # A default that does not suit costs only its own cells.
                    check_bases(learner)
                learner = registry.tuned(learner, Search.of(ensemble.tune, costs), ensemble.value)
                if named.dimensions:
                    learner = registry.tuned(learner, named.within(part_names(learner), None))
                _refuse_clash(learner, classifier, ensemble)
            methods.append(Method(classifier, ensemble, learner))
    return [_noisy(method, level, study) for level in noise_levels(study) for method in methods]


def _refuse_clash(learner: Learner, *choices: Choice) -> None:
    paths = {one.path.lower() for one in learner.search.dimensions} if isinstance(learner, Tuning) else set()
    for choice in choices:
        for option in choice.sweep.values if paths and choice.sweep else ():
            if f"{main_name(choice.value)}.{option}".lower() in paths:
                raise UsageError(f"{option} is both swept and tuned, so the sweep would change nothing; choose one.")


def _noisy(method: Method, level: float | None, study: Study) -> Method:
    learner = Noise(method.learner, level, study.seed, study.noise_in) if level else method.learner
    return replace(method, learner=learner, noise=level)
