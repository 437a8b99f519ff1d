"""The process that mines a shelved dictionary while the app goes on."""

import shutil
import sys
import threading
from pathlib import Path

from resolver.errors import ResolverError
from resolver.text.mining import mine
from resolver.ui.shelf import Shelved, Status


class _Stopped(Exception):
    """The user asked for it."""


def work(shelved: Shelved) -> None:
    """Mine, reporting once a second until the outcome is known."""
    folder, status, finished = shelved.folder, Status("running"), threading.Event()

    def progress(stage: str, done: float) -> None:
        nonlocal status
        if (folder / "stop").exists():
            raise _Stopped
        status = Status("running", stage, done)

    def beat() -> None:
        while not finished.wait(1):
            shelved.report(status)

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    outcome = Status("failed", notes=["An unexpected error; the app's terminal has the details."])
    try:
        stories = sorted(folder.glob("stories/*/*"))
        cache = folder / "cache"
        mined = mine(stories, folder / "mined", shelved.options(), cache=cache, progress=progress)
        outcome = Status("done", notes=mined.report.notes)
        for spent in (cache, folder / "stories"):
            shutil.rmtree(spent, ignore_errors=True)
    except _Stopped:
        outcome = Status("stopped")
    except ResolverError as error:
        outcome = Status("failed", notes=[str(error)])
    finally:
        finished.set()
        heart.join()
        shelved.report(outcome)


if __name__ == "__main__":
    work(Shelved(Path(sys.argv[1]), ""))
