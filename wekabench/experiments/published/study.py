"""Running a shipped study file on the catalogue's datasets, and what a reproduction hands back."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.analysis.study_tables import StudyTables
from wekabench.data.download import Unavailable
from wekabench.experiments.published import catalogue
from wekabench.learners.command import shell_text
from wekabench.report.files import write_csv, write_output
from wekabench.report.page import Block, Code, HtmlTable, Note, Section, render
from wekabench.study.definition import DatasetEntry, define
from wekabench.study.options import StudyOptions
from wekabench.study.plan import Plan

TABLE, PAGE = "comparison.csv", "comparison.html"
#: The place of the study that has the output folder itself.
TOP = "."
HOW_TO_GET = (
    "To get the missing files, run this online, or set WEKABENCH_MIRROR to a folder that holds them under their paths "
    "at UCI. 'wekabench datasets --json' lists each file's address and checksum."
)
_HERE = Path(__file__).parent


@dataclass(frozen=True, kw_only=True)
class Request:
    """How the user wants a published study run."""

    #: What follows ``wekabench reproduce`` in the shell.
    words: tuple[str, ...]
    #: The user's own copies of datasets: files, or folders of them.
    data: tuple[Path, ...] = ()
    offline: bool = False
    options: StudyOptions

    @property
    def command(self) -> str:
        data = (word for path in self.data for word in ("--data", path))
        engine = self.options.engine
        out = ["--out", self.options.out] if self.options.out else []
        return shell_text(["wekabench", "reproduce", *self.words, *data, *out, *["--engine", engine] * bool(engine)])

    def plan(self, fields: dict[str, Any]) -> Plan:
        jobs = self.options.jobs
        how = {"limits": {"jobs": None if jobs == -1 else jobs}, "engine": self.options.engine or "weka"}
        return Plan(define(fields | how), self.command)


@dataclass(frozen=True, eq=False)
class Planned:
    #: Each study by its place in the output folder. The first has the folder itself, and the others sub-folders.
    plans: dict[str, Plan]
    #: The datasets that could not be had, each with the reason.
    unavailable: dict[str, str]


@dataclass(frozen=True, eq=False)
class Run:
    #: The results of ``Planned.plans``.
    parts: Mapping[str, StudyTables]
    unavailable: dict[str, str]

    @property
    def results(self) -> StudyTables:
        return self.parts[TOP]

    @property
    def failures(self) -> pd.DataFrame:
        return pd.concat(results.failures for results in self.parts.values())


@dataclass(frozen=True, eq=False, kw_only=True)
class Reproduction:
    run: Run
    comparison: pd.DataFrame
    #: The page's title, if it is not the study's name.
    title: str = ""
    #: The result in a sentence.
    headline: str
    #: A table short enough for a terminal.
    summary: pd.DataFrame
    #: What its headings mean.
    key: str = ""
    #: Values that should equal the published ones and do not.
    mismatches: int = 0
    #: Further results, each saved as ``NAME.csv``.
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    #: Draws the page's own sections, which stand between the result and the command.
    sections: Callable[[], list[Section]]

    def save(self) -> None:
        folder = self.run.results.folder
        write_output(folder, TABLE, partial(write_csv, self.comparison), force=True)
        for name, table in self.tables.items():
            write_output(folder, f"{name}.csv", partial(write_csv, table), force=True)
        write_output(folder, PAGE, lambda path: path.write_text(self._page(), encoding="utf-8"), force=True)

    def _page(self) -> str:
        manifest, unavailable = self.run.results.evidence.manifest, self.run.unavailable
        gaps: list[Block] = []
        if unavailable:
            gaps += [
                HtmlTable(pd.DataFrame(unavailable.items(), columns=["Dataset", "Why it was left out"])),
                HOW_TO_GET,
            ]
        if len(failures := self.run.failures):
            gaps.append(HtmlTable(failures.rename(columns=str.capitalize), "Cells that did not finish"))
        glance = self.summary.rename(columns=lambda name: name[:1].upper() + name[1:])
        sections = [
            Section("Result", [self.headline], highlighted=True),
            Section("At a glance", [HtmlTable(glance, digits=4), *[Note(self.key)] * bool(self.key)]),
            *([Section("What is missing", gaps)] if gaps else []),
            *self.sections(),
            Section("Run it again", [Code(manifest.command)]),
        ]
        versions = f"Weka {manifest.versions['weka']}, wekabench {manifest.versions['wekabench']}"
        return render(self.title or manifest.name, sections, subtitle=versions)


def study_fields(name: str) -> dict[str, Any]:
    """The fields of ``studies/NAME.toml``: a study file in which a dataset may be just its name in the catalogue.

    A dataset's table ``published`` holds facts about its published values.
    """
    fields = tomllib.loads((_HERE / "studies" / f"{name}.toml").read_text("utf-8"))
    fields["datasets"] = [{"name": entry} if isinstance(entry, str) else entry for entry in fields["datasets"]]
    return fields


def figures(name: str) -> pd.DataFrame:
    """The published values in ``figures/NAME.csv``."""
    return pd.read_csv(_HERE / "figures" / f"{name}.csv", encoding="utf-8")


def status_of(comparison: pd.DataFrame, tolerance: float) -> "pd.Series[str]":
    """``match``, ``differs`` or ``unavailable`` for each row's ``reproduced`` value."""
    gap = (comparison["reproduced"] - comparison["published"]).abs()
    return (gap <= tolerance).map({True: "match", False: "differs"}).where(gap.notna(), "unavailable")


def gather(entries: Iterable[dict[str, Any]], request: Request) -> tuple[list[DatasetEntry], dict[str, str]]:
    """Those of a study's datasets that can be had, and for each of the others the reason."""
    files = catalogue.fetcher(offline=request.offline, progress=request.options.progress)
    datasets, unavailable = [], {}
    for entry in ({key: value for key, value in entry.items() if key != "published"} for entry in entries):
        try:
            datasets.append(DatasetEntry(**entry) if "bundled" in entry else catalogue.study_entry(files, **entry))
        except Unavailable as error:
            unavailable[entry["name"]] = str(error)
    return datasets, unavailable


def plan_study(fields: dict[str, Any], request: Request) -> Planned:
    datasets, unavailable = gather(fields["datasets"], request)
    return Planned({TOP: request.plan({**fields, "datasets": datasets})}, unavailable)
