"""The Weka command line that repeats an evaluation."""

import os
import shlex
import subprocess
from collections.abc import Sequence

from wekabench.data.table import Table
from wekabench.learners.base import Learner
from wekabench.learners.filtered import Filtered
from wekabench.learners.scheme import Scheme
from wekabench.spec import Spec
from wekabench.weka import settings
from wekabench.weka.filters import fit_filters
from wekabench.weka.registry import has


def shell_text(words: Sequence[object]) -> str:
    """Words quoted for this system's shell."""
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def as_one_scheme(filters: Sequence[Spec], classifier: Spec) -> Spec:
    """Filters and a classifier as one Weka spec. It gives our numbers unless a filter has a seed.

    FilteredClassifier overwrites the seeds of its filters and its classifier. InputMappedClassifier has no seed, and
    so shields the classifier inside it; nothing shields a filter.
    """
    chain = filters[0] if len(filters) == 1 else Spec("weka.filters.MultiFilter", tuple(("F", str(f)) for f in filters))
    if has(classifier, "seed"):
        classifier = Spec("weka.classifiers.misc.InputMappedClassifier").set("M", True).around(classifier)
    return Spec("weka.classifiers.meta.FilteredClassifier").set("F", chain).around(classifier)


def weka_command(learner: Learner, training: Table, files: Sequence[object], test: Sequence[str]) -> str | None:
    """``files`` are the training file and perhaps a test file; ``test`` holds Weka's options for how to test."""
    if isinstance(learner, Scheme):
        spec = learner.full
    elif isinstance(learner, Filtered) and isinstance(learner.base, Scheme):
        if any(has(spec, "seed") for spec in learner.filters):
            return None
        filtered = fit_filters(learner.filters, training)[1].header
        # FilteredClassifier maps classes by position, and hands columns that we take out on to the classifier.
        placeholders = {a.name for a in training.header.attributes if a.placeholder}
        text = not learner.base.needs.text and any(a.kind == "string" for a in filtered.attributes)
        if filtered.labels != training.header.labels or placeholders.intersection(filtered.names) or text:
            return None
        spec = as_one_scheme(learner.filters, learner.base.full)
    else:
        return None
    java = [settings.java_home() / "bin" / "java", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    launch = ["-cp", settings.weka_jar().parent / "*", *["weka.Run"] * bool(settings.current().packages), spec.name]
    data = [word for pair in zip(("-t", "-T"), files, strict=False) for word in pair]
    return shell_text([*java, *launch, *data, "-c", (training.header.target or 0) + 1, *test, *spec.words])
