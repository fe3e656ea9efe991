"""The slides' question asked soundly, and their conclusions set against what is measured."""

from functools import partial

import pandas as pd

from wekabench.analysis.study_tables import StudyTables
from wekabench.analysis.tests import BETTER, WORSE
from wekabench.experiments.listing import Column, Listing
from wekabench.experiments.published.slides.reproduction import CREDIT, METRICS
from wekabench.experiments.published.study import Reproduction, Run, study_fields
from wekabench.measures.names import NONE
from wekabench.report.page import Block, Chart, Section

CONCLUSIONS = {
    "NaiveBayes": "Bagging does little; boosting helps on several datasets.",
    "Logistic": "Neither helps much; boosting sometimes hurts.",
    "OneR": "Bagging beats boosting.",
    "J48": "Bagging beats boosting; on wine, boosting is worse than plain.",
    "RandomForest": "Bagging hurts overall; boosting brings some large gains.",
}
#: The dataset that a conclusion names.
_SINGLED_OUT = {"J48": "wine"}
#: Each baseline, and the ensembles that meet it.
_CONTRASTS = {NONE: ["Bagging", "AdaBoostM1"], "AdaBoostM1": ["Bagging"]}
_COUNTS = ["wins", "ties", "losses"]
_GROUP = 10


def weigh(results: StudyTables) -> pd.DataFrame:
    """A row for each classifier, metric and pair of ensembles, with its wins, ties and losses over the datasets."""
    parts = []
    for metric in METRICS:
        for baseline, ensembles in _CONTRASTS.items():
            tests = results.compare(f"{metric}_macro", baseline=baseline)
            ends = tests.by_dataset.groupby(["classifier", "ensemble"])["change"].agg(worst="min", best="max")
            rows = tests.across_datasets.join(ends, on=["classifier", "ensemble"])
            parts.append(rows[rows["ensemble"].isin(ensembles)].assign(metric=metric, against=baseline))
    table: pd.DataFrame = (
        pd.concat(parts).set_index("classifier").loc[results.scores["classifier"].unique()].reset_index()
    )
    table["conclusion"] = table["classifier"].map(CONCLUSIONS)
    keys = ["classifier", "metric", "ensemble", "against"]
    return table[[*keys, *_COUNTS, "mean_change", "worst", "best", "p_holm", "verdict", "conclusion"]]


def slides_corrected(run: Run) -> Reproduction:
    fields = study_fields("slides-corrected")
    names, table = [entry["name"] for entry in fields["datasets"]], weigh(run.results)
    return Reproduction(
        run=run,
        comparison=table,
        headline=_headline(table, f"Across {len(names) - len(run.unavailable)} datasets"),
        summary=_summary(table),
        sections=partial(_sections, table, run.results.changes, names),
    )


def _pairs(table: pd.DataFrame) -> "pd.Series[str]":
    return table["ensemble"] + " against " + table["against"].replace(NONE, "plain")


def _headline(table: pd.DataFrame, scope: str) -> str:
    findings = []
    from_plain = table[table["against"] == NONE]
    for verdict, verb in ((BETTER, "raises"), (WORSE, "lowers")):
        for (ensemble, metric), rows in from_plain[from_plain["verdict"] == verdict].groupby(["ensemble", "metric"]):
            score = METRICS[str(metric)].removesuffix(" change")
            findings.append(f"{ensemble} {verb} the {score} of {' and '.join(rows['classifier'])}")
    if not findings:
        return f"{scope}, no change from the plain score is significant."
    return f"{scope}, these changes from the plain score are significant: {'; '.join(findings)}."


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    tally = table[_COUNTS].astype(str).agg("-".join, axis=1)
    text = tally.where(~table["verdict"].isin([BETTER, WORSE]), tally + " " + table["verdict"])
    grid = text.groupby([table["classifier"], _pairs(table).rename("comparison"), table["metric"]], sort=False).first()
    titles = {metric: f"{label.removesuffix(' change')}: won-tied-lost" for metric, label in METRICS.items()}
    return pd.DataFrame({title: grid.xs(metric, level="metric") for metric, title in titles.items()}).reset_index()


_METHOD = (
    f"{CREDIT} This study keeps their classifiers, ensembles, default options and 10 folds with seed 1. It differs in "
    "that every change is measured from the plain score, unrounded and averaged over all classes; measurements stay "
    "numeric and coded categories are nominal; identifiers and columns that give the class away are dropped; and all "
    "recordings of a person stay in one fold. In arrhythmia and soybean-large the rare classes are merged into one.",
    "A win is a dataset on which the first method scores higher, by however little. A verdict of better or worse "
    "comes from Wilcoxon's signed-rank test over the datasets at the 5% level, with Holm's correction for the ten "
    "methods that meet one baseline. The folds are drawn once, so a single dataset's small change may be chance.",
)


def _sections(table: pd.DataFrame, changes: pd.DataFrame, names: list[str]) -> list[Section]:
    groups = [
        Section(f"Datasets {start + 1} to {start + _GROUP}", _charts(changes, names[start : start + _GROUP]))
        for start in range(0, len(names), _GROUP)
    ]
    conclusions = [_conclusion(classifier, table, changes) for classifier in table["classifier"].unique()]
    return [Section("Method", _METHOD), Section("The slides' conclusions", conclusions), *groups]


def _conclusion(classifier: str, table: pd.DataFrame, changes: pd.DataFrame) -> Section:
    rows = table[table["classifier"] == classifier]
    shown = rows.assign(score=rows["metric"].map(METRICS), comparison=_pairs(rows))
    columns = {
        **{name: Column(name.capitalize()) for name in ("score", "comparison")},
        **{name: Column(name.capitalize(), ".0f") for name in _COUNTS},
        "mean_change": Column("Mean change", "+z.3f"),
        "worst": Column("Worst dataset", "+z.3f"),
        "best": Column("Best dataset", "+z.3f"),
        "p_holm": Column("Holm's p", ".2g"),
        "verdict": Column("Verdict"),
    }
    blocks: list[Block] = [f"The slides conclude: {CONCLUSIONS[classifier]}", *Listing(shown, columns).blocks()]
    named = changes[(changes["classifier"] == classifier) & (changes["dataset"] == _SINGLED_OUT.get(classifier))]
    blocks += [
        f"On {row.dataset}, {row.ensemble} changes TPR by {row.tpr_macro:+.3f} and ROC area by {row.auc_macro:+.3f}."
        for row in named.itertuples()
    ]
    return Section(classifier, blocks)


def _charts(changes: pd.DataFrame, names: list[str]) -> list[Block]:
    from wekabench.report.bars import grouped_bars

    charts: list[Block] = []
    for classifier, rows in changes.groupby("classifier", sort=False):
        for metric, label in METRICS.items():
            grid = rows.pivot(index="dataset", columns="ensemble", values=f"{metric}_macro")
            grid = grid.reindex(index=names, columns=_CONTRASTS[NONE])
            charts.append(Chart(grouped_bars(grid, title=str(classifier), label=f"{label} from plain")))
    return charts
