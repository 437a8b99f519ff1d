"""The projects folder: who may read it, and the exports that the app writes into it."""

import re
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from resolver.project.errors import StoreError

_OURS = re.compile(r"exports|dictionaries|\.partial-\w+|.*\.curator(-wal|-shm)?")
_KEY_FROM_HOME = re.compile(r".+-[0-9a-f]{6}")


def make_private(home: Path) -> None:
    """Close the folder to other accounts or, if it holds other things too, our things in it."""
    with suppress(OSError):  # It may not exist yet, or be someone else's.
        entries = list(home.iterdir())
        ours = [it for it in entries if _OURS.fullmatch(it.name)]
        for path in [home, *ours] if ours == entries else ours:
            with suppress(OSError):
                _close(path)


def create(folder: Path) -> Path:
    """Make sure of a folder. One that is new is private."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    return folder


def exports_of(project: Path) -> Path:
    """Where the app writes a project's exports that are too large to download."""
    return project.parent / "exports" / project.stem


def written_exports(project: Path) -> list[Path]:
    """The exports that the app wrote. Beside a user's own file, the folder may hold others too."""
    pattern = "*" if _KEY_FROM_HOME.fullmatch(project.stem) else "*-*.*"
    return sorted(exports_of(project).glob(pattern))


def delete_exports(project: Path) -> None:
    try:
        for path in written_exports(project):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    except OSError as error:
        raise StoreError(f"Cannot delete {error.filename}: {error.strerror}.") from error
    with suppress(OSError):  # Each goes only if it is empty.
        exports_of(project).rmdir()
        exports_of(project).parent.rmdir()


def _close(path: Path) -> None:
    """Take away other accounts' access. A group that may write keeps its access."""
    status = path.lstat()
    others = stat.S_IRWXO | (0 if status.st_mode & stat.S_IWGRP else stat.S_IRWXG)
    if status.st_mode & others and not stat.S_ISLNK(status.st_mode):
        path.chmod(stat.S_IMODE(status.st_mode) & ~others)
