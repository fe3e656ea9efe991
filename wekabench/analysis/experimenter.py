"""The result files of Weka's Experimenter, in both directions."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.data.files import read
from wekabench.data.frames import STRINGS
from wekabench.errors import DataError
from wekabench.measures.names import NONE, method_name
from wekabench.spec import shorten
from wekabench.study.records import DatasetInfo

#: Our names, and the Experimenter's.
_COLUMNS = {
    "training_instances": "Number_of_training_instances",
    "instances": "Number_of_testing_instances",
    "correct": "Number_correct",
    "incorrect": "Number_incorrect",
    "unclassified": "Number_unclassified",
    "accuracy": "Percent_correct",
    "error_rate": "Percent_incorrect",
    "kappa": "Kappa_statistic",
    "correlation": "Correlation_coefficient",
    "mae": "Mean_absolute_error",
    "rmse": "Root_mean_squared_error",
    "rae": "Relative_absolute_error",
    "rrse": "Root_relative_squared_error",
    "tpr_weighted": "Weighted_avg_true_positive_rate",
    "fpr_weighted": "Weighted_avg_false_positive_rate",
    "precision_weighted": "Weighted_avg_IR_precision",
    "recall_weighted": "Weighted_avg_IR_recall",
    "f_measure_weighted": "Weighted_avg_F_measure",
    "mcc_weighted": "Weighted_avg_matthews_correlation",
    "auc_weighted": "Weighted_avg_area_under_ROC",
    "prc_weighted": "Weighted_avg_area_under_PRC",
    "f_measure_macro": "Unweighted_macro_avg_F_measure",
    "fit_seconds": "Elapsed_Time_training",
    "predict_seconds": "Elapsed_Time_testing",
}
_PERCENTAGES = {"accuracy", "error_rate", "rae", "rrse"}
_KEYS = ["Key_Dataset", "Key_Run", "Key_Fold", "Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"]
_WRAPPED = re.compile(r"(.*?) -W (weka\.classifiers\.\S+)(?: -- (.*))?", re.DOTALL)


def experiment_table(folds: pd.DataFrame, scores: pd.DataFrame, datasets: Sequence[DatasetInfo]) -> pd.DataFrame:
    """A study's scores by fold in the Experimenter's columns and units. Scores that it lacks keep our names."""
    if folds.empty:
        raise DataError("No cell has finished, so there are no folds to write.")
    specs = folds[CELL].merge(scores, on=CELL, how="left")["spec"].str.partition(" ")
    # Weka keys results by the class's serial number too. The method's name keeps two cells with one spec apart.
    names = list(map(method_name, folds["classifier"], folds["ensemble"]))
    keys: list[Any] = [
        folds["dataset"],
        folds["repeat"].astype(str),
        folds["fold"].astype(str),
        specs[0],
        specs[2],
        names,
    ]
    table = {name: pd.Categorical(key, list(dict.fromkeys(key))) for name, key in zip(_KEYS, keys, strict=True)}
    total = folds.groupby([*CELL, "repeat"])["instances"].transform("sum")
    # Where a fold does not train on all the other rows, the sizes are in the true ratio, which is what Weka tests by.
    ratios = folds["dataset"].map({info.name: info.design.test_to_training for info in datasets}).astype(float)
    rest = folds["dataset"].isin([info.name for info in datasets if _trains_on_the_rest(info)])
    training = (total - folds["instances"]).where(rest, folds["instances"] / ratios)
    numbers = folds.drop(columns=[*CELL, "repeat", "fold"]).assign(training_instances=training)
    numbers = numbers.astype(float).dropna(axis="columns", how="all")
    for name in _PERCENTAGES & set(numbers):
        numbers[name] *= 100
    order = [name for name in _COLUMNS if name in numbers] + [name for name in numbers if name not in _COLUMNS]
    return pd.DataFrame(table).join(numbers[order].rename(columns=_COLUMNS))


def _trains_on_the_rest(info: DatasetInfo) -> bool:
    return info.design.tests_every_row and abs(info.design.test_to_training * (info.design.folds - 1) - 1) < 1e-9


def read_experiment(path: str | Path) -> pd.DataFrame:
    """Read the ARFF or CSV results of Weka's Experimenter, with a row for each fold as in ``Results.fold_scores``.

    Scores that wekabench has too get its names, and are fractions where Weka's are percentages. The other columns
    stay as they are. A scheme around another that also ran alone is that one's ``ensemble``, so ``compare`` sets the
    two against each other. Options appear in a name only where it takes them to tell two schemes apart.

    >>> compare(read_experiment("results.arff"), "kappa").by_dataset
    """
    path = Path(path)
    table = _read_csv(path) if path.suffix.lower() == ".csv" and path.is_file() else read(path)
    if missing := [name for name in ("Key_Dataset", "Key_Run", "Key_Scheme") if name not in table]:
        raise DataError(f"{path} is no result file of the Experimenter: it has no column {missing[0]}.")
    keys = table.reindex(columns=_KEYS).astype(STRINGS).fillna("")
    specs = (keys["Key_Scheme"] + " " + keys["Key_Scheme_options"]).str.strip()
    names = _names(specs.unique().tolist())
    found = pd.DataFrame([names[spec] for spec in specs], columns=CELL[1:])
    found.insert(0, "dataset", keys["Key_Dataset"])
    # A random split has no folds.
    found[["repeat", "fold"]] = keys[["Key_Run", "Key_Fold"]].replace("", "1").astype(float).astype(int)
    numbers = table.drop(columns=_KEYS, errors="ignore").rename(columns={v: k for k, v in _COLUMNS.items()})
    for name in _PERCENTAGES & set(numbers):
        numbers[name] /= 100
    return found.join(numbers).assign(spec=specs)


def _read_csv(path: Path) -> pd.DataFrame:
    """The Experimenter's CSV is quoted as ARFF is."""
    try:
        return pd.read_csv(
            path,
            quotechar="'",
            escapechar="\\",
            na_values="?",
            keep_default_na=False,
            dtype=dict.fromkeys(_KEYS, STRINGS),
            encoding="utf-8",
        )
    except ValueError as error:
        raise DataError(f"Cannot read {path}: {str(error).strip().rstrip('.')}.") from error


def _names(specs: list[str]) -> dict[str, tuple[str, str]]:
    """Each spec's classifier and ensemble."""
    parts = {}
    for spec in specs:
        wrapped = _WRAPPED.fullmatch(spec)
        base = f"{wrapped[2]} {wrapped[3] or ''}".strip() if wrapped else ""
        alone = base in specs and not _WRAPPED.fullmatch(base)
        parts[spec] = (base, wrapped[1]) if wrapped and alone else (spec, NONE)
    classifiers, ensembles = (_short({pair[side] for pair in parts.values()}) for side in (0, 1))
    return {spec: (classifiers[base], ensembles[around]) for spec, (base, around) in parts.items()}


def _short(specs: set[str]) -> dict[str, str]:
    classes = {spec: shorten(spec).partition(" ")[0] for spec in specs}
    every = list(classes.values())
    return {spec: name if every.count(name) == 1 else shorten(spec) for spec, name in classes.items()}
