"""A progress bar on standard error, shown only to a person."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec


@contextmanager
def progress_bar(label: str, total: float, *, show: bool = True) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. Nothing is drawn in a pipe or a file."""
    notebook = "ipykernel" in sys.modules and find_spec("ipywidgets") is not None  # Rich draws with those there.
    if not (show and total and (sys.stderr.isatty() or notebook)):
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, refresh_per_second=3) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)
