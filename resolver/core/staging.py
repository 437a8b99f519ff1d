"""Outputs appear whole or not at all, and never take the place of an input."""

import os
import platform
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from resolver.core.scratch import removed_after_kill
from resolver.errors import OutputError


def check_outputs(paths: Sequence[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse outputs that cannot be written. Cheap, so call it before a long job too."""
    inputs = [Path(path) for path in inputs]
    with _as_output_error(paths):
        for path in paths:
            if sum(other.resolve() == path.resolve() for other in paths) > 1:
                raise OutputError(f"Two outputs would both be written to {path}.")
            folder = next(parent for parent in path.absolute().parents if parent.exists())
            if not folder.is_dir():
                raise OutputError(f"Cannot write {path}: {folder} is a file, not a folder.")
            if path.is_dir():
                raise OutputError(f"Cannot write {path}: it is a folder.")
            if path.exists() and not path.is_file():
                raise OutputError(f"Cannot write {path}: it is not an ordinary file.")
            if not os.access(folder, os.W_OK):
                raise OutputError(f"Cannot write {path}: no permission to write in {folder}.")
            for given in inputs:
                if path.exists() and given.exists() and _is_within(path, given):
                    raise OutputError(
                        f"Writing {path} would replace the input {given}. Choose another place."
                    )


@contextmanager
def staged(paths: Sequence[Path], inputs: Iterable[Path] = ()) -> Iterator[list[Path]]:
    """Temporary paths to write to, which take the place of `paths` when the block ends well.

    On any failure the earlier files are as they were, and new folders are taken away again.
    """
    check_outputs(paths, inputs)
    with _as_output_error(paths), ExitStack() as cleanup:
        stages = {
            folder: _stage(folder, cleanup) for folder in dict.fromkeys(p.parent for p in paths)
        }
        temporaries = [stages[path.parent] / path.name for path in paths]
        # Not while publishing, when a stage holds the earlier files too.
        with ExitStack() as writing:
            for stage in stages.values():
                writing.enter_context(removed_after_kill(stage))
            yield temporaries
            for temporary in temporaries:
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
        _publish(temporaries, paths)


def write_text(path: Path, text: str, inputs: Iterable[Path] = ()) -> None:
    """Write a UTF-8 file, whole or not at all."""
    with staged([Path(path)], inputs) as (temporary,):
        temporary.write_bytes(text.encode())


def _is_within(path: Path, given: Path) -> bool:
    return path.samefile(given) or path.resolve().is_relative_to(given.resolve())


def _stage(folder: Path, cleanup: ExitStack) -> Path:
    """A hidden folder beside the outputs: renaming within one file system is atomic."""
    for parent in reversed((folder, *folder.parents)):
        if not parent.exists():
            parent.mkdir(exist_ok=True)
            cleanup.callback(_remove_if_empty, parent)
    # Not `mkdtemp`. On Windows its mode 0o700 denies the files to others even after they are moved
    # out, and it takes a denial to write for a name that is in use, and tries on and on.
    stage = folder / f".partial-{uuid.uuid4().hex[:12]}"
    stage.mkdir(0o777 if platform.system() == "Windows" else 0o700)
    cleanup.callback(shutil.rmtree, stage, ignore_errors=True)
    return stage


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _publish(temporaries: Sequence[Path], paths: Sequence[Path]) -> None:
    moves = list(zip(temporaries, paths, strict=True))
    for new, path in moves:
        if path.exists():
            shutil.copymode(path, new)
    if len(moves) > 1:
        # All earlier files go aside first, so that not even a kill leaves old beside new.
        aside = [(path, new.with_name(f".old-{new.name}")) for new, path in moves if path.exists()]
        moves = aside + moves
    with ExitStack() as undo:
        for origin, target in moves:
            _replace(origin, target)
            undo.callback(target.replace, origin)
        undo.pop_all()


def _replace(origin: Path, target: Path) -> None:
    """Windows refuses while any process has either file open, so wait a little for a reader."""
    for _ in range(40 if platform.system() == "Windows" else 0):
        with suppress(PermissionError):
            origin.replace(target)
            return
        time.sleep(0.05)
    origin.replace(target)


@contextmanager
def _as_output_error(paths: Sequence[Path]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not paths:
            raise
        where = paths[0] if len(paths) == 1 else f"in {paths[0].parent}"
        locked = " Is a file open in another program?" * isinstance(error, PermissionError)
        raise OutputError(
            f"Cannot write {where}: {error.strerror or error}. Nothing was changed.{locked}"
        ) from error
