"""A study's ``report.html``."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from wekabench.analysis.answer import rival, show_p
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.outline import outline, title_of
from wekabench.analysis.ranking import FEWEST_DATASETS
from wekabench.analysis.tables import CELL, change_table
from wekabench.measures.names import Measure, method_name
from wekabench.report import charts
from wekabench.report.cells import cell_viewer
from wekabench.report.heatmap import full_colour, heat_map
from wekabench.report.lead import Lead
from wekabench.report.method import failure_sections, method_section, one_member_sections
from wekabench.report.page import Block, Chart, HtmlTable, Section, render
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy
from wekabench.wording import counted, listed

#: A chart takes far longer than a table, so a large study's page has only the first of them.
_MOST_CHARTS = 40
_OPEN_CHARTS = 12
_TABULATED = {
    True: ["accuracy", "kappa", "tpr_macro", "auc_macro", "tpr_weighted", "auc_weighted"],
    False: ["rrse", "rmse", "mae", "correlation"],
}


def study_page(
    evidence: StoredStudy,
    scores: pd.DataFrame,
    comparisons: Sequence[Comparison],
    answer: str,
    leads: Sequence[Lead],
) -> str:
    """``comparisons`` has one for each score to test: two where a study has both classification and regression."""
    manifest = evidence.manifest
    scored = [comparison for comparison in comparisons if comparison.cells["value"].notna().any()]

    def named(title: str, comparison: Comparison) -> str:
        return f"{title}: {comparison.measure.title}" if len(scored) > 1 else title

    leading = [lead for lead in leads if lead.first]
    first = " Curves, matrices and scores by class are those of the first repeat." * (manifest.repeats > 1)
    sections = [
        Section("The answer", answer.split("\n"), highlighted=True),
        *(section for lead in leading for section in lead.sections()),
        *(Section(named("Changes", c), _changes(c, scores)) for c in scored if len(c.by_dataset)),
        *(_bar_charts(manifest, change_table(scores)) if scored else ()),
        *(Section(named("Tests", c), list(_tests(c))) for c in scored if len(c.by_dataset)),
        *(Section(named("Ranks", c), _ranks(c)) for c in scored if len(c.ranking.mean_ranks) > 1),
        Section("Scores", [_scores(manifest, scores, comparisons)]),
        Section("Cell by cell", [f"Choose a cell here or in the heat map.{first}", cell_viewer(evidence, scores)]),
        *(section for lead in leads if not lead.first for section in lead.sections()),
        *one_member_sections(scores),
        *failure_sections(scores),
        method_section(manifest, comparisons),
    ]
    title, noun = (leading[0].title, leading[0].noun) if leading else ("", "ensemble")
    return render(title_of(manifest, title), sections, subtitle=outline(manifest, noun), description=answer)


def _changes(comparison: Comparison, scores: pd.DataFrame) -> list[Block]:
    measure = comparison.measure
    reach = measure.show_change(full_colour(comparison)).removeprefix("+")
    return [
        f"Each change in {measure.title} from {rival(comparison)}, whose own score is shown unshaded. Blue is better "
        f"and orange worse, in full colour from {reach}. A star marks a change that is significant on its dataset, and "
        "¹ an ensemble that stopped at one member.",
        heat_map(comparison, scores),
    ]


def _bar_charts(manifest: Manifest, changes: pd.DataFrame) -> Iterator[Section]:
    panels = list(charts.panels(manifest, changes))
    if not panels:
        return
    text = "Each ensemble's score minus the plain classifier's. A 1 marks an ensemble with only one member."
    if any(Measure(panel.score).by_class for panel in panels):
        text += " The true positive rate (TPR) and the ROC area are macro means: every class counts alike."
    if any(cell.ensemble_sweep for cell in manifest.cells):
        text += " Of a sweep, only the last setting is drawn."
    if len(panels) > _MOST_CHARTS:
        text += f" These are the first {_MOST_CHARTS} of {len(panels):,} charts; 'wekabench report --charts' draws all."
    blocks: list[Block] = [text]
    for classifier, own in itertools.groupby(panels[:_MOST_CHARTS], lambda panel: panel.classifier):
        drawn = [Chart(charts.plot_changes(changes, **vars(panel))) for panel in own]
        many = len(panels) > _OPEN_CHARTS
        blocks += [Section(classifier, drawn, folded=len(blocks) > 1)] if many else drawn
    yield Section("TPR and ROC area" if Measure(panels[0].score).by_class else "Error and correlation", blocks)


def _p_column(values: "pd.Series[float]") -> "pd.Series[float]":
    """Rounded up to the digits shown, so that none reads as zero."""
    return values.clip(lower=0.0001)


def _tests(comparison: Comparison) -> Iterator[Block]:
    measure, rows = comparison.measure, comparison.across_datasets
    signed, several = f"+{measure.form}", len(comparison.values) > 1
    unit = " in percentage points" if measure.scale == 100 else ""

    def methods(found: pd.DataFrame) -> list[str]:
        return list(map(method_name, found["classifier"], found["ensemble"]))

    if several:
        across = {
            "Method": methods(rows),
            "Verdict": rows["verdict"],
            "Mean change": rows["mean_change"] * measure.scale,
            **{
                str(name).replace("_", " ").capitalize(): rows[name]
                for name in rows.loc[:, "wins":"significant_losses"]
            },
            **({"Left out": rows["left_out"]} if rows["left_out"].any() else {}),
            "p": _p_column(rows["p"]),
            "Holm's p": _p_column(rows["p_holm"]),
        }
        yield (
            f"Across datasets, each method meets {rival(comparison)} in Wilcoxon's signed-rank test, with Holm's "
            f"correction for {counted(len(rows), 'comparison')}. Wins, ties and losses count datasets; significant "
            f"ones also passed that dataset's t-test. Changes are of {measure.title}{unit}."
        )
        yield HtmlTable(pd.DataFrame(across), formats={"Mean change": signed}, digits=4)
    rows = comparison.by_dataset
    sizes = {"Mean difference": "difference", "Interval from": "low", "Interval to": "high"}
    chances = {f"Chance {word}": rows[f"p_{word}"] for word in ("better", "equivalent", "worse")}
    table: dict[str, Any] = {"Dataset": rows["dataset"], "Method": methods(rows), "Verdict": rows["verdict"]}
    table |= {title: rows[name] * measure.scale for title, name in sizes.items()}
    table |= {"p": _p_column(rows["p"]), **chances}
    rope = "1% of the baseline's score" if comparison.rope is None else measure.show_change(comparison.rope)[1:]
    blocks: list[Block] = [
        f"The mean difference in {measure.title} over the folds{unit}, with its {100 * (1 - comparison.alpha):g}% "
        f"interval and the corrected t-test. The chances are the Bayesian test's, for which a difference within {rope} "
        "is practically none. These tests are not corrected for their number, so a few may pass by chance.",
        HtmlTable(pd.DataFrame(table), formats=dict.fromkeys(sizes, signed) | dict.fromkeys(chances, ".0%"), digits=4),
    ]
    yield from [Section("Dataset by dataset", blocks, folded=True)] if several else blocks


def _ranks(comparison: Comparison) -> list[Block]:
    ranking = comparison.ranking
    datasets, methods = ranking.ranks.shape
    text = f"The {methods:,} methods, ranked by {comparison.measure.title} on {counted(datasets, 'dataset')}. "
    if not ranking.tested:
        text += f"Friedman's test needs {FEWEST_DATASETS} datasets, so there is no verdict."
    else:
        text += f"By Friedman's test the ranks {'' if ranking.significant else 'do not '}differ significantly "
        text += f"(χ² = {ranking.statistic:.1f}, {show_p(ranking.p)})."
        text += " A thick bar joins methods that Nemenyi's test cannot tell apart." * ranking.significant
    if methods > charts.MOST_RANKED:
        text += f" The best {charts.MOST_RANKED} are drawn."
    if lost := ranking.methods_left_out + ranking.datasets_left_out:
        text += f" Left out for want of scores: {listed(lost)}."
    return [text, Chart(charts.plot_ranks(ranking))]


def _scores(manifest: Manifest, scores: pd.DataFrame, comparisons: Sequence[Comparison]) -> HtmlTable:
    names = [name for info in manifest.datasets for name in _TABULATED[bool(info.labels)]]
    measures = [m for m in dict.fromkeys([*(c.measure for c in comparisons), *map(Measure, names)]) if m.name in scores]
    table = scores[CELL].rename(columns=str.capitalize)
    if (scores["status"] != "ok").any():
        table["Status"] = scores["status"]
    for measure in measures:
        table[measure.heading] = scores[measure.name] * measure.scale
    if scores["members_mean"].notna().any():
        table["Members"] = scores["members_mean"]
    formats = {measure.heading: measure.form for measure in measures} | {"Members": ".1f"}
    return HtmlTable(table, "Click a heading to sort. Members are the mean number built in a fold.", formats=formats)
