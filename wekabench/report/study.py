"""A study's ``report.html``."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from wekabench.analysis.answer import caveats, findings, rival, show_p
from wekabench.analysis.choices import SELECTED, stability
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.outline import outline, plural, title_of
from wekabench.analysis.ranking import FEWEST_DATASETS
from wekabench.analysis.study_tables import StudyTables
from wekabench.analysis.tables import CELL
from wekabench.analysis.verdict import verdict_of
from wekabench.measures.names import Measure, method_name
from wekabench.report import drawings
from wekabench.report.cells import cell_viewer
from wekabench.report.heatmap import full_colour, heat_map
from wekabench.report.lead import Lead
from wekabench.report.method import failure_sections, method_section, one_member_sections
from wekabench.report.page import Block, HtmlTable, Note, Section, Views, render
from wekabench.report.ranks import MOST_RANKED
from wekabench.study.records import Manifest
from wekabench.wording import counted, listed

TEMPLATES = [f"{name}.html" for name in ("page", "verdict", "heatmap", "bars", "ranks", "cells")]
#: A table of tests is on the page once for each score, so a large study's are cut to the smallest p-values.
_MOST_TESTS = 1000
_TABULATED = {
    True: ["accuracy", "tpr_macro", "auc_macro", "kappa", "tpr_weighted", "auc_weighted"],
    False: ["rrse", "rmse", "mae", "correlation"],
}


def study_page(results: StudyTables, leads: Sequence[Lead], options: dict[str, Any]) -> str:
    """``options`` are ``score``, ``baseline``, ``alpha`` and ``rope``."""
    evidence, manifest, scores = results.evidence, results.evidence.manifest, results.scores
    tasks = results.usual_comparisons(**options)
    leading = [lead for lead in leads if lead.first]
    title, noun = (leading[0].title, leading[0].noun) if leading else ("", "ensemble")
    views = _views(results, options)

    def switched(heading: str, blocks: Callable[[Comparison], Iterable[Block]]) -> Iterator[Section]:
        parts = {found.measure: list(blocks(found)) for found in views}
        if any(parts.values()):
            nothing = ["There is nothing to show for this score."]
            yield Section(heading, [Views({measure: some or nothing for measure, some in parts.items()})])

    said, notes = results.answer_of(**options), [Note(" ".join(lines))] if (lines := caveats(scores)) else []
    verdict: list[Block] = []
    for task, paragraph in zip(tasks, said, strict=True):
        verdict += [*(drawings.verdict_table(table) if (table := verdict_of(task)) else ()), paragraph]
    if leading:
        said = [line for lead in leading for line in lead.answer]
        opening = [Section("The answer", [*said, *notes], highlighted=True)]
        opening += [section for lead in leading for section in lead.sections()]
        opening.append(Section(f"{plural(noun).capitalize()} compared", verdict))
    else:
        opening = [Section("The answer", [*verdict, *notes], highlighted=True)]
    first = " Curves, matrices and scores by class are those of the first repeat." * (manifest.repeats > 1)
    viewer = cell_viewer(evidence, scores, noun)
    sections = [
        *opening,
        *switched("Changes", lambda found: _changes(found, scores)),
        *switched("Tests", _tests),
        *switched("Ranks", _ranks),
        *(section for lead in leads if not lead.first for section in lead.sections()),
        *_choices(results),
        Section("Scores", [_scores(manifest, scores, views, noun)]),
        Section("Cell by cell", [f"A cell is one method on one dataset. Each has its own address.{first}", viewer]),
        *one_member_sections(scores),
        *failure_sections(scores),
        method_section(manifest, tasks[0][0].alpha, results.cells_in_all),
    ]
    return render(title_of(manifest, title), sections, subtitle=outline(manifest, noun), description=" ".join(said))


def _views(results: StudyTables, options: dict[str, Any]) -> list[Comparison]:
    """The scores to switch between: one that is asked for, and then the usual ones."""
    tasks = results.usual_comparisons(**options)
    if options.get("score") is not None:
        tasks = tasks + results.usual_comparisons(**options | {"score": None, "rope": None})
    views: dict[Measure, Comparison] = {}
    for found in (found for task in tasks for found in task if found.cells["value"].notna().any()):
        views.setdefault(found.measure, found)
    return list(views.values())


def _changes(comparison: Comparison, scores: pd.DataFrame) -> Iterator[Block]:
    if comparison.by_dataset.empty:
        return
    measure = comparison.measure
    reach = measure.show_change(full_colour(comparison)).removeprefix("+")
    yield (
        f"Each change in {measure.title} from {rival(comparison)}. Blue is better and orange worse, in full colour "
        f"from {reach}. Click a number for that cell's details."
    )
    yield from heat_map(comparison, scores)
    if drawn := list(drawings.bars(comparison)):
        yield Section("The same changes as bars", drawn)


def _p_column(values: "pd.Series[float]") -> "pd.Series[float]":
    """Rounded up to the digits shown, so that none reads as zero."""
    return values.clip(lower=0.0001)


def _table(columns: dict[str, Any], formats: dict[str, str], by: str) -> HtmlTable:
    """Without the columns that no test filled."""
    table = pd.DataFrame(columns)
    cut = (
        f"The {_MOST_TESTS:,} rows with the smallest {by}, of {len(table):,}; 'wekabench report --export csv' has all."
    )
    if long := len(table) > _MOST_TESTS:
        table = table.sort_values(by, kind="stable").head(_MOST_TESTS).sort_index()
    return HtmlTable(table.dropna(axis="columns", how="all"), cut * long, formats=formats, digits=4)


def _tests(comparison: Comparison) -> Iterator[Block]:
    if comparison.by_dataset.empty:
        return
    measure, rows = comparison.measure, comparison.across_datasets
    signed, several = f"+{measure.form}", len(comparison.values) > 1
    unit = ", in percentage points" if measure.scale == 100 else ""
    if several:
        across = {
            "Method": comparison.methods(rows),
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
        yield f"Each method against {rival(comparison)} across the datasets, by {measure.title}{unit}."
        yield _table(across, {"Mean change": signed}, "p")
        yield Note(
            "Wins, ties and losses count datasets; significant ones also passed that dataset's own test. p is "
            "Wilcoxon's: how often luck alone would give changes as one-sided as these. Holm's p allows for making "
            f"{counted(len(rows), 'comparison')}, and the verdict is significant where it is at most "
            f"{comparison.alpha:g}."
        )
    rows = comparison.by_dataset
    sizes = {"Change": "change", "Mean over folds": "difference", "Interval from": "low", "Interval to": "high"}
    chances = {f"Chance {word}": rows[f"p_{word}"] for word in ("better", "equivalent", "worse")}
    table: dict[str, Any] = {"Dataset": rows["dataset"], "Method": comparison.methods(rows), "Verdict": rows["verdict"]}
    table |= {title: rows[name] * measure.scale for title, name in sizes.items()}
    table |= {"p": _p_column(rows["p"]), **chances}
    rope = "1% of the baseline's score" if comparison.rope is None else measure.show_change(comparison.rope)[1:]
    blocks: list[Block] = [
        f"Each method against {rival(comparison)}, fold by fold, by {measure.title}{unit}.",
        _table(table, dict.fromkeys(sizes, signed) | dict.fromkeys(chances, ".0%"), "p"),
        Note(
            "Change is the heat map's: all folds' predictions are pooled and scored once. The test scores each fold by "
            "itself and takes the mean over folds, which differs a little where folds differ in size, and more where "
            f"a fold lacks a class. The {100 * (1 - comparison.alpha):g}% interval and p are the corrected t-test's. "
            f"The chances are the Bayesian test's, for which a difference within {rope} is practically none. These "
            "tests do not allow for their number, so a few may pass by luck."
        ),
    ]
    yield from [Section("Dataset by dataset", blocks, folded=True)] if several else blocks
    yield Section("In words", findings(comparison), folded=True)


def _ranks(comparison: Comparison) -> Iterator[Block]:
    ranking = comparison.ranking
    datasets, methods = ranking.ranks.shape
    if len(ranking.mean_ranks) < 2 or len(comparison.values) < 2:
        return
    text = f"The {methods:,} methods, ranked by {comparison.measure.title} on {counted(datasets, 'dataset')}. "
    if not ranking.tested:
        text += f"Friedman's test needs {FEWEST_DATASETS} datasets, so there is no verdict."
    else:
        text += f"By Friedman's test the ranks {'' if ranking.significant else 'do not '}differ significantly "
        text += f"(χ² = {ranking.statistic:.1f}, {show_p(ranking.p)})."
        text += " A thick bar joins methods that Nemenyi's test cannot tell apart." * ranking.significant
    if methods > MOST_RANKED:
        text += f" The best {MOST_RANKED} are drawn."
    if lost := ranking.methods_left_out + ranking.datasets_left_out:
        text += f" Left out because scores are missing: {listed(lost)}."
    yield from (text, drawings.rank_diagram(comparison))


def _choices(results: StudyTables) -> Iterator[Section]:
    found = stability(results.evidence.cells())
    names = {"Dataset": found["dataset"], "Method": list(map(method_name, found["classifier"], found["ensemble"]))}
    table, kept, blocks = pd.DataFrame(names), found["option"] == SELECTED, list[Block]()

    def tally(counts: Sequence[tuple[str, int]], most: int) -> str:
        more = [f"and {len(counts) - most:,} more"] * (len(counts) > most)
        return ", ".join([*(f"{value} ({count}×)" for value, count in counts[:most]), *more]) or "–"

    if len(options := found[~kept]):
        top = [counts[0] for counts in options["counts"]]
        columns: dict[str, Any] = {
            "Option": options["option"],
            "Usual choice": [value for value, _ in top],
            "Share of folds": [count for _, count in top] / options["folds"],
            "Other choices": [tally(counts[1:], 4) for counts in options["counts"]],
        }
        blocks += [
            "Each fold chose its options from its own training rows. A choice that most folds share is stable. Where "
            "folds disagree, the data do not single out one setting, so do not report any as the best.",
            HtmlTable(table[~kept].assign(**columns), formats={"Share of folds": ".0%"}),
        ]
    if len(selections := found[kept]):
        pairs = list(zip(selections["counts"], selections["folds"], strict=True))
        always = [[name for name, count in counts if count == folds] for counts, folds in pairs]
        columns = {
            "Folds": selections["folds"],
            "Kept in every fold": [listed(some, most=12) if some else "–" for some in always],
            "Kept in some": [tally([one for one in counts if one[1] < folds], 12) for counts, folds in pairs],
        }
        blocks += ["Each fold selected columns from its own training rows.", HtmlTable(table[kept].assign(**columns))]
    if blocks:
        yield Section("What was chosen", blocks)


def _scores(manifest: Manifest, scores: pd.DataFrame, views: Sequence[Comparison], noun: str) -> HtmlTable:
    names = [name for info in manifest.datasets for name in _TABULATED[bool(info.labels)]]
    measures = [
        m
        for m in dict.fromkeys([*(c.measure for c in views[:1]), *map(Measure, names), *(c.measure for c in views)])
        if m.name in scores
    ]
    roles = CELL if scores["ensemble"].nunique() > 1 else CELL[:2]
    table = scores[roles].rename(columns={"ensemble": noun}).rename(columns=str.capitalize)
    if (scores["status"] != "ok").any():
        table["Status"] = scores["status"]
    for measure in measures:
        table[measure.heading] = scores[measure.name] * measure.scale
    if counts := scores["members_mean"].notna().any():
        table["Members"] = scores["members_mean"]
    if (scores["engine"] != "weka").any():
        table["Fitted by"] = scores["engine"]
    formats = {measure.heading: measure.form for measure in measures} | {"Members": ".1f"}
    caption = "Click a heading to sort."
    if any(measure.by_class for measure in measures):
        caption += " A macro mean counts every class alike, and a weighted one by its size."
    caption += " Members are the mean number built in a fold." * bool(counts)
    return HtmlTable(table, caption, formats=formats, names=len(roles))
