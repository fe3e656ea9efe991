"""The tests' findings in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.analysis.tests import (
    BETTER,
    FEWEST_FOLDS,
    FOLD,
    LEFT_OUT,
    NOT_SIGNIFICANT,
    TOO_FEW_DATASETS,
    TOO_FEW_FOLDS,
    WORSE,
    Tests,
)
from wekabench.measures.names import NONE, method_name
from wekabench.wording import counted, listed

#: With more ensembles than this, they share one sentence.
_MOST_ENSEMBLES = 4
_DECIDED = [BETTER, WORSE, NOT_SIGNIFICANT]


def findings(comparison: Tests, scores: pd.DataFrame | None = None) -> list[str]:
    """A few short paragraphs. Given a study's score table, they also touch on TPR and ROC area."""
    title, scored = comparison.measure.title, comparison.cells.dropna(subset="value")
    if scored.empty:
        return [f"No cell has a score for {title}, so there is nothing to compare."]
    if (comparison.by_dataset["verdict"] == LEFT_OUT).all():
        return [f"No two cells can be compared in {title}. {_best(comparison, scored)}"]
    if len(comparison.values) == 1:
        return list(_on_one_dataset(comparison, _best(comparison, scored)))
    beside = () if scores is None else _asides(comparison, scores)
    return list(filter(None, [*_across(comparison), *beside, _dataset_by_dataset(comparison), _ranked(comparison)]))


def _asides(comparison: Tests, scores: pd.DataFrame) -> Iterator[str]:
    """Beside accuracy, what the test across datasets finds in the two scores that a report draws."""
    if comparison.measure.name != "accuracy" or (comparison.across_datasets["verdict"] == TOO_FEW_DATASETS).all():
        return
    no_folds, own = pd.DataFrame(columns=CELL + FOLD), scores[scores["dataset"].isin(comparison.values.index)]
    clauses = []
    for score in ("tpr_macro", "auc_macro"):
        other = Tests.of(no_folds.assign(**{score: 0.0}), score, comparison.baseline, comparison.alpha, None, own)
        rows = other.across_datasets
        moved = [
            f"{listed(names, most=4)} {'was' if len(names) == 1 else 'were'} significantly {verdict}"
            for verdict in (BETTER, WORSE)
            if (names := _methods(rows[rows["verdict"] == verdict]))
        ]
        clauses.append(f"In {other.measure.title}, {'; '.join(moved) or 'no change was significant'}.")
    yield " ".join(clauses)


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


def _methods(rows: pd.DataFrame) -> list[str]:
    return list(map(method_name, rows["classifier"], rows["ensemble"]))


def _verdicts(comparison: Tests, rows: pd.DataFrame, column: str, where: str) -> Iterator[str]:
    """Who was better and who worse, among rows that each have a verdict."""
    measure = comparison.measure
    by_ensemble = comparison.baseline == NONE and rows["ensemble"].nunique() <= _MOST_ENSEMBLES

    def named(found: pd.DataFrame, verdict: str) -> str:
        found = found[found["verdict"] == verdict].sort_values(column, key=lambda sizes: -sizes.abs(), kind="stable")
        names = found["classifier"] if by_ensemble else _methods(found)
        mean = " on average" * (column == "mean_change")
        sizes = [f"{name} ({measure.show_change(x)}{mean})" for name, x in zip(names, found[column], strict=True)]
        return listed(sizes, most=4) if sizes else ""

    if not by_ensemble:
        better, worse = (named(rows, verdict) or "none" for verdict in (BETTER, WORSE))
        yield (
            f"{where}, {counted(len(rows), 'method')} met {rival(comparison)} in {measure.title}. "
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


def _too_few_folds(rows: pd.DataFrame) -> str:
    if not (count := (rows["verdict"] == TOO_FEW_FOLDS).sum()):
        return ""
    return f"The t-test gives no verdict in {counted(count, 'comparison')} with too few folds: it needs {FEWEST_FOLDS}."


def _on_one_dataset(comparison: Tests, best: str) -> Iterator[str]:
    rows = comparison.by_dataset
    if len(decided := rows[rows["verdict"].isin(_DECIDED)]):
        yield from _verdicts(comparison, decided, "change", f"On {rows['dataset'].iloc[0]}")
    yield f"{_too_few_folds(rows)} {best} One dataset is too few for a verdict on data in general.".lstrip()


def _across(comparison: Tests) -> Iterator[str]:
    rows, measure, datasets = comparison.across_datasets, comparison.measure, len(comparison.values)
    few = rows["verdict"] == TOO_FEW_DATASETS
    if not few.all():
        where = f"Across {'up to ' * bool(rows.loc[~few, 'left_out'].any())}{datasets} datasets"
        yield from _verdicts(comparison, rows[~few], "mean_change", where)
    sentences = []
    if few.any():
        whom = "" if few.all() else f" on {listed(_methods(rows[few]), most=3)}"
        sentences.append(
            f"There are too few datasets for an overall verdict{whom}: with {counted(len(rows), 'comparison')} the "
            f"test needs scores on at least {comparison.datasets_needed}, and has {rows.loc[few, 'datasets'].max()}."
        )
    gains = rows["mean_change"] * measure.sign
    if gains.max() > 0 and not (rows["verdict"] == BETTER).any():
        top = rows.iloc[gains.argmax()]
        sentences.append(
            f"The best mean change in {measure.title} was {measure.show_change(top['mean_change'])}, for "
            f"{method_name(top['classifier'], top['ensemble'])}, which beat {top['baseline']} on {top['wins']} of "
            f"{counted(top['datasets'], 'dataset')}."
        )
    near = rows[(rows["verdict"] == NOT_SIGNIFICANT) & (rows["p"] <= comparison.alpha)]
    if len(near):
        sentences.append(
            f"Only the correction for {counted(len(rows), 'comparison')} keeps the change of "
            f"{listed(_methods(near), most=3)} from being significant."
        )
    yield " ".join(sentences)


def _dataset_by_dataset(comparison: Tests) -> str:
    rows = comparison.by_dataset
    decided = rows[rows["verdict"].isin(_DECIDED)]
    apart = comparison.baseline == NONE and decided["ensemble"].nunique() <= _MOST_ENSEMBLES
    groups = decided["ensemble"] if apart else pd.Series("a method", decided.index)
    clauses: list[str] = []
    for name, verdicts in decided["verdict"].groupby(groups, sort=False):
        better, worse = (f"{count:,}" if (count := (verdicts == word).sum()) else "none" for word in (BETTER, WORSE))
        than = f"significantly better than {rival(comparison)}" if not clauses else "better"
        clauses.append(f"{name} was {than} in {better} of {counted(len(verdicts), 'comparison')} and worse in {worse}")
    opening = f"In {comparison.measure.title} on single datasets, {'; '.join(clauses)}." if clauses else ""
    moved = rows[rows["verdict"].isin([BETTER, WORSE])].sort_values("change", key=lambda sizes: -sizes.abs())
    if len(moved) and (comparison.across_datasets["verdict"] == TOO_FEW_DATASETS).all():
        cases = zip(
            _methods(moved), moved["dataset"], map(comparison.measure.show_change, moved["change"]), strict=True
        )
        opening += f" Significant: {listed([f'{who} on {where} ({size})' for who, where, size in cases], most=4)}."
    return f"{opening} {_too_few_folds(rows)}".strip()


def _ranked(comparison: Tests) -> str:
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
    behind = len(means) - len(ranking.groups[0])
    return f"{lead}, significantly ahead of {f'{behind:,}' if behind else 'none'} of the others."


def _best(comparison: Tests, scored: pd.DataFrame) -> str:
    measure = comparison.measure
    means = scored.groupby("method", sort=False)["value"].mean()
    top = str((means * measure.sign).idxmax())
    which = "best " * (len(means) > 1) + "mean " * (scored["dataset"].nunique() > 1)
    return f"The {which}{measure.title} was {measure.show(means[top])}{'%' * (measure.scale == 100)}, for {top}."
