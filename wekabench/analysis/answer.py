"""The tests' findings in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from wekabench.analysis.tests import (
    BETTER,
    DECIDED,
    FEWEST_FOLDS,
    LEFT_OUT,
    NO_VERDICT,
    NOT_SIGNIFICANT,
    TOO_FEW_DATASETS,
    TOO_FEW_FOLDS,
    WORSE,
    Tests,
)
from wekabench.measures.names import NONE
from wekabench.wording import counted, listed

#: With more ensembles than this, they share one sentence.
_MOST_ENSEMBLES = 4


def findings(comparison: Tests) -> list[str]:
    """A few short paragraphs on one score."""
    title = comparison.measure.title
    if comparison.cells["value"].isna().all():
        return [f"No cell has a score for {title}, so there is nothing to compare."]
    if (comparison.by_dataset["verdict"] == LEFT_OUT).all():
        found = [f"No two cells can be compared in {title}. {best_score(comparison)}"]
    elif len(comparison.values) == 1:
        found = list(_on_one_dataset(comparison))
    else:
        found = [*_across(comparison), _dataset_by_dataset(comparison), ranked(comparison)]
    return list(filter(None, [*found, picked(comparison)]))


def picked(comparison: Tests) -> str:
    """The warning that goes with any best among the settings of a sweep."""
    swept = comparison.setting.swept
    if not (families := list(dict.fromkeys(swept[method] for method in comparison.names if method in swept))):
        return ""
    return (
        f"The best setting of {listed(families, most=3)} is picked on the test rows here, so its score is too hopeful: "
        "use tune in place of sweep for a fair one."
    )


def caveats(scores: pd.DataFrame) -> list[str]:
    """What a reader of the findings must know of a study's cells."""
    found = []
    if len(single := scores[one_member(scores)]):
        names = single["ensemble"].mask(single["ensemble"] == NONE, single["classifier"]).unique().tolist()
        found.append(
            f"{listed(names, most=3)} stopped at one member in every fold of "
            f"{counted(len(single), 'cell')}; such a model is no ensemble."
        )
    words = {"failed": "failed", "timeout": "ran out of time", "pending": "did not finish"}
    if lost := [f"{counted(n, 'cell')} {words[key]}" for key in words if (n := (scores["status"] == key).sum())]:
        found.append(f"{listed(lost)}; a cell with no score is left out of both sides of every comparison.")
    return found


def one_member(scores: pd.DataFrame) -> "pd.Series[bool]":
    """The cells whose ensemble kept a single member in every fold, though more were asked for."""
    return ((scores["members_max"] <= 1) & (scores["members_asked"] != 1).fillna(True)).fillna(False).astype(bool)


def show_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def rival(comparison: Tests) -> str:
    """The baseline, for the end of a sentence."""
    if not comparison.within_classifier:
        return comparison.baseline
    return "the plain classifier" if comparison.baseline == NONE else f"{comparison.baseline} of the same classifier"


def _verdicts(comparison: Tests, rows: pd.DataFrame, column: str, where: str) -> Iterator[str]:
    """Who was better and who worse, among rows that each have a verdict."""
    measure = comparison.measure
    by_ensemble = comparison.baseline == NONE and rows["ensemble"].nunique() <= _MOST_ENSEMBLES

    def named(found: pd.DataFrame, verdict: str) -> str:
        found = found[found["verdict"] == verdict].sort_values(column, key=lambda sizes: -sizes.abs(), kind="stable")
        names = found["classifier"] if by_ensemble else comparison.methods(found)
        mean = " on average" * (column == "mean_change")
        sizes = [f"{name} ({measure.show_change(x)}{mean})" for name, x in zip(names, found[column], strict=True)]
        return listed(sizes, most=4) if sizes else ""

    if not by_ensemble:
        better, worse = (named(rows, verdict) or "none" for verdict in (BETTER, WORSE))
        yield (
            f"{where}, {counted(len(rows), 'method')} {'was' if len(rows) == 1 else 'were'} compared with "
            f"{rival(comparison)} in {measure.title}. "
            f"Significantly better: {better}. Significantly worse: {worse}."
        )
        return
    moved = rows["ensemble"].isin(rows.loc[rows["verdict"] != NOT_SIGNIFICANT, "ensemble"])
    for ensemble, found in rows[moved].groupby("ensemble", sort=False):
        clauses = [
            f"significantly {verb} the {measure.title} of {names}"
            for verdict, verb in ((BETTER, "improved"), (WORSE, "worsened"))
            if (names := named(found, verdict))
        ]
        if same := found.loc[found["verdict"] == NOT_SIGNIFICANT, "classifier"].tolist():
            clauses.append(f"made no significant difference to {listed(same)}")
        yield f"{where}, {ensemble} {'. It '.join(clauses)}."
    # Ensembles that did nothing to the same classifiers share a sentence.
    idle: dict[str, list[str]] = {}
    for ensemble, found in rows[~moved].groupby("ensemble", sort=False):
        idle.setdefault(listed(found["classifier"].tolist()), []).append(str(ensemble))
    for names, ensembles in idle.items():
        yield f"{where}, {listed(ensembles)} made no significant difference to the {measure.title} of {names}."


def undecided(comparison: Tests) -> str:
    """Where the t-test gives no verdict, and why."""
    rows, sentences = comparison.by_dataset, []
    for reason, found in rows[rows["verdict"] == NO_VERDICT].groupby("reason", sort=False):
        datasets = listed(found["dataset"].unique().tolist(), most=3)
        sentences.append(f"The t-test gives no verdict on {datasets}: {str(reason).rstrip('.')}.")
    if count := (rows["verdict"] == TOO_FEW_FOLDS).sum():
        few = f"{counted(count, 'comparison')} with too few folds"
        sentences.append(f"The t-test gives no verdict in {few}: it needs {FEWEST_FOLDS}.")
    return " ".join(sentences)


def _on_one_dataset(comparison: Tests) -> Iterator[str]:
    rows, best = comparison.by_dataset, best_score(comparison)
    if len(decided := rows[rows["verdict"].isin(DECIDED)]):
        yield from _verdicts(comparison, decided, "change", f"On {rows['dataset'].iloc[0]}")
    yield f"{undecided(comparison)} {best} One dataset is too few for a verdict on data in general.".lstrip()


def best_change(comparison: Tests) -> str:
    """The largest mean gain, unless there is none or another sentence has a significant one."""
    rows, measure = comparison.across_datasets, comparison.measure
    gains = rows["mean_change"] * measure.sign
    if not gains.max() > 0 or (rows["verdict"] == BETTER).any():
        return ""
    top = rows.iloc[gains.argmax()]
    return (
        f"The best mean change in {measure.title} was {measure.show_change(top['mean_change'])}, for "
        f"{comparison.names[top['classifier'], top['ensemble']]}, which beat {top['baseline']} on {top['wins']} of "
        f"{counted(top['datasets'], 'dataset')}."
    )


def significant_cells(comparison: Tests, *, most: int) -> str:
    """Those with the largest changes first."""
    rows = comparison.by_dataset
    moved = rows[rows["verdict"].isin([BETTER, WORSE])].sort_values("change", key=lambda sizes: -sizes.abs())
    sizes = map(comparison.measure.show_change, moved["change"])
    cases = zip(comparison.methods(moved), moved["dataset"], sizes, strict=True)
    return listed([f"{who} on {where} ({size})" for who, where, size in cases], most=most) if len(moved) else ""


def _across(comparison: Tests) -> Iterator[str]:
    rows, datasets = comparison.across_datasets, len(comparison.values)
    few = rows["verdict"] == TOO_FEW_DATASETS
    if not few.all():
        where = f"Across {'up to ' * bool(rows.loc[~few, 'left_out'].any())}{datasets} datasets"
        yield from _verdicts(comparison, rows[~few], "mean_change", where)
    sentences = []
    if few.any():
        whom = "" if few.all() else f" on {listed(comparison.methods(rows[few]), most=3)}"
        sentences.append(
            f"There are too few datasets for an overall verdict{whom}: with {counted(len(rows), 'comparison')} the "
            f"test needs scores on at least {comparison.datasets_needed}, and has {rows.loc[few, 'datasets'].max()}."
        )
    sentences.append(best_change(comparison))
    near = rows[(rows["verdict"] == NOT_SIGNIFICANT) & (rows["p"] <= comparison.alpha)]
    if len(near):
        sentences.append(
            f"Only the correction for {counted(len(rows), 'comparison')} keeps the change of "
            f"{listed(comparison.methods(near), most=3)} from being significant."
        )
    yield " ".join(filter(None, sentences))


def _dataset_by_dataset(comparison: Tests) -> str:
    rows = comparison.by_dataset
    decided = rows[rows["verdict"].isin(DECIDED)]
    apart = comparison.baseline == NONE and decided["ensemble"].nunique() <= _MOST_ENSEMBLES
    groups = decided["ensemble"] if apart else pd.Series("a method", decided.index)
    clauses: list[str] = []
    for name, verdicts in decided["verdict"].groupby(groups, sort=False):
        better, worse = (f"{count:,}" if (count := (verdicts == word).sum()) else "none" for word in (BETTER, WORSE))
        than = f"significantly better than {rival(comparison)}" if not clauses else "better"
        clauses.append(f"{name} was {than} in {better} of {counted(len(verdicts), 'comparison')} and worse in {worse}")
    opening = f"In {comparison.measure.title} on single datasets, {'; '.join(clauses)}." if clauses else ""
    moved = significant_cells(comparison, most=4)
    if moved and (comparison.across_datasets["verdict"] == TOO_FEW_DATASETS).all():
        opening += f" Significant: {moved}."
    return f"{opening} {undecided(comparison)}".strip()


def ranked(comparison: Tests) -> str:
    ranking, means = comparison.ranking, comparison.ranking.mean_ranks
    if len(means) < 2:
        return ""
    first = means.index[means == means.iloc[0]].tolist()
    verb = "had" if len(first) == 1 else "shared"
    lead = (
        f"Ranked by {comparison.measure.title}, {listed(first, most=3)} {verb} the best mean rank of the "
        f"{len(means):,} methods ({means.iloc[0]:.1f})"
    )
    if not ranking.tested:
        return f"{lead}; there are too few datasets to test the ranks."
    if not ranking.significant:
        return f"{lead}, but the ranks do not differ significantly ({show_p(ranking.p)})."
    behind = means.index[len(ranking.groups[0]) :].tolist()
    if not behind:
        return f"{lead}, but was not significantly ahead of any other."
    return f"{lead}, significantly ahead of {listed(behind) if len(behind) <= 3 else f'{len(behind):,} others'}."


def best_score(comparison: Tests) -> str:
    measure, means, datasets = comparison.measure, comparison.means.dropna(), len(comparison.values.dropna(how="all"))
    if means.empty:
        return ""
    gains = (means * measure.sign).round(12)
    top = gains.index[gains == gains.max()].tolist()
    which = "best " * (len(means) > 1) + "mean " * (datasets > 1)
    opening = "Of the methods with every score, the" if datasets > 1 and comparison.means.hasnans else "The"
    value = f"{measure.show(means[top[0]])}{'%' * (measure.scale == 100)}"
    return f"{opening} {which}{measure.title} was {value}, for {listed(top, most=3)}."
