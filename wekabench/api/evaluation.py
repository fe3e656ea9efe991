"""One classifier on one dataset, as in the Explorer's Classify tab."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.tables import prediction_table
from wekabench.api.scored import Scored
from wekabench.api.training import TrainedModel
from wekabench.data.dataset import Task, column_name, text_columns
from wekabench.data.frame_tables import decode, encode
from wekabench.data.frames import DECLARED, kind_of
from wekabench.data.matching import conform
from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Engine, Learner
from wekabench.learners.command import weka_command
from wekabench.learners.costs import Costs, as_costs, cost_matrix
from wekabench.learners.filtered import resolve_filters
from wekabench.learners.registry import learner_for
from wekabench.measures.predictions import Predictions
from wekabench.measures.scores import Pooled
from wekabench.spec import shorten
from wekabench.study.design import Design, Testing, scored_rows
from wekabench.study.fold import Fit
from wekabench.study.inputs import Data, as_frame, is_path, learner_and_dataset, refuse_swapped, target_of
from wekabench.study.pool import run_fits
from wekabench.study.records import FoldResult


@dataclass(frozen=True, eq=False, repr=False)
class _Trial:
    """A learner, and the data that it was fitted on."""

    learner: Learner
    design: Design
    #: The training file and the test file, where they were given as paths.
    paths: tuple[Path | None, Path | None]

    @cached_property
    def training(self) -> Table:
        return self.design.training(self.learner.needs)

    def fit(self) -> TrainedModel:
        learner, left_out = self.learner, self.design.dataset.left_out(self.learner.needs)
        return TrainedModel._of(learner.fit(self.training), self.training, learner.spec, left_out)

    def command(self, test: Table | None) -> str | None:
        if (options := self.design.resampling.weka_options) is None:
            return None
        tables = [self.training] if test is None else [self.training, test]
        paths = self.paths[: len(tables)]
        as_given = all(map(self._is_file_of, paths, tables, (self.design.dataset.frame, self.design.test_frame)))
        files = paths if as_given else ("data.arff", "test.arff")[: len(tables)]
        return weka_command(self.learner.on_weka(), self.training, files, options)

    def _is_file_of(self, path: Path | None, table: Table, frame: pd.DataFrame | None) -> bool:
        if path is None or frame is None or path.suffix != ".arff":
            return False
        dataset, target = self.design.dataset, self.design.dataset.target
        whole = self.design.test_frame is None and not dataset.left_out(self.learner.needs)
        if whole and frame.attrs.get(DECLARED) and not text_columns(frame):
            # Only the target's type can differ, which is quicker to see than to encode a large file again.
            return kind_of(frame[target]) == table.header.target_attribute.kind
        return target in frame and encode(frame, target).digest == table.digest


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Scored):
    """What ``evaluate`` found. ``print`` gives the Explorer's output, and a notebook shows it as tables.

    Rates and relative errors are fractions, where Weka prints percentages.
    """

    #: The classifier with all of its options, after any filters.
    spec: str
    #: How the classifier was tested, in words.
    method: str
    #: The columns that the model did not see, each with the reason.
    left_out: dict[str, str]
    _source: _Trial | TrainedModel
    #: The training rows, then any separate test rows.
    _table: Table
    #: The user's index of the table's last rows, which are those that can be tested.
    _index: pd.Index
    _folds: Sequence[FoldResult]
    _cost_matrix: Floats | None
    #: The classifier as the user wrote it, if as text.
    _typed: str = ""

    @property
    def engine(self) -> str | None:
        """What fitted the models: ``weka``, ``ports`` or ``scikit-learn``. None for a model that came fitted."""
        return self._source.learner.engine if isinstance(self._source, _Trial) else None

    @property
    def target(self) -> str:
        return self._table.header.target_attribute.name

    @property
    def task(self) -> Task:
        return "classification" if self._labels else "regression"

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Each test row under its original index: ``fold``, ``actual``, ``predicted`` and a ``p_`` column a class."""
        table = prediction_table([fold.test for fold in self._folds], self._table.header.target_attribute)
        return table.set_axis(self._index[table.index.to_numpy() - (len(self._table) - len(self._index))])

    @cached_property
    def members(self) -> list[int] | None:
        """For an ensemble, how many members were really built in each fold."""
        return [fold.members for fold in self._folds if fold.members is not None] or None

    @cached_property
    def chosen(self) -> pd.DataFrame:
        """A row for each fold, with a column for each option that was tuned, and ``selected`` for chosen columns."""
        return pd.DataFrame([fold.chosen for fold in self._folds], pd.RangeIndex(1, len(self._folds) + 1, name="fold"))

    @cached_property
    def fitted(self) -> TrainedModel:
        """The model of all the training data, as ``train`` gives it. Fitted on first use."""
        return self._source.fit() if isinstance(self._source, _Trial) else self._source

    @cached_property
    def model(self) -> str:
        """The text of ``fitted``, as the Explorer shows it."""
        return self.fitted._model.describe()

    @property
    def data(self) -> pd.DataFrame | None:
        """The training data as the classifier was given it; None for a model that came fitted."""
        return decode(self._source.training) if isinstance(self._source, _Trial) else None

    @property
    def test_data(self) -> pd.DataFrame | None:
        """The separate test data, under the training data's header."""
        return None if self._test is None else decode(self._test)

    @cached_property
    def _test(self) -> Table | None:
        separate = not isinstance(self._source, _Trial) or self._source.design.test_frame is not None
        return self._table.take(self._folds[0].test.rows) if separate else None

    @cached_property
    def command(self) -> str | None:
        """The Weka command line that gives the same numbers, or None where Weka has none.

        It names the user's ARFF files if Weka would read them as we did. Otherwise it names ``data.arff`` and
        ``test.arff``, which are ``data`` and ``test_data`` written out.
        """
        return self._source.command(self._test) if isinstance(self._source, _Trial) else None

    @cached_property
    def _pooled(self) -> Pooled:
        return Pooled.of([fold.test for fold in self._folds], nominal=bool(self._labels))

    @property
    def _labels(self) -> list[Any]:
        return self._table.header.target_attribute.values

    @property
    def _costs(self) -> Floats | None:
        return self._cost_matrix

    @property
    def _name(self) -> str:
        return self._typed or " | ".join(re.split("[ (]", step)[0] for step in shorten(self.spec).split(" | "))

    @property
    def _heading(self) -> str:
        return f"{shorten(self.spec)}\nPredicting {self.target}, tested {self._how}"

    @property
    def _how(self) -> str:
        return f"{'by' if isinstance(self._source, _Trial) else 'on'} {self.method}"

    def __repr__(self) -> str:
        shown = ("accuracy", "tpr_macro", "auc_macro") if self._labels else ("correlation", "mae", "rmse")
        return f"<Evaluation {self._how}: {', '.join(f'{name} {self.summary[name]:.4f}' for name in shown)}>"


def evaluate(
    classifier: Any,
    data: Data,
    *,
    target: str | int | None = None,
    folds: int | None = None,
    seed: int = 1,
    split: float | None = None,
    preserve_order: bool = False,
    test: Data = None,
    cv: Any = None,
    rolling: int | None = None,
    order_by: str | int | None = None,
    filters: Any = (),
    tune: dict[str, Any] | None = None,
    costs: Any = None,
    task: Task | None = None,
    group: str | int | None = None,
    keep_identifiers: bool | None = None,
    engine: Engine = "weka",
    jobs: int | None = None,
    read: dict[str, Any] | None = None,
    progress: bool = False,
) -> Evaluation:
    """Test a classifier by cross-validation, a percentage split or separate test data.

    Args:
        classifier: A Weka spec such as ``"Bagging -I 25 -W J48 -- -C 0.1"``, the wrapper's ``Classifier``, a
            scikit-learn estimator or ``Tuned``. A model from ``train`` or ``load_model`` is scored as it is.
        data: A frame, a path or the wrapper's ``Instances``.
        target: A column's name, or its number counted from 1. The last column unless given.
        folds: The folds of the cross-validation; 10 unless another way to test is given.
        seed: Shuffles the rows, as Weka's ``-s`` does. A classifier's own seed is its ``-S`` option.
        split: The percentage of rows to train on, such as 66.
        preserve_order: Split without shuffling.
        test: Data to test on. Its columns and labels are matched by name.
        cv: Your own splits: the name of a column of fold names, a scikit-learn splitter, or pairs of positions.
        rolling: This many splits in time order, each tested on a model of all the rows before it.
        order_by: The column of times for ``rolling``. The order of the rows unless given.
        tune: Options to choose inside each training fold, as for ``Tuned``.
        costs: ``{actual: {predicted: cost}}``, a matrix or the path of Weka's ``.cost`` file.
            Any other mistake costs 1. They add the scores ``total_cost`` and ``average_cost``.
        filters: Weka filters, fitted on the training rows of each fold.
        task: ``"classification"`` or ``"regression"``, where the target allows both.
        group: A column whose rows stay together in one fold.
        keep_identifiers: Whether the model sees columns that only count or name the rows.
        engine: With ``"ports"``, an exact port fits the classifier if it has one.
        jobs: Folds to fit at once; all cores unless given. The numbers do not depend on it.
        read: Options of ``wekabench.read``, for paths.
        progress: Show a progress bar.

    >>> print(evaluate("J48", wekabench.bundled("iris")).summary["accuracy"])
    0.96
    """
    refuse_swapped(classifier, data, "evaluate(classifier, data)")
    costs, ways = as_costs(costs), dict[str, Any](folds=folds, split=split, cv=cv, rolling=rolling)
    if isinstance(classifier, TrainedModel):
        given = ways | {"test": test, "filters": filters or None, "tune": tune, "group": group}
        for name in (name for name, value in given.items() if value is not None):
            raise UsageError(f"A fitted model is scored on all of the data as it is, so {name} does not apply.")
        frame, target = as_frame(data, read), target_of(None, target)
        if target is not None and classifier.target not in (str(target), column_name(frame, target, "target column")):
            raise UsageError(f"The model predicts {classifier.target!r}, not {target!r}.")
        return _rescored(classifier, frame, costs)
    test_frame = None if test is None else as_frame(test, read)
    testing = Testing(**ways, test=test_frame, preserve_order=preserve_order, order_by=order_by, seed=seed)
    roles = {"task": task, "group": group, "keep_identifiers": keep_identifiers}
    learner = learner_for(classifier, filters, costs, engine, tune)
    learner, dataset = learner_and_dataset(learner, data, read, target, testing, **roles)
    design = Design(dataset, learner.needs, testing)
    train_path, test_path = (Path(given) if is_path(given) else None for given in (data, test))
    trial, table = _Trial(learner, design, (train_path, test_path)), design.table(learner.needs)
    matrix = cost_matrix(costs, table.header.labels) if costs else None
    learner.check(trial.training)
    results = run_fits(table, [Fit(learner, fold) for fold in design.resampling.all_folds()], jobs, progress)
    index, method = (dataset.frame if test_frame is None else test_frame).index, design.resampling.description
    left_out, as_typed = dataset.left_out(learner.needs), isinstance(classifier, str) and not tune
    typed = " | ".join([*(f.short_name for f in resolve_filters(filters)), shorten(classifier)]) if as_typed else ""
    return Evaluation(learner.spec, method, left_out, trial, table, index, results, matrix, typed)


def _rescored(model: TrainedModel, frame: pd.DataFrame, costs: Costs) -> Evaluation:
    """As in Weka, there are no relative errors: they need the training data."""
    header = model._known_header
    table = scored_rows(frame, header)
    predicted, moved = model._model.answer(conform(frame, header, quiet=True, hide_target=True))
    predicted = np.pad(predicted, [(0, 0), (0, len(table.header.labels) - len(header.labels))])
    found = Predictions(np.arange(len(table)), table.y, table.weights, predicted, predicted[0] * np.nan, moved)
    fold = FoldResult(found, model._model.members, 0, 0, chosen=model._model.chosen)
    matrix = cost_matrix(costs, table.header.labels) if costs else None
    return Evaluation(model.spec, "the given data", model.left_out, model, table, frame.index, [fold], matrix)
