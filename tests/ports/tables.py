"""Small tables with all that makes trees awkward, and the two sides to fit on them."""

import numpy as np

from wekabench.data.table import Attribute, Header, Table
from wekabench.learners.ported import ported
from wekabench.learners.scheme import Scheme
from wekabench.spec import Spec

_LABELS = ["a", "two words", "it's", "50%", "?", "é😀", "{x}", "a,b", "back\\slash", "tab\t", ""]


def awkward_table(seed, *, weighted=True):
    """Gaps, weights, ties, rare and absent classes, many labels, odd text, and the class in any place."""
    random = np.random.default_rng(seed)
    rows, classes = int(random.choice([9, 20, 60, 200])), int(random.choice([2, 2, 3, 7]))
    y = random.choice(classes, rows, p=random.dirichlet(np.ones(classes))).astype(float)
    attributes, columns = [], []
    for index in range(random.integers(1, 9)):
        signal = y * random.random() + random.normal(size=rows)
        kind = random.choice(["labels", "labels", "whole", "rounded", "real", "close", "huge", "copy"])
        if kind == "labels":
            count = int(random.choice([1, 2, 3, 5, 30]))
            labels = (*random.permutation(_LABELS).tolist(), *map(str, range(count)))[:count]
            attributes.append(Attribute(f"c{index}", "nominal", labels))
            columns.append(np.floor(signal * count / 3) % count)
            continue
        scaled = {"whole": signal.round(), "rounded": signal.round(1), "close": signal * 3e-5, "huge": signal * 3e10}
        attributes.append(Attribute(f"c{index}", "numeric"))
        columns.append(-columns[-1] if kind == "copy" and columns else scaled.get(kind, signal))
    values = np.column_stack(columns)
    values[random.random(values.shape) < random.choice([0, 0, 0.05, 0.3]) * random.random(len(columns)) * 2] = np.nan
    y[3:][random.random(rows - 3) < random.choice([0, 0, 0, 0.1])] = np.nan
    target = int(random.integers(0, len(columns) + 1))
    attributes.insert(target, Attribute("y", "nominal", tuple(random.permutation(_LABELS).tolist()[:classes])))
    choices = [np.ones(rows), np.ones(rows), random.integers(1, 4, rows) * 1.0, random.lognormal(0, 1, rows)]
    choices.append(random.choice([0.1, 0.3, 1.7], rows))
    weights = choices[random.integers(len(choices)) if weighted else 0]
    return Table(Header(tuple(attributes), target), np.insert(values, target, y, axis=1), weights)


def both_models(spec, train):
    """Weka's model and the port's."""
    port = ported(Spec.parse(spec)).for_data(train)
    assert port.engine == "ports"
    return Scheme.of(spec).fit(train), port.fit(train)
