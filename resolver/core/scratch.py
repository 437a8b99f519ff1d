"""Temporary folders for users' data, which are removed even if this process is killed."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from resolver.core.processes import detached

# Standard input ends when the process that holds its other end does, however that ends.
_REMOVER = "import sys; sys.stdin.read(); import shutil; shutil.rmtree(sys.argv[1], True)"


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder among the system's temporary files that only this account can read."""
    folder = Path(tempfile.mkdtemp(prefix="entity-curator-"))
    with removed_after_kill(folder):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def removed_after_kill(folder: Path) -> Iterator[None]:
    """While the block runs, a small process waits to remove the folder should this one die."""
    command = [sys.executable, "-I", "-S", "-c", _REMOVER, str(folder.absolute())]
    unread = subprocess.DEVNULL
    with ExitStack() as cleanup:
        with suppress(OSError):  # Where no process can be started, the work still goes on.
            remover = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=unread, stderr=unread, **detached()
            )
            cleanup.enter_context(remover)
            cleanup.callback(remover.kill)
        yield
