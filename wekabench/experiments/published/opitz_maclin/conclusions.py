"""The paper's conclusions, each put to the test on a table of errors."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from wekabench.analysis.significance import differences
from wekabench.experiments.means import overall
from wekabench.measures.names import NONE

#: The paper's name for a single classifier.
SINGLE = "Stan"
BOOSTING = ["Arc", "Ada"]
HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"
ALPHA = 0.05
#: Fewer datasets than this cannot pass a sign test even if all agree.
_FEWEST = 6
#: Boosting is much better where it leaves no more than this share of bagging's error.
_MUCH = 0.75


def sign_test(errors: "pd.Series[float]", others: "pd.Series[float]") -> tuple[int, int, int, float]:
    """How often the first errors are lower, equal and higher, and the two-sided p-value. Ties are dropped."""
    from scipy.special import bdtr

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


def conclusions(comparison: pd.DataFrame, noise: pd.DataFrame) -> pd.DataFrame:
    """A row for each conclusion and learner, with its ``verdict`` and what was ``measured``."""
    tests, rows = sign_tests(comparison), []
    for learner, grid in _grids(comparison):
        own = tests[tests["learner"] == learner]
        rows += [
            ("Every ensemble beats one classifier", learner, *_beats_single(own[own["against"] == SINGLE])),
            ("No ensemble beats another", learner, *_no_winner(own[own["against"] != SINGLE])),
            ("Bagging is more consistent than boosting", learner, *_consistent(grid)),
            ("Boosting is much better on some data", learner, *_much_better(grid)),
        ]
    rows.append(("Noise hurts boosting most", "neural_network", *_noise_hurts(noise)))
    return pd.DataFrame(rows, columns=["conclusion", "learner", "verdict", "measured"])


def _beats_single(tests: pd.DataFrame) -> tuple[str, str]:
    significant, ahead = tests["p"] < ALPHA, tests["wins"] > tests["losses"]
    verdict = HOLDS if (significant & ahead).all() else FAILS if (significant & ~ahead).any() else UNDECIDED
    return verdict, "won-tied-lost: " + ", ".join(
        f"{row.method} {row.wins}-{row.ties}-{row.losses}" for row in tests.itertuples()
    )


def _no_winner(tests: pd.DataFrame) -> tuple[str, str]:
    closest = tests.sort_values("p", kind="stable").iloc[0]
    possible = (tests["wins"] + tests["losses"] >= _FEWEST).any()
    verdict = FAILS if closest["p"] < ALPHA else HOLDS if possible else UNDECIDED
    return verdict, "least p: {p:.3f}, {method} against {against} {wins}-{ties}-{losses}".format(**closest)


def _consistent(grid: pd.DataFrame) -> tuple[str, str]:
    """An ensemble is consistent if its error is much the same share of the single classifier's everywhere."""
    shares = grid[["Bag", *BOOSTING]].div(grid[SINGLE].where(grid[SINGLE] > 0), axis="index").dropna()
    if len(shares) < 2:
        return UNDECIDED, "too few datasets"
    spread = shares.std()
    verdict = HOLDS if spread["Bag"] < spread[BOOSTING].min() else FAILS
    return verdict, f"standard deviation of error / {SINGLE}'s: {_listed(spread, '.2f')}"


def _much_better(grid: pd.DataFrame) -> tuple[str, str]:
    """Both kinds of boosting must be, so that one lucky cell does not decide it."""
    shares = (grid[BOOSTING].max(axis="columns") / grid["Bag"])[grid["Bag"] > 0]
    if shares.empty:
        return UNDECIDED, "Bag made no errors"
    verdict = HOLDS if shares.min() <= _MUCH else UNDECIDED
    return verdict, f"at best, Arc and Ada both have {shares.min():.0%} of Bag's error or less ({shares.idxmin()})"


def _noise_hurts(noise: pd.DataFrame) -> tuple[str, str]:
    """Whether both kinds of boosting lose more of their gain, from no noise to the most, than every other ensemble."""
    gains = overall(noise).pivot(index="noise", columns="ensemble", values="reduction")
    gains = gains.reindex(columns=[name for name in noise["ensemble"].unique() if name != NONE])
    if gains.empty or gains.isna().any(axis=None):
        return UNDECIDED, "not measured"
    change = 100 * (gains.iloc[-1] - gains.iloc[0])
    verdict = HOLDS if change[BOOSTING].max() < change.drop(BOOSTING).min() else FAILS
    return verdict, f"change in gain at {gains.index[-1]:g}% noise, in points: {_listed(change, '+z.1f')}"


def _listed(values: "pd.Series[float]", form: str) -> str:
    return ", ".join(f"{method} {value:{form}}" for method, value in values.items())
