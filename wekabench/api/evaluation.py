"""One classifier on one dataset, as in the Explorer's Classify tab."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.analysis.tables import prediction_table
from wekabench.api.scored import Scored
from wekabench.data.dataset import Dataset, Task
from wekabench.data.frame_tables import decode, encode
from wekabench.data.table import Table
from wekabench.learners.base import Engine, Learner
from wekabench.learners.command import weka_command
from wekabench.learners.registry import learner_for
from wekabench.measures.scores import Pooled
from wekabench.study.fold import Fit
from wekabench.study.holdout import Design, design_test
from wekabench.study.inputs import Data, as_frame, is_path, learner_and_dataset
from wekabench.study.pool import run_fits
from wekabench.study.records import FoldResult


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Scored):
    """What ``evaluate`` found. Rates and relative errors are fractions, where Weka prints percentages."""

    _learner: Learner
    _dataset: Dataset
    _design: Design
    _folds: Sequence[FoldResult]
    _paths: tuple[Path | None, Path | None]

    @property
    def spec(self) -> str:
        """The classifier with all of its options, after any filters."""
        return self._learner.spec

    @property
    def engine(self) -> str:
        """What fitted the models: ``weka``, ``ports`` or ``scikit-learn``."""
        return self._learner.engine

    @property
    def target(self) -> str:
        return self._dataset.target

    @property
    def task(self) -> Task:
        return self._dataset.task

    @property
    def method(self) -> str:
        """How the classifier was tested, in words."""
        return self._design.resampling.description

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that the model did not see, each with the reason."""
        return self._dataset.left_out(self._learner.needs)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Each test row under its original index: ``fold``, ``actual``, ``predicted`` and a ``p_`` column a class."""
        table = prediction_table([fold.test for fold in self._folds], self._design.table.header.target_attribute)
        return table.set_axis(self._design.index[table.index.to_numpy() - self._design.first_test_row])

    @cached_property
    def members(self) -> list[int] | None:
        """For an ensemble, how many members were really built in each fold."""
        return [fold.members for fold in self._folds if fold.members is not None] or None

    @cached_property
    def model(self) -> str:
        """The text of the model fitted on all the training data, as the Explorer shows it. Fitted on first use."""
        return self._learner.fit(self._design.training).describe()

    @property
    def data(self) -> pd.DataFrame:
        """The training data as the classifier was given it."""
        return decode(self._design.training)

    @property
    def test_data(self) -> pd.DataFrame | None:
        """The separate test data, under the training data's header."""
        return None if self._design.test is None else decode(self._design.test)

    @cached_property
    def command(self) -> str | None:
        """The Weka command line that gives the same numbers, or None where Weka has none.

        It names the user's ARFF files if Weka would read them as we did. Otherwise it names ``data.arff`` and
        ``test.arff``, which are ``data`` and ``test_data`` written out.
        """
        design = self._design
        if design.resampling.weka_options is None:
            return None
        tables = [design.training] if design.test is None else [design.training, design.test]
        paths = self._paths[: len(tables)]
        as_given = all(map(self._is_file_of, paths, tables, (self._dataset.frame, design.test_frame)))
        return weka_command(
            self._learner.on_weka(),
            design.training,
            paths if as_given else ("data.arff", "test.arff")[: len(tables)],
            design.resampling.weka_options,
        )

    def _is_file_of(self, path: Path | None, table: Table, frame: pd.DataFrame | None) -> bool:
        if path is None or frame is None or path.suffix != ".arff":
            return False
        return self.target in frame and encode(frame, self.target).digest == table.digest

    @cached_property
    def _pooled(self) -> Pooled:
        return Pooled.of([fold.test for fold in self._folds], nominal=bool(self._labels))

    @property
    def _labels(self) -> list[Any]:
        return self._design.table.header.target_attribute.values

    def __repr__(self) -> str:
        shown = ("accuracy", "tpr_macro", "auc_macro") if self._labels else ("correlation", "mae", "rmse")
        return f"<Evaluation by {self.method}: {', '.join(f'{name} {self.summary[name]:.4f}' for name in shown)}>"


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
    filters: Any = (),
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
        classifier: A Weka spec such as ``"Bagging -I 25 -W J48 -- -C 0.1"``, the wrapper's ``Classifier``, or a
            scikit-learn estimator.
        data: A frame, a path or the wrapper's ``Instances``.
        target: A column's name, or its number counted from 1. The last column unless given.
        folds: The folds of the cross-validation; 10 unless ``split`` or ``test`` is given.
        seed: Shuffles the rows, as Weka's ``-s`` does. A classifier's own seed is its ``-S`` option.
        split: The percentage of rows to train on, such as 66.
        preserve_order: Split without shuffling.
        test: Data to test on. Its columns and labels are matched by name.
        filters: Weka filters, fitted on the training rows of each fold.
        task: ``"classification"`` or ``"regression"``, where the target allows both.
        group: A column whose rows stay together in one fold.
        keep_identifiers: Let the model see columns that only count or name the rows.
        engine: With ``"ports"``, an exact port fits the classifier if it has one.
        jobs: Folds to fit at once; all cores unless given. The numbers do not depend on it.
        read: Options of ``wekabench.read``, for paths.
        progress: Show a progress bar.

    >>> round(evaluate("J48", wekabench.bundled("iris")).summary["accuracy"], 2)
    0.96
    """
    learner, dataset = learner_and_dataset(
        learner_for(classifier, filters, engine=engine),
        data,
        read,
        target,
        task=task,
        group=group,
        keep_identifiers=keep_identifiers,
    )
    test_frame = None if test is None else as_frame(test, read)
    design = design_test(dataset, learner.needs, folds, seed, split, preserve_order, test_frame)
    learner.check(design.training)
    results = run_fits(design.table, [Fit(learner, fold) for fold in design.resampling.all_folds()], jobs, progress)
    train_path, test_path = (Path(given) if is_path(given) else None for given in (data, test))
    return Evaluation(learner, dataset, design, results, (train_path, test_path))
