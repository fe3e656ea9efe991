"""The paper's conclusions, each put to the test. It takes evidence for one to hold, and evidence for it to fail."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.special import bdtr, ndtr

from wekabench.analysis.significance import CorrectedT, differences

#: The paper's name for a single classifier.
SINGLE = "Stan"
BOOSTING, NOT_BOOSTING = ["Arc", "Ada"], ["Bag", "Simp"]
HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"
ALPHA = 0.05
#: Fewer datasets than this cannot pass a sign test even if all agree.
_FEWEST = 6
#: Boosting is much better where it leaves no more than this share of bagging's error.
_MUCH = 0.75
#: Two ensembles are alike if neither's error is more than this many times the other's.
_ALIKE = 1.1

EVERY, NO_WINNER = "Every ensemble beats one classifier", "No ensemble beats another"
CONSISTENT, MUCH_BETTER = "Bagging is more consistent than boosting", "Boosting is much better on some data"
NOISE = "Noise hurts boosting most"
#: For each conclusion, when it holds and when it does not.
RULES = {
    EVERY: ("Each ensemble has the lower error, by a sign test.", "One has the higher error, by a sign test."),
    NO_WINNER: (
        f"Each ensemble's error is under {_ALIKE:g} times each other's, by a sign test.",
        "One beats another, by a sign test.",
    ),
    CONSISTENT: (
        f"As a share of {SINGLE}'s error, Bag's lies nearer its own median than Arc's and Ada's do, by a sign test.",
        "Arc's or Ada's lies nearer, by a sign test.",
    ),
    MUCH_BETTER: (
        f"On some dataset Arc and Ada both have at most {_MUCH:.0%} of Bag's error, and it has enough rows to rule out "
        "chance (a test of two proportions, corrected for the number of datasets).",
        f"None of {_FEWEST} or more datasets comes down to {_MUCH:.0%}.",
    ),
    NOISE: (
        "From no noise to the most, the errors of Arc and Ada both rise more than those of Bag and Simp, by the "
        "corrected t-test over the folds.",
        "Arc's or Ada's rises less than Bag's or Simp's, by the same test.",
    ),
}

Tally = tuple[int, int, int, float]


def sign_test(errors: "pd.Series[float]", others: "pd.Series[float]") -> Tally:
    """How often the first errors are lower, equal and higher, and the two-sided p-value. Ties are dropped."""
    gaps = differences(np.asarray(errors, np.float64), np.asarray(others, np.float64))
    wins, ties, losses = int((gaps < 0).sum()), int((gaps == 0).sum()), int((gaps > 0).sum())
    return wins, ties, losses, min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def _grids(comparison: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each learner, our errors on the datasets where all its methods finished, with a column for each method."""
    for learner, rows in comparison.groupby("learner", sort=False):
        grid = rows.pivot(index="dataset", columns="method", values="reproduced")[rows["method"].unique()].dropna()
        if len(grid):
            yield str(learner), grid


def sign_tests(comparison: pd.DataFrame) -> pd.DataFrame:
    """A row for each learner and pair of methods."""
    rows = [
        (learner, method, against, *sign_test(grid[method], grid[against]))
        for learner, grid in _grids(comparison)
        for against, method in combinations(grid.columns, 2)
    ]
    return pd.DataFrame(rows, columns=["learner", "method", "against", "wins", "ties", "losses", "p"])


def conclusions(comparison: pd.DataFrame, sizes: Mapping[str, int], noise: pd.DataFrame) -> pd.DataFrame:
    """A row for each conclusion and learner, with its ``verdict`` and what was ``measured``.

    ``sizes`` has each dataset's number of rows, and ``noise`` the ``error`` of each ``ensemble`` by ``dataset``,
    level of ``noise``, ``repeat`` and ``fold``.
    """
    rows = []
    for learner, grid in _grids(comparison):
        rows += [
            (EVERY, learner, *_beats_single(grid)),
            (NO_WINNER, learner, *_no_winner(grid.drop(columns=SINGLE))),
            (CONSISTENT, learner, *_consistent(grid)),
            (MUCH_BETTER, learner, *_much_better(grid, sizes)),
        ]
    rows.append((NOISE, "neural_network", *_noise_hurts(noise)))
    return pd.DataFrame(rows, columns=["conclusion", "learner", "verdict", "measured"])


def _verdict(claims: Iterable[tuple[float, float]]) -> str:
    """Of a conclusion that makes several claims, each with a margin in its favour and a p-value."""
    shown = [np.sign(margin) * (p < ALPHA) for margin, p in claims]
    return FAILS if -1 in shown else HOLDS if set(shown) == {1} else UNDECIDED


def _all_won(tallies: Iterable[Tally]) -> str:
    return _verdict((wins - losses, p) for wins, _, losses, p in tallies)


def _tallied(tallies: Mapping[str, Tally]) -> str:
    return ", ".join(f"{name} {won}-{tied}-{lost} (p = {p:.2g})" for name, (won, tied, lost, p) in tallies.items())


def _beats_single(grid: pd.DataFrame) -> tuple[str, str]:
    tallies = {method: sign_test(grid[method], grid[SINGLE]) for method in grid.columns.drop(SINGLE)}
    return _all_won(tallies.values()), f"won-tied-lost: {_tallied(tallies)}"


def _no_winner(grid: pd.DataFrame) -> tuple[str, str]:
    """Finding no winner does not show that there is none. That takes evidence that the ensembles are alike."""
    pairs = list(combinations(grid.columns, 2))
    tallies = {f"{method} against {other}": sign_test(grid[method], grid[other]) for other, method in pairs}
    name, clearest = min(tallies.items(), key=lambda item: item[1][-1])
    alike = _all_won(sign_test(grid[a], _ALIKE * grid[b]) for pair in pairs for a, b in (pair, pair[::-1])) == HOLDS
    verdict = FAILS if clearest[-1] < ALPHA else HOLDS if alike else UNDECIDED
    return verdict, f"the clearest difference: {_tallied({name: clearest})}"


def _consistent(grid: pd.DataFrame) -> tuple[str, str]:
    """An ensemble is consistent if its error is much the same share of the single classifier's everywhere."""
    shares = grid[["Bag", *BOOSTING]].div(grid[SINGLE].where(grid[SINGLE] > 0), axis="index").dropna()
    strays = (shares - shares.median()).abs().round(12)
    tallies = {f"than {method}": sign_test(strays["Bag"], strays[method]) for method in BOOSTING}
    return _all_won(tallies.values()), f"Bag is steadier, won-tied-lost: {_tallied(tallies)}"


def _much_better(grid: pd.DataFrame, sizes: Mapping[str, int]) -> tuple[str, str]:
    """Both kinds of boosting must be, so that one lucky cell does not decide it."""
    grid = grid[grid["Bag"] > 0] / 100
    if grid.empty:
        return UNDECIDED, "Bag made no errors"
    bagged, boosted = grid["Bag"], grid[BOOSTING].max(axis="columns")
    shares, both = boosted / bagged, (boosted + bagged) / 2
    z = (boosted - bagged).abs() / (2 * both * (1 - both) / [sizes[name] for name in grid.index]) ** 0.5
    p = (2 * len(grid) * ndtr(-z)).clip(upper=1)
    if (much := shares <= _MUCH).any():
        best = p[much].idxmin()
        verdict = HOLDS if p[best] < ALPHA else UNDECIDED
        return verdict, f"on {best}, Arc and Ada have at most {shares[best]:.0%} of Bag's error (p = {p[best]:.2g})"
    verdict = FAILS if len(grid) >= _FEWEST else UNDECIDED
    return verdict, f"at best, on {shares.idxmin()}, the worse of Arc and Ada has {shares.min():.0%} of Bag's error"


def _noise_hurts(noise: pd.DataFrame) -> tuple[str, str]:
    """Each fold's rise in error is averaged over the datasets, which all have the same number of folds."""
    methods, levels = [*NOT_BOOSTING, *BOOSTING], noise["noise"]
    clean, noisy = (
        noise[levels == level].pivot(index=["dataset", "repeat", "fold"], columns="ensemble", values="error")
        for level in (levels.min(), levels.max())
    )
    rises = (noisy - clean).reindex(columns=methods).dropna().groupby(["repeat", "fold"]).mean()
    if rises.empty or levels.nunique() < 2:
        return UNDECIDED, "not measured"
    gaps = np.array([rises[boosting] - rises[other] for boosting, other in product(BOOSTING, NOT_BOOSTING)])
    test = CorrectedT.of(gaps, np.array(1 / (noise["fold"].nunique() - 1)))
    listed = ", ".join(f"{method} {100 * rise:+z.1f}" for method, rise in rises.mean().items())
    chances = f"p from {test.p.min():.2g} to {test.p.max():.2g}"
    verdict = _verdict(zip(test.mean, test.p, strict=True))
    return verdict, f"change in error at {levels.max():g}% noise, in points: {listed} ({chances})"
