"""Which data a scheme can take, by Weka's own account."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from wekabench.data.frames import WEIGHT
from wekabench.data.table import Attribute, Table
from wekabench.errors import DataError, WekaError
from wekabench.spec import Spec
from wekabench.weka.instances import to_java
from wekabench.weka.registry import create
from wekabench.weka.threads import interruptible
from wekabench.wording import listed

_NOMINAL = {"unary": 1, "binary": 2, "multi-valued nominal": 3, "empty nominal": 0}
_REFUSAL = re.compile(rf"annot handle (numeric|date|string|relational|{'|'.join(_NOMINAL)}) attributes")
_ADVICE = {
    "numeric": "make labels with --filter unsupervised.attribute.Discretize (filters= in Python)",
    "multi-valued nominal": "make a column of each label with --filter 'unsupervised.attribute.NominalToBinary -A'",
    "date": "make numbers with --filter DateToNumeric (filters= in Python)",
    "string": "make words with --filter StringToWordVector (filters= in Python)",
}


def able_to_take(names: list[str], table: Table) -> list[str]:
    """Those of some classes that, with their default options, can take the table."""

    def work() -> list[str]:
        data = to_java(table)
        return [name for name in names if create(name).getCapabilities().test(data)]

    return interruptible(work)


def _is(attribute: Attribute, kind: str) -> bool:
    if attribute.kind == "nominal":
        return _NOMINAL.get(kind) == min(len(attribute.labels), 3)
    return attribute.kind == kind


@contextmanager
def naming_columns(spec: Spec, table: Table) -> Iterator[None]:
    """Weka tests its data before it starts to fit, but does not say which columns it refuses."""
    try:
        yield
    except WekaError as error:
        header, refusal = table.header, _REFUSAL.search(str(error))
        features = [a for place, a in enumerate(header.attributes) if place != header.target]
        if refusal and (names := [repr(a.name) for a in features if _is(a, refusal[1])]):
            advice = f"{_ADVICE[refusal[1]]}, or " if refusal[1] in _ADVICE else ""
            raise DataError(
                f"{spec.short_name} cannot take {refusal[1]} columns, here {listed(names, most=4)}; "
                f"{advice}leave them out with --ignore (ignore=)."
            ) from error
        if "instance weights are not equal to 1" in str(error):
            raise DataError(f"{spec.short_name} takes no row weights; drop the column {WEIGHT}.") from error
        if re.search(r"annot handle|Not enough training", str(error)):
            raise DataError(f"{spec.short_name} cannot take this data: {error}") from error
        raise


def refuse_infinity(table: Table) -> None:
    """Weka lets infinity through, and its distances and means are then NaN."""
    columns = (
        table.values.indices[np.isinf(table.values.data)] if table.is_sparse else np.isinf(table.values).nonzero()[1]
    )
    if len(columns):
        raise DataError(f"Column {table.header.names[columns[0]]!r} holds infinity; make such cells missing.")
