"""Writing a study's results in other formats."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from wekabench.analysis.answer import caveats, findings
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.experimenter import experiment_table
from wekabench.analysis.study_tables import StudyTables
from wekabench.data.atomic import replacing
from wekabench.data.files import write
from wekabench.errors import UsageError, suggest
from wekabench.report import exports, papers
from wekabench.report.files import write_csv, write_output
from wekabench.study.store import OUTPUTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_OWN_TABLES = ("scores", "changes", "fold_scores", "chosen")
_TABLES = _OWN_TABLES + Comparison.TABLES
#: Each format's files in a results folder, beyond those that every run writes.
_FILES = {
    "csv": [f"{name}.csv" for name in _TABLES if f"{name}.csv" not in OUTPUTS],
    "xlsx": ["results.xlsx"],
    "parquet": ["predictions.parquet"],
    "tex": ["table.tex"],
    "md": ["table.md"],
    "arff": ["experiment.arff"],
}


def _table(results: StudyTables, name: str, comparison: Callable[[], Comparison]) -> pd.DataFrame:
    if name not in _TABLES:
        raise UsageError(f"There is no table named {name!r}; {suggest(name, _TABLES)}")
    table: pd.DataFrame = getattr(results if name in _OWN_TABLES else comparison(), name)
    if name == "chosen":  # A sheet's cell holds no list.
        mixed = table.loc[:, table.dtypes == "object"]
        joined = mixed.map(lambda value: "; ".join(map(str, value)) if isinstance(value, list | tuple) else value)
        table = table.assign(**dict(joined))
    return table


def _held(results: StudyTables, table: str) -> bool:
    return table != "chosen" or not results.chosen.empty


def _workbook(results: StudyTables, comparison: Comparison, path: Path) -> None:
    tables = {name: _table(results, name, lambda: comparison) for name in _TABLES if _held(results, name)}
    answer = pd.DataFrame({f"Tests of {comparison.measure.title}": [*findings(comparison), *caveats(results.scores)]})
    exports.write_workbook({"answer": answer, **tables}, path)


def _experiment(results: StudyTables) -> pd.DataFrame:
    return experiment_table(results.fold_scores, results.scores, results.evidence.manifest.datasets)


def export(results: StudyTables, path: Path, table: str | None, comparison: Callable[[], Comparison]) -> Path:
    """The comparison is made only for the formats that need it."""
    writers: dict[str, Callable[[Path], object]] = {
        "csv": lambda to: write_csv(_table(results, table or "scores", comparison), to),
        "xlsx": lambda to: _workbook(results, comparison(), to),
        "parquet": partial(exports.write_predictions, results.evidence),
        "tex": lambda to: to.write_text(papers.to_latex(comparison(), path.stem), encoding="utf-8"),
        "md": lambda to: to.write_text(papers.to_markdown(comparison()), encoding="utf-8"),
        "arff": lambda to: write(_experiment(results), to, relation="wekabench"),
    }
    if (kind := path.suffix.lower().removeprefix(".")) not in writers:
        raise UsageError(f"Cannot export {path.name}: the endings are {', '.join(f'.{name}' for name in writers)}.")
    if table is not None and kind != "csv":
        raise UsageError(f"Only a .csv file holds a single table, so {path.name} takes no choice of one.")
    own = "" if results.is_part else f"{table or 'scores'}.csv"
    if path.resolve() in {results.folder / name for name in OUTPUTS if name != own}:
        raise UsageError(f"{path} is kept for the study's own table of that name.")
    return write_anywhere(results, path, writers[kind])


def export_formats(results: StudyTables, comparison: Comparison, formats: Sequence[str]) -> Iterator[Path]:
    """Write some formats, or ``all``, in the results folder under their usual names."""
    for kind, names in _FILES.items():
        for path in map(results.folder.joinpath, names if {kind, "all"} & set(formats) else ()):
            if _held(results, path.stem):
                yield export(results, path, path.stem if kind == "csv" else None, lambda: comparison)


def write_anywhere(results: StudyTables, path: Path, writer: Callable[[Path], object]) -> Path:
    """In the results folder a file that is not ours is refused. Elsewhere the user named it, so it is replaced."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give the name of a file.")
    if path.resolve().is_relative_to(results.folder):
        write_output(results.folder, path.resolve().relative_to(results.folder).as_posix(), writer, force=True)
    else:
        with replacing(path) as scratch:
            writer(scratch)
    return path


def save_charts(results: StudyTables, comparison: Comparison, folder: Path, kind: str) -> list[Path]:
    from wekabench.report import style

    if kind not in style.FORMATS:
        raise UsageError(f"Charts are saved as png, svg or pdf, not as {kind}.")
    return [
        write_anywhere(results, folder / f"{name}.{kind}", partial(style.save, ax))
        for name, ax in _charts(results, comparison)
    ]


def _charts(results: StudyTables, comparison: Comparison) -> Iterator[tuple[str, "Axes"]]:
    from wekabench.report import charts

    if len(comparison.by_dataset):
        yield "heatmap", charts.plot_heatmap(comparison)
    if len(comparison.ranking.mean_ranks) > 1:
        yield "ranks", charts.plot_ranks(comparison)
    for number, panel in enumerate(charts.panels(results.evidence.manifest, results.changes), 1):
        # The number keeps apart names that differ only in what a file name cannot hold.
        name = re.sub(r"[^A-Za-z0-9]+", "-", panel.classifier).strip("-")[:60]
        yield f"changes-{number:02}-{name}-{panel.score}", charts.plot_changes(results.changes, **vars(panel))
