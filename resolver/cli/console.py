"""Print notes and progress on standard error. Users' text is never read as markup."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from resolver.core.progress import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def note(text: str) -> None:
    """Print a line on standard error, with control characters escaped."""
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal; elsewhere, as in a log, one line for each stage."""
    if not sys.stderr.isatty():
        yield _StageLines()
        return
    from rich import progress as rich
    from rich.console import Console

    with rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Starting", total=1.0)
        yield lambda stage, done: bar.update(task, description=stage, completed=done)


class _StageLines:
    def __init__(self) -> None:
        self.stage = ""

    def __call__(self, stage: str, done: float) -> None:
        if stage != self.stage:
            self.stage = stage
            note(f"{done:4.0%} {stage}")
