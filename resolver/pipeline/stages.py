"""The stages of a run, for reporting progress and time."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter

from resolver.core.memory import release_unused
from resolver.core.progress import Progress

# Each stage's name for users, and its usual share of the time.
STAGES = {
    "profile": ("Reading the columns", 0.15),
    "candidates": ("Finding similar records", 0.19),
    "adapt": ("Learning how the columns agree", 0.05),
    "pairs": ("Comparing records", 0.22),
    "answers": ("Learning from your answers", 0.02),
    "joint": ("Forming entities", 0.23),
    "again": ("Comparing entities", 0.11),
    "finish": ("Working out confidence", 0.03),
}


class Stages:
    """Turns each stage's own progress into the whole run's, and times it.

    Before each stage of a run over many `rows`, it hands freed memory back.
    """

    def __init__(
        self, progress: Progress, rows: int = 0, stages: Mapping[str, tuple[str, float]] = STAGES
    ) -> None:
        self.seconds: dict[str, float] = {}
        self._progress, self._rows, self._stages = progress, rows, stages
        self._done = 0.0

    @contextmanager
    def __call__(self, name: str) -> Iterator[Callable[[float], None]]:
        """Run a stage, which may report the share of itself that is done."""
        (words, share), began = self._stages[name], perf_counter()

        def advance(done: float) -> None:
            self._progress(words, min(self._done + share * min(done, 1), 1))

        release_unused(self._rows)
        advance(0)
        yield advance
        advance(1)
        self._done += share
        self.seconds[name] = perf_counter() - began
