"""The options of every command that runs a study."""

import copy
import functools
import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from wekabench.cli import options
from wekabench.cli.reading import ReadOption, read_options

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATHS]...", help="Data files, folders or one study.toml. [default: ten bundled datasets]"),
]
Noise = Annotated[
    list[float] | None,
    typer.Option(metavar="PERCENT", help="Also run with this share of the training values changed. Repeat for more."),
]
NoiseIn = Annotated[
    Literal["all", "target", "features"] | None, typer.Option(help="The columns that noise changes. [default: all]")
]
Tests = Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Test on this file. Repeat for each dataset.")]


@dataclass
class _Flags:
    data: Paths = None
    out: options.Out = Path("results")
    classifiers: options.Classifiers = None
    ensembles: options.Ensembles = None
    filters: options.Filters = None
    target: options.Target = None
    task: options.Task = None
    group: options.Group = None
    keep_identifiers: options.KeepIdentifiers = None
    read: ReadOption = None
    noise: Noise = None
    noise_in: NoiseIn = None
    costs: options.Costs = None
    folds: options.Folds = None
    cv: options.Cv = None
    split: options.Split = None
    preserve_order: options.PreserveOrder = False
    test: Tests = None
    rolling: options.Rolling = None
    order_by: options.OrderBy = None
    tune: options.Tune = None
    repeats: options.Repeats = None
    seed: options.Seed = None
    engine: options.Engine = None
    time_limit: options.TimeLimit = None
    jobs: options.Jobs = None
    client: options.Cluster = None
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Try failed cells once more.")] = False

    def keywords(self) -> dict[str, Any]:
        """As the arguments of ``wekabench.run``."""
        from wekabench.learners.costs import read_costs
        from wekabench.learners.search import read_tune

        parsed: dict[str, Any] = {
            "data": self.data,
            "read": read_options(self.read),
            "costs": read_costs(self.costs or ()),
        }
        parsed |= {"tune": read_tune(self.tune or ()), "test": self.test, "preserve_order": self.preserve_order}
        return vars(self) | {name: value or None for name, value in parsed.items()}


def runs_a_study(
    *, without: Collection[str] = (), out: str = "results", **defaults: str
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these options, which reach it as the dict ``study``. ``defaults`` are what its help names."""

    def shown(parameter: inspect.Parameter) -> inspect.Parameter:
        if parameter.name == "out":
            return parameter.replace(default=Path(out))
        if parameter.name not in defaults:
            return parameter
        kind, option = get_args(parameter.annotation)
        option = copy.copy(option)
        option.help = f"{option.help.partition(' [default')[0]} [default: {defaults[parameter.name]}]"
        return parameter.replace(annotation=Annotated[kind, option])

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        shared = {name: one for name, one in inspect.signature(_Flags).parameters.items() if name not in without}
        _, *own = inspect.signature(command).parameters.values()

        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            study = _Flags(**{name: given.pop(name) for name in shared}).keywords()
            command({name: value for name, value in study.items() if name not in without}, **given)

        wrapper.__signature__ = inspect.Signature([*map(shown, shared.values()), *own])  # type: ignore[attr-defined]
        return wrapper

    return decorate
