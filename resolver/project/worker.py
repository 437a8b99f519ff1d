"""The process that does a project's job: `python -m resolver.project.worker FILE JOB`."""

import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from resolver.core.progress import Progress
from resolver.errors import ResolverError
from resolver.project import dictionaries
from resolver.project.gold import experiments
from resolver.project.runs import jobs, resolving
from resolver.project.store.state import Session
from resolver.project.updates import reading

_REPORT_SECONDS = 0.5
_WORK: dict[str, Callable[..., object]] = {
    "resolve": resolving.resolve,
    "baselines": experiments.compare_baselines,
    "train": experiments.train_on_gold,
    "read": reading.read,
    "mine": dictionaries.mine_stories,
}


def work(path: Path, number: int) -> None:
    session, kind, options = jobs.claim(path, number)
    try:
        _WORK[kind](session, progress=_reporter(session, number), job=number, **options)
        return
    except ResolverError as error:
        message = str(error)
    except MemoryError:
        message = "The job ran out of memory. The project is as it was."
    except Exception as error:
        traceback.print_exc()
        message = f"The job failed, and the project is as it was. {type(error).__name__}: {error}"
    with session.writing() as state:
        jobs.fail(state, number, message)


def _reporter(session: Session, number: int) -> Progress:
    last_stage, last_time = "", 0.0

    def report(stage: str, done: float) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() - last_time >= _REPORT_SECONDS:
            with session.writing() as state:
                jobs.report(state, number, stage, done)
            last_stage, last_time = stage, time.monotonic()

    return report


if __name__ == "__main__":
    # A job that was cancelled, or whose project is gone or unwritable, has nobody to tell.
    with suppress(ResolverError):
        work(Path(sys.argv[1]), int(sys.argv[2]))
