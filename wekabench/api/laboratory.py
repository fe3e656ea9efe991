"""Experiments on why and when an ensemble helps. Each is a study, stored and resumed as ``run``'s are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.api.results import Results
from wekabench.api.running import run_plan
from wekabench.errors import UsageError, suggest
from wekabench.experiments.balance.tables import balance_summary, class_table
from wekabench.experiments.curve.tables import curve_summary, curve_table, require_score
from wekabench.experiments.diagnose.tables import diagnosis_table, pair_table
from wekabench.experiments.means import overall
from wekabench.experiments.noise.tables import noise_summary, noise_table
from wekabench.learners.ensembles import COST_SENSITIVE, NONE
from wekabench.learners.sampling import SAMPLERS
from wekabench.report.files import write_csv, write_output
from wekabench.study.arguments import make_plan
from wekabench.study.definition import EnsembleEntry, Study
from wekabench.study.plan import Plan
from wekabench.weka import options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 5000)
LEVELS = (5, 10, 20, 30)


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """What ``curve``, ``noise``, ``diagnose`` or ``balance`` found."""

    name: str
    #: The study underneath, with its ``scores``, ``changes`` and ``failures``.
    results: Results
    #: The findings in short.
    summary: pd.DataFrame
    #: The detail: a row for each point, pair of members or class.
    table: pd.DataFrame

    def chart(self, dataset: str | None = None) -> "Figure":
        """A panel for each classifier on one dataset; unless named, on the mean over all, or else on each."""
        from wekabench.report import laboratory_charts as charts

        plot, rows = {
            "curve": (charts.plot_curves, self.table),
            "noise": (charts.plot_noise, self.table),
            "diagnose": (charts.plot_kappa_error, self.table),
            "balance": (charts.plot_balance, self.summary),
        }[self.name]
        if self.name == "diagnose" and rows.empty:
            plot, rows = charts.plot_bias_variance, self.summary
        if dataset is not None and dataset not in (names := set(self.summary["dataset"]) | set(rows["dataset"])):
            raise UsageError(f"There is no dataset {dataset!r}; {suggest(dataset, sorted(names))}")
        return plot(overall(rows) if dataset is None else rows[rows["dataset"] == dataset])

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False)


def _experiment(
    name: str,
    data: Any,
    study: dict[str, Any],
    tables: Callable[[Results], tuple[pd.DataFrame, pd.DataFrame]],
    *,
    defaults: dict[str, Any] | None = None,
    adjust: Callable[[Study], dict[str, Any]] | None = None,
    words: Sequence[object] = (),
    check: Callable[[Plan], None] | None = None,
) -> Experiment:
    how = {key: study.pop(key) for key in ("client", "retry_failed", "progress") if key in study}
    plan = make_plan(
        data, defaults={"classifiers": ["J48"], **(defaults or {})}, adjust=adjust, command=[name, *words], **study
    )
    if check:
        check(plan)
    results = run_plan(plan, study.get("out"), **how)
    found = Experiment(name, results, *tables(results))
    if study.get("out") is not None:
        from wekabench.report.style import save

        write = partial(write_output, results.folder, force=True)
        write(f"{name}.csv", partial(write_csv, found.table))
        write(f"{name}_summary.csv", partial(write_csv, found.summary))
        write(f"{name}.png", partial(save, found.chart()))
    return found


def curve(
    data: Any = None, *, members: int | Sequence[int] | None = None, score: str | None = None, **study: Any
) -> Experiment:
    """Training and test score against the number of members, for each dataset and for their mean.

    Only the largest ensemble is fitted, where its first members are the smaller ones.

    Args:
        members: The sizes, or just the largest. Unless given, up to an ensemble's own ``-I``, or else to 50.
        score: A column of ``scores.csv``. The error rate unless given, or ``rrse`` in a regression.
        study: Any argument of ``run``. The classifier is J48 unless given.

    ``summary`` says where each curve levels off and whether it overfits; ``table`` has the points.

    >>> curve(wekabench.bundled("glass"), members=25).summary
    """

    def swept(entry: EnsembleEntry) -> EnsembleEntry:
        if entry.spec.strip().lower() == NONE or (members is None and "I" in entry.sweep):
            return entry
        own = options.get_option(entry.spec, "I") or "50"
        if not own.isdecimal():
            raise UsageError(f"The number of members must be a whole number, not {own!r}.")
        sweep = {**entry.sweep, "I": _sizes(int(own) if members is None else members)}
        return entry.model_copy(update={"spec": options.set_option(entry.spec, "I", None), "sweep": sweep})

    def adjust(defined: Study) -> dict[str, Any]:
        ensembles = [swept(entry) for entry in defined.ensembles]
        if not any("I" in entry.sweep for entry in ensembles):
            raise UsageError("A curve needs an ensemble, such as Bagging.")
        return {"ensembles": ensembles, "store": {"training": True, "members": defined.store.members}}

    def tables(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
        table = curve_table(results.evidence, score)
        return curve_summary(table), table

    asked = [] if members is None else [members] if isinstance(members, int) else members
    words = [word for size in asked for word in ("--members", size)] + ["--score", score] * bool(score)
    check = (lambda plan: require_score(score, plan.manifest.datasets)) if score else None
    return _experiment("curve", data, study, tables, adjust=adjust, words=words, check=check)


def _sizes(members: int | Sequence[int]) -> list[int]:
    sizes = sorted({*(size for size in SIZES if size < members), members} if isinstance(members, int) else {*members})
    if not sizes or sizes[0] < 1 or any(size != int(size) for size in sizes):
        raise UsageError(f"The numbers of members must be whole numbers from 1, not {members}.")
    return [int(size) for size in sizes]


def noise(data: Any = None, *, noise: float | Sequence[float] | None = None, **study: Any) -> Experiment:
    """Each ensemble's reduction in error as the training rows get noisier, after Opitz and Maclin (1999).

    Args:
        noise: Percentages: each training value's chance of becoming another. 5, 10, 20 and 30 unless given.
        study: Any argument of ``run``, such as ``noise_in="target"``. The classifier is J48 unless given. Each repeat
            draws new noise.

    ``summary`` has a column for each level; ``table`` has a row for each dataset, ensemble and level.
    """

    def tables(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
        table = noise_table(results.evidence)
        return noise_summary(table), table

    return _experiment(
        "noise", data, {**study, "noise": noise}, tables, adjust=lambda defined: {"noise": defined.noise or LEVELS}
    )


def diagnose(data: Any = None, **study: Any) -> Experiment:
    """Bias and variance of each classifier and ensemble, and the members' errors and disagreement.

    It takes ``run``'s arguments. Unless told otherwise it runs J48 with 10 repeats of 2 folds: training sets that
    overlap more than halves do would hide much of the variance.

    ``summary`` has a row for each cell; ``table`` has the pairs of members in the kappa-error diagram.
    """
    return _experiment(
        "diagnose",
        data,
        study,
        lambda results: (diagnosis_table(results.evidence), pair_table(results.evidence)),
        defaults={"folds": 2, "repeats": 10},
        adjust=lambda defined: {"store": {"training": defined.store.training, "members": True}},
    )


def balance(data: Any = None, **study: Any) -> Experiment:
    """Compare the remedies for unbalanced classes.

    It takes ``run``'s arguments. Unless told otherwise it runs J48 with SpreadSubsample, Resample and ClassBalancer;
    with SMOTE, if imbalanced-learn is installed; and, given ``costs``, with both kinds of CostSensitiveClassifier.

    ``summary`` has the rarest class's recall and precision beside accuracy and cost; ``table`` has every class.

    >>> balance(wekabench.bundled("labor"), costs={"bad": {"good": 5}}).summary
    """

    def adjust(defined: Study) -> dict[str, Any]:
        if "ensembles" in defined.model_fields_set:
            return {}
        costed = all(entry.costs or defined.costs for entry in defined.datasets)
        smote = ["SMOTE"] * (find_spec("imblearn") is not None)
        return {"ensembles": [*SAMPLERS, *smote, *[COST_SENSITIVE, f"{COST_SENSITIVE} -M"] * costed]}

    def tables(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
        table = class_table(results.evidence)
        return balance_summary(results.evidence, table), table

    return _experiment("balance", data, study, tables, adjust=adjust)
