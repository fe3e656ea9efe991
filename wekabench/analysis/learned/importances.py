"""How much each column helps a tree or a forest."""

import numpy as np
import pandas as pd

from wekabench.analysis.learned.terms import Traced, features_of
from wekabench.data.table import Floats, Header
from wekabench.ports.portable.base import normalised
from wekabench.ports.portable.ensembles import Boosted, Ensemble, Voted
from wekabench.ports.portable.trees import Trees


def importances_of(traced: Traced) -> "pd.Series[float] | None":
    """Each column's share of the impurity that the splits remove."""
    shares = _shares(traced)
    return None if shares is None else ranked(shares, traced.header)


def ranked(figures: Floats, header: Header) -> "pd.Series[float]":
    """A figure for each of the header's columns, as a series of its features with the largest first."""
    features = sorted(features_of(header), key=lambda at: -figures[at])
    names = pd.Index([header.attributes[at].name for at in features], name="column")
    return pd.Series(figures[features], names, name="importance", copy=False)


def _shares(traced: Traced) -> Floats | None:
    model = traced.model
    members = model.members if isinstance(model, Ensemble) else model
    if isinstance(members, Trees):
        each = traced.by_column(_of_trees(members, len(traced.terms), regression=not traced.header.labels))
    elif isinstance(model, Ensemble) and not isinstance(model.members, Trees):
        found = [_shares(traced.inner(member)) for member in model.members]
        if any(shares is None for shares in found):
            return None
        each = np.array(found)
    else:
        return None
    weights = model.weights if isinstance(model, Boosted | Voted) and len(each) > 1 else np.ones(len(each))
    return np.asarray(normalised((weights @ each)[None])[0])


def _of_trees(trees: Trees, width: int, *, regression: bool) -> Floats:
    """Trees by columns. A split removes as much entropy, or variance, as its children's answers differ from its own."""
    gains = np.zeros(len(trees) * width)
    nodes, owners = trees.roots, np.arange(len(trees))
    while len(inner := np.flatnonzero(trees.column[nodes] >= 0)):
        parents, children = trees.children(nodes := nodes[inner])
        owners, above, below = owners[inner][parents], trees.answers_at(nodes[parents]), trees.answers_at(children)
        if regression:
            moved = np.nan_to_num(below - above)[:, 0] ** 2
        else:
            ratios = np.divide(below, above, out=np.ones_like(below), where=(below > 0) & (above > 0))
            moved = np.einsum("ij,ij->i", below, np.log(ratios, out=np.zeros_like(below), where=ratios != 1))
        # A stump keeps no weights, and needs none: its one column has all the credit.
        gain = np.nan_to_num(trees.weight[children] * np.maximum(moved, 0), nan=1.0)
        np.add.at(gains, owners * width + trees.column[nodes[parents]], gain)
        nodes = children
    return normalised(gains.reshape(len(trees), width))
