"""Small real studies that the tests of statistics and reports share. Each is run once."""

import shutil
from dataclasses import replace
from functools import cache

import wekabench as wb
from tests.support import ARFF
from wekabench.study.store import open_store

ENSEMBLES = [{"spec": "Bagging -I 3", "name": "Bagging"}, {"spec": "AdaBoostM1 -I 3", "name": "AdaBoostM1"}]
FORMULA, MARKUP = "=1+1", "<b>$x_1$</script>"


@cache
def ordinary():
    """Eight datasets and nine methods."""
    names = ["breast-cancer", "ecoli", "glass", "hepatitis", "iris", "labor", "vote", "wine"]
    paths = [ARFF / f"{name}.arff" for name in names]
    return wb.run(paths, classifiers=["NaiveBayes", "DecisionStump", "J48"], ensembles=ENSEMBLES, folds=5)


@cache
def awkward():
    """Names that look like markup, two repeats, and a regression on which boosting fails."""
    iris = wb.read(ARFF / "iris.arff")
    labelled = iris.assign(**{"class": iris["class"].cat.rename_categories(["<img src=x>", "$x_1$", "_=1+1"])})
    data = {FORMULA: labelled, MARKUP: wb.read(ARFF / "labor.arff"), "petal_width & 50%": iris.iloc[:, :4]}
    classifiers = {r"$\tree$": "REPTree", "@stump": "DecisionStump"}
    return wb.run(data, classifiers=classifiers, ensembles=ENSEMBLES, folds=5, repeats=2)


def copy(results, folder, **changes):
    """The study in a folder of the test's own, with some fields of its plan changed."""
    shutil.copytree(results.folder, folder, dirs_exist_ok=True)
    with open_store(folder) as store:
        store.set_manifest(replace(results.evidence.manifest, **changes))
    return wb.load(folder)


def part(results, folder, keep):
    """The study with only some of its cells."""
    plan = results.evidence.manifest
    cells = tuple(filter(keep, plan.cells))
    names = {cell.dataset for cell in cells}
    return copy(results, folder, cells=cells, datasets=tuple(info for info in plan.datasets if info.name in names))


@cache
def two_tasks():
    """Each task has classifiers and ensembles of its own, so the grid is not full."""
    iris = wb.read(ARFF / "iris.arff").iloc[::3]
    return wb.run({"species": iris, "width": iris.iloc[:, :4]}, folds=2)


def many(results, folder, copies):
    """A large study that took no fitting: each classifier again under other names."""
    cells = results.evidence.manifest.cells
    more = (replace(cell, classifier=f"{cell.classifier} {number}") for number in range(copies) for cell in cells)
    return copy(results, folder, cells=tuple(sorted(more, key=lambda cell: cell.dataset)))
