"""Teaching more rows to a fitted classifier."""

from wekabench.data.table import Table
from wekabench.spec import Spec
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.handles import function, method
from wekabench.weka.instances import to_java
from wekabench.weka.threads import interruptible


def updated(fitted: FittedClassifier, spec: Spec, rows: Table) -> FittedClassifier:
    """The same Java model after it has seen each row in turn, in a new holder that remembers no earlier state."""

    def teach(model: object) -> None:
        update = method("weka.classifiers.UpdateableClassifier", "updateClassifier", "weka.core.Instance")
        to_java(rows).forEach(function("Consumer", update.bindTo(model)))

    interruptible(lambda: fitted.read(teach))
    return FittedClassifier(fitted.model, spec)
