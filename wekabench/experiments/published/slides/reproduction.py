"""The slides' 200 chart values, computed from Weka's predictions the way their authors computed them."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.tables import per_class_table, pooled_repeats
from wekabench.experiments.published.study import Reproduction, Run, figures, status_of, study_fields
from wekabench.measures.names import NONE
from wekabench.report.page import Chart, Code, HtmlTable, Section
from wekabench.study.definition import CLASSIFIERS
from wekabench.study.stored import StoredStudy
from wekabench.weka.diagnosis import X86

CREDIT = 'The slides are "Bagging boosting performance comparison", by Zimin Zhao and Steven Baranowitz.'
METRICS = {"tpr": "TPR change", "auc": "ROC area change"}
#: Half a unit in the published values' fourth decimal, and a little.
TOLERANCE = 0.00006
#: Each series is the first ensemble's score minus the second's.
SERIES = {"BAG": ("Bagging", NONE), "BOOST": ("AdaBoostM1", "Bagging")}
STATUSES = ["match", "match-with-slip", "differs", "unavailable"]
PROCESSOR = "depends-on-processor"
#: The values that change with the last bit of Java's logarithms, found by running Java without its x86 arithmetic.
DELICATE = {
    ("hepatitis", "RandomForest", "tpr", "BOOST"),
    ("hepatitis", "RandomForest", "auc", "BOOST"),
    ("horse-colic", "RandomForest", "tpr", "BOOST"),
    ("horse-colic", "RandomForest", "auc", "BOOST"),
    ("parkinsons", "Logistic", "auc", "BOOST"),
    ("soybean-large", "RandomForest", "auc", "BAG"),
    ("statlog-heart", "RandomForest", "tpr", "BAG"),
    ("va", "RandomForest", "auc", "BOOST"),
    ("wine", "RandomForest", "tpr", "BAG"),
}

#: A dataset, a classifier, an ensemble and a metric.
Scores = dict[tuple[str, str, str, str], float]


@dataclass(frozen=True)
class Slip:
    """A cell whose published scores are those of another classifier in the same ensemble."""

    dataset: str
    classifier: str
    ensemble: str
    instead: str


SLIPS = (
    Slip("hepatitis", "RandomForest", "Bagging", instead="REPTree"),
    Slip("statlog-heart", "Logistic", "AdaBoostM1", instead="NaiveBayes"),
)


def as_printed(value: float) -> float:
    """A score as Weka prints it: to three decimals, half up."""
    return float(Decimal(value).quantize(Decimal("0.001"), ROUND_HALF_UP))


def _published() -> dict[str, dict[str, Any]]:
    return {entry["name"]: entry.get("published", {}) for entry in study_fields("slides")["datasets"]}


def authors_scores(evidence: StoredStudy) -> Scores:
    """The unweighted mean of the classes' printed scores, for each finished cell."""
    scores: Scores = {}
    published = _published()
    for found in evidence.cells():
        cell, labels = found.cell, found.dataset.labels
        for pooled in pooled_repeats(found):
            classes = per_class_table(pooled, labels).loc[published[cell.dataset].get("averaged", list(labels))]
            for metric in METRICS:
                scores[cell.dataset, cell.classifier, cell.ensemble, metric] = fmean(map(as_printed, classes[metric]))
    return scores


def compare(scores: Scores, arithmetic: str = X86) -> pd.DataFrame:
    """The published values beside ours. Where a slip enters, ``intended`` is the value without it."""
    slipped = {(slip.dataset, slip.classifier, slip.ensemble): slip.instead for slip in SLIPS}

    def values(dataset: str, classifier: str, metric: str, series: str) -> tuple[float, float]:
        def change(first: str, second: str) -> float:
            one, other = zip((first, second), SERIES[series], strict=True)
            gain = scores.get((dataset, *one, metric), np.nan) - scores.get((dataset, *other, metric), np.nan)
            return round(gain, 10) + 0.0  # No rounding noise, and no negative zero.

        used = [slipped.get((dataset, classifier, ensemble), classifier) for ensemble in SERIES[series]]
        return change(*used), np.nan if used == [classifier] * 2 else change(classifier, classifier)

    table = figures("slides").rename(columns={"change": "published"})
    keys = list(table[["dataset", "classifier", "metric", "series"]].itertuples(index=False))
    reproduced, intended = zip(*(values(*key) for key in keys), strict=True)
    table = table.assign(reproduced=reproduced, status=partial(status_of, tolerance=TOLERANCE), intended=intended)
    table.loc[(table["status"] == "match") & table["intended"].notna(), "status"] = "match-with-slip"
    if arithmetic != X86:
        table.loc[(table["status"] == "differs") & pd.Series([key in DELICATE for key in keys]), "status"] = PROCESSOR
    return table


def slides(run: Run) -> Reproduction:
    recovered = {name: facts.get("recovered", True) for name, facts in _published().items()}
    evidence = run.results.evidence
    table = compare(authors_scores(evidence), evidence.manifest.versions.get("arithmetic", X86))
    statuses = list(dict.fromkeys([*STATUSES, *table["status"]]))
    known = table["dataset"].isin([name for name, found in recovered.items() if found])
    summary = pd.crosstab(table["dataset"], table["status"]).reindex(list(recovered), columns=statuses, fill_value=0)
    summary["recipe"] = ["recovered" if found else "not recovered" for found in recovered.values()]
    return Reproduction(
        run=run,
        comparison=table,
        headline=_headline(table["status"], known),
        summary=summary.rename_axis(columns=None).reset_index(),
        mismatches=int((known & (table["status"] == "differs")).sum()),
        sections=partial(_sections, table, list(recovered)),
    )


def _headline(status: "pd.Series[str]", recovered: "pd.Series[bool]") -> str:
    counts = status.value_counts().reindex(STATUSES, fill_value=0)
    plain, slipped, differing, unavailable = counts
    text = f"{plain + slipped} of {len(status) - unavailable} published values match"
    text += f", {slipped} of them by repeating a mistake of the authors." if slipped else "."
    if delicate := (status == PROCESSOR).sum():
        text += f" {delicate} depend on the processor, and match with the arithmetic that Java has on x86."
    if excused := (~recovered & (status == "differs")).sum():
        text += f" {excused} differ on datasets whose preparation is not known."
    if differing > excused:
        text += f" {differing - excused} that should match do not."
    if unavailable:
        text += f" The other {unavailable} could not be checked."
    return text


_METHOD = (
    f"{CREDIT} They ask whether bagging and boosting improve five classifiers on twenty UCI datasets. Chart values "
    "survive for datasets 11 to 20. The slides leave some details open, so the method below was recovered by running "
    "Weka until the values matched. That they can be matched to the last digit is to the authors' credit.",
    "Each classifier has its default options and is tested by 10-fold cross-validation with seed 1, pooled as in "
    "Weka's Explorer. Each class's TP rate and ROC area is rounded to three decimals, as Weka prints it, and the "
    "classes are averaged without weights. For soybean-large the average covers five of the 19 classes.",
    "BAG is the bagged score minus the plain one. BOOST is the boosted score minus the bagged one, although the "
    "slides define it against the plain one. So where boosting changed nothing, a chart shows a loss as large as "
    "bagging's gain.",
    "In va and wine every column was made nominal, measurements too. Parkinsons keeps a row number, and horse-colic "
    "keeps its hospital number and the columns that describe the lesion to be predicted. We could not recover how "
    "switzerland and protein-localization were prepared, so their values are expected to differ.",
    "This asks the same question with sound preparations, and with changes measured from the plain score:",
    Code("wekabench reproduce slides --corrected"),
)
_SLIPS = (
    "Two cells seem to have been run with another base classifier than was meant, a slip that is easily made in the "
    "Explorer. Hepatitis's bagged RandomForest matches Bagging with its default, REPTree, and statlog-heart's boosted "
    "Logistic matches AdaBoostM1 with NaiveBayes. We ran both the mistake and the intended cell."
)


def _sections(table: pd.DataFrame, datasets: list[str]) -> list[Section]:
    from wekabench.experiments.published.charts import MARKS_EXPLAINED, plot_over_bars

    marked = table.replace({"status": {PROCESSOR: "differs"}})
    panels = marked.set_index("dataset").loc[datasets].reset_index().groupby(["classifier", "metric"])
    charts = [
        Chart(plot_over_bars(panels.get_group((classifier, metric)), title=classifier, label=label))
        for classifier in CLASSIFIERS
        for metric, label in METRICS.items()
    ]
    slips = table.dropna(subset="intended")
    return [
        Section("How the published values were computed", _METHOD),
        Section("The five charts", [MARKS_EXPLAINED, *charts]),
        Section("Two mistakes that we repeat", [_SLIPS, HtmlTable(slips, digits=4)]),
        Section("Every value", [f"A value matches within {TOLERANCE:.5f}.", HtmlTable(table, digits=4)], folded=True),
    ]
