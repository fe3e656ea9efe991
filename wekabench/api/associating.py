"""Rules of the form "rows with these values also have those", as in the Explorer's tab Associate."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wekabench.api.exploring import Chain, Columns, as_items, table_of, without_target
from wekabench.data.dataset import target_name
from wekabench.data.frames import DECLARED
from wekabench.data.table import Header
from wekabench.errors import UsageError
from wekabench.study.inputs import Data, as_frame, refuse_swapped, target_of
from wekabench.weka.associators import mine
from wekabench.weka.filters import fit_filters
from wekabench.weka.registry import has


def associate(
    associator: Any,
    data: Data,
    *,
    target: str | int | None = None,
    ignore: Columns = (),
    filters: Any = (),
    keep_identifiers: bool | None = None,
    read: dict[str, Any] | None = None,
) -> pd.DataFrame:
    """Find association rules: a row a rule, best first.

    ``premise`` and ``consequence`` are text, such as ``"bread=yes, jam=yes"``. ``count`` is how many rows have both,
    and ``support`` their share of all rows. ``confidence`` is their share of the ``premise_count`` rows that have the
    premise. ``lift`` is the confidence over the consequence's own share; ``leverage`` and ``conviction`` are Weka's.
    ``attrs["left_out"]`` has the columns that were not used, each with the reason.

    Args:
        associator: ``"Apriori"`` or ``"FPGrowth"``, with any options: ``-N`` rules, of confidence ``-C`` or more.
        data: A frame, a path or the wrapper's ``Instances``. Columns must hold labels, or only 0 and 1.
        target: Find only rules that predict this column, as Apriori's ``-A`` does.
        ignore: Columns to leave out, by name or by number from 1.
        filters: Weka filters, applied first, such as ``"unsupervised.attribute.Discretize -B 3"`` for numbers.
        keep_identifiers: Also use columns that only count or name the rows.
        read: Options of ``wekabench.read``, for a path.

    >>> associate("Apriori", wekabench.bundled("vote"))["premise"][0]
    'adoption-of-the-budget-resolution=y, physician-fee-freeze=n'
    """
    refuse_swapped(associator, data, "associate(associator, data)")
    chain, frame, target = Chain.of(associator, "associator", filters), as_frame(data, read), target_of(None, target)
    spec, is_apriori = chain.scheme, chain.scheme.short_name == "Apriori"
    if target is not None and not is_apriori:
        raise UsageError(f"{spec.short_name} cannot look for the rules of one target; use Apriori.")
    if target is None and is_apriori and spec.get("A") is not None:
        target = target_name(frame, None if spec.get("c") == "-1" else spec.get("c"))
    predicts = target is not None
    if not predicts and any(has(part, "supervision") for step in chain.filters for part in step.walk()):
        target = target_name(frame)
    table, left_out = table_of(frame, chain.needs, target, ignore, keep_identifiers)
    table = fit_filters(chain.filters, table)[1]
    name = None if table.header.target is None else table.header.target_attribute.name
    table = without_target(replace(table, header=Header(table.header.attributes, None)), list(left_out))
    if spec.short_name != "FilteredAssociator":  # Its own filter sees to the numbers.
        second_counts = spec.get("P") == "2" or spec.get("Z") is not None
        table = as_items(table, yes_second=second_counts and not frame.attrs.get(DECLARED))
    elif spec.get("c") == "-1" and any(has(part, "supervision") for part in spec.walk()):
        spec = spec.set("c", len(table.header.attributes))
    if predicts:
        spec = spec.set("A", True).set("c", table.header.names.index(str(name)) + 1)
    premises, consequences, (premise, consequence, both, rows) = mine(spec, table)
    found = pd.DataFrame(
        {
            "premise": np.array(premises, dtype=object),
            "consequence": np.array(consequences, dtype=object),
            "support": both / rows,
            "confidence": both / premise,
            "lift": both / premise / (consequence / rows),
            "leverage": both / rows - premise / rows * (consequence / rows),
            "conviction": premise * (rows - consequence) / rows / (premise - both + 1),
            "count": both.astype(int),
            "premise_count": premise.astype(int),
        }
    )
    found.attrs["left_out"] = left_out
    return found
