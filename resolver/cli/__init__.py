"""The `resolver` command. Each command imports the engine itself, so that `--help` is quick."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from resolver.cli import (
    app,
    canonicalize,
    compile,
    evaluate,
    projects,
    resolve,
    routine,
    sample,
    serve,
    text,
    train,
)
from resolver.cli.console import note
from resolver.errors import ResolverError

commands = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
commands.command()(app.app)
commands.command()(resolve.resolve)
commands.command()(train.train)
commands.command()(canonicalize.canonicalize)
commands.command()(evaluate.evaluate)
commands.command()(sample.sample)
commands.command()(routine.create)
commands.command()(routine.run)
commands.command()(routine.status)
commands.command()(routine.export)
commands.command()(routine.report)
commands.command()(projects.add)
commands.command()(projects.refresh)
commands.command()(projects.match)
commands.command()(projects.remove)
commands.command()(projects.undo)
commands.command()(projects.forget)
commands.command()(serve.serve)
commands.command()(compile.compile)
commands.add_typer(text.text, name="text")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"Entity Curator {version('entity-curator')}")
        raise typer.Exit


@commands.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Entity Curator: find the records that mean one thing, and choose their best values."""


def run(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit: 0 if it worked, 1 for bad input, 2 for a wrong command line."""
    try:
        commands(arguments, prog_name="resolver")
    except ResolverError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        note("Error: there is not enough memory for this input. Nothing was written.")
        sys.exit(1)


def main() -> None:
    """The installed command."""
    # Being told to stop unwinds like Ctrl-C does, so that half-written files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Importing the engine makes a million long-lived objects. At the default threshold, and again
    # at exit, the garbage collector would spend a second on them.
    gc.set_threshold(50_000)
    # Our own threads fill the cores. After each small product, OpenBLAS's would spin for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With an allocator each, Arrow and NumPy could not use what the other has freed.
    if sys.platform == "linux":
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    try:
        run()
    finally:
        gc.freeze()
