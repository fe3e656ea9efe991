"""The ``wekabench`` program: its commands, its global options and its exit codes."""

import atexit
import gc
import importlib
import pkgutil
import re
import signal
import sys
import traceback
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from wekabench.cli import commands
from wekabench.cli.output import note
from wekabench.errors import DataError, UsageError, WekabenchError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:  # Typer's versions keep the class for an unknown option in different places.
            if re.fullmatch(r"-[A-Za-z]", flag := getattr(error, "option_name", "")) and hasattr(
                error, "possibilities"
            ):
                raise UsageError(
                    f'There is no option {flag}; if it is Weka\'s, quote the whole spec, as in "J48 -C 0.1".'
                ) from error
            raise


app = typer.Typer(cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
_shown = {"traceback": False}

for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(getattr(importlib.import_module(f"{commands.__name__}.{_module.name}"), _module.name))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"wekabench {version('wekabench')}")
        raise typer.Exit


@app.callback()
def _options(
    heap: Annotated[str | None, typer.Option(metavar="SIZE", help="Java's largest heap, such as 4g.")] = None,
    java_home: Annotated[Path | None, typer.Option(help="Use this Java instead of the bundled one.")] = None,
    packages: Annotated[
        list[Path] | None, typer.Option(help="Load an add-on's zip (repeat for more), or a Weka home's add-ons.")
    ] = None,
    trace: Annotated[bool, typer.Option("--traceback", help="Show Python and Java traces with an error.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Real Weka from Python: bagging and boosting studies, evaluations and ARFF tools."""
    _shown["traceback"] = trace
    if heap or java_home or packages:
        from wekabench.weka.settings import configure

        configure(heap=heap, java_home=java_home, packages=packages)


class _Stopped(BaseException):
    """Raised by a signal. Typer would swallow KeyboardInterrupt without a word."""


def _stop(number: int, frame: object) -> None:
    raise _Stopped(number)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    for stream in (sys.stdout, sys.stderr):
        # A label that the terminal's encoding lacks must not cost the result.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.showwarning = lambda message, *_: note(f"Note: {message}")
    # A command's garbage is mostly arrays, which need no collector. Its imports and its exit are quicker without one.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="wekabench")
    except _Stopped as stop:
        note("Stopped. Finished work is kept; run the same command to go on.")
        sys.exit(128 + stop.args[0])
    except MemoryError:
        note("Error: The data does not fit in this machine's memory.")
        sys.exit(1)
    except (WekabenchError, OSError) as error:
        if _shown["traceback"]:
            note(traceback.format_exc() + getattr(error, "trace", ""))
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError | DataError) else 1)
