"""Which columns matter, as in the Explorer's tab Select attributes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabench.api.exploring import Chain, Columns, ignored
from wekabench.cores import usable_cores
from wekabench.data.dataset import Dataset, Task
from wekabench.errors import UsageError
from wekabench.report.display import Shown
from wekabench.resampling.folds import CrossValidation
from wekabench.spec import Spec, shorten
from wekabench.study.inputs import Data, as_frame, refuse_swapped, target_of
from wekabench.weka.capabilities import refuse_infinity
from wekabench.weka.filters import fit_filters
from wekabench.weka.registry import has
from wekabench.weka.selection import Selected, search_for, select
from wekabench.weka.threads import interruptible, result_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Shown):
    """What ``select_attributes`` found.

    Attributes:
        table: A row a column, best first: ``attribute``, ``merit``, ``rank`` and ``selected``. A subset is rated as a
            whole, so its members share its merit and the rank 1, and the others have neither. With folds,
            ``folds_selected`` counts those that chose the column, and a ranking's ``merit`` and ``rank`` are means
            over the folds, beside ``merit_sd`` and ``rank_sd``. ``selected`` is always the choice on all the rows.
        text: Weka's own report of the search on all the rows.
        left_out: The columns that were not rated, each with the reason.
    """

    table: pd.DataFrame
    evaluator: str
    search: str
    target: str
    folds: int | None
    text: str
    left_out: dict[str, str]

    @property
    def selected(self) -> list[str]:
        """The names of the chosen columns."""
        return list(self.table["attribute"][self.table["selected"]])

    @property
    def filters(self) -> list[str]:
        """The same selection for ``filters=``, which makes it afresh in each fold and so keeps a test honest."""
        *steps, evaluator = Spec.parse(self.evaluator).chain
        selecting = Spec("supervised.attribute.AttributeSelection").set("E", evaluator).set("S", self.search)
        return list(map(str, [*steps, selecting]))

    def plot(self, *, most: int = 30, ax: "Axes | None" = None) -> "Axes":
        """Bars for the ``most`` best columns: of merit or, for subsets, of how often each was chosen."""
        from wekabench.report.explorer_charts import plot_selection

        return plot_selection(self.table.head(most), self.folds, ax=ax)

    def _sections(self) -> list[tuple[str, Any]]:
        how = f", in {self.folds} folds" if self.folds else ""
        title = f"{shorten(self.evaluator)} with {Spec.parse(self.search).short_name}, for {self.target}{how}"
        return [(title, self.table.set_index("attribute").rename_axis(None))]


def select_attributes(
    data: Data,
    evaluator: Any = "CfsSubsetEval",
    search: Any = None,
    folds: int | None = None,
    *,
    target: str | int | None = None,
    seed: int = 1,
    filters: Any = (),
    ignore: Columns = (),
    task: Task | None = None,
    group: str | int | None = None,
    keep_identifiers: bool | None = None,
    jobs: int | None = None,
    read: dict[str, Any] | None = None,
) -> Selection:
    """Rank the columns by what they say about the target, or search for the best subset of them.

    Args:
        data: A frame, a path or the wrapper's ``Instances``.
        evaluator: What rates the columns, such as ``"InfoGainAttributeEval"``; ``schemes("evaluator")`` lists them.
        search: Such as ``"Ranker -N 5"``. The default is Ranker for single columns and BestFirst for subsets.
        folds: Also select on the training rows of so many folds, to see how steady the choice is.
        ignore: Columns to leave out, by name or by number from 1.

    The other arguments are those of ``evaluate``.

    >>> select_attributes(wekabench.bundled("iris"), "InfoGainAttributeEval", "Ranker -N 2").selected
    ['petallength', 'petalwidth']
    """
    refuse_swapped(evaluator, data, "select_attributes(data, evaluator)")
    chain = Chain.of(evaluator, "evaluator", filters)
    searcher = search_for(chain.scheme, search)
    if folds is not None and has(chain.scheme, "new attributes"):
        raise UsageError(
            f"{chain.scheme.short_name} makes other columns in each fold, so it cannot be used with folds."
        )
    needs = replace(chain.needs, positions=chain.needs.positions or bool(searcher.get("P")))
    frame = as_frame(data, read)
    roles: dict[str, Any] = {"task": task, "group": group, "keep_identifiers": keep_identifiers}
    dataset = Dataset.of(frame, needs.tasks, target=target_of(data, target), hidden=ignored(frame, ignore), **roles)
    dataset.require(needs)
    table, left_out = dataset.table(needs), dataset.left_out(needs)
    refuse_infinity(table)
    splits = None if folds is None else CrossValidation(table.y, len(table.header.labels), folds, seed, table.groups)

    def on_rows(fold: int | None) -> Selected:
        rows = table if splits is None or fold is None else table.take(splits.fold(0, fold).train)
        return select(chain.scheme, searcher, fit_filters(chain.filters, rows)[1])

    if splits is None:
        whole, parts = on_rows(None), []
    else:
        splits.all_folds()  # Each fold's order follows from the one before.
        whole, *parts = _at_once([partial(on_rows, fold) for fold in (None, *range(splits.folds))], jobs)
    found = _table(whole, parts, left_out)
    return Selection(found, str(chain), str(searcher), dataset.target, folds, whole.text, left_out)


def _at_once(calls: list[Any], jobs: int | None) -> list[Selected]:
    stop = threading.Event()
    with ThreadPoolExecutor(usable_cores(jobs)) as executor:
        try:
            return [result_of(future) for future in [executor.submit(interruptible, c, stop=stop) for c in calls]]
        finally:
            stop.set()
            executor.shutdown(cancel_futures=True)


def _table(whole: Selected, folds: list[Selected], left_out: dict[str, str]) -> pd.DataFrame:
    names = np.array(whole.names, dtype=object)
    columns: dict[str, Any] = {
        "attribute": names,
        "merit": whole.merit,
        "rank": whole.rank,
        "selected": whole.chosen == 1,
    }
    if folds:
        # By name, since a filter may make other columns in each fold.
        merit, rank, chosen = (
            pd.DataFrame([dict(zip(fold.names, getattr(fold, figure), strict=True)) for fold in folds], columns=names)
            for figure in ("merit", "rank", "chosen")
        )
        columns["folds_selected"] = chosen.sum().to_numpy(int)
        for name, values in (("merit", merit), ("rank", rank)) if whole.ranked else ():
            columns |= {name: values.mean().to_numpy(), f"{name}_sd": values.std(ddof=0).to_numpy()}
    order = np.lexsort([-columns.get("folds_selected", whole.chosen), columns["rank"]])
    order = order[[name not in left_out for name in names[order]]]
    if not (folds and whole.ranked):
        columns["rank"] = pd.array(columns["rank"], dtype="Int64")
    return pd.DataFrame({name: values[order] for name, values in columns.items()})
