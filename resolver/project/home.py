"""The folder that holds a user's projects.

Listing an empty folder, as the app's first page does, imports neither pandas nor the engine.
"""

import os
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path

from resolver.core.scratch import scratch
from resolver.core.staging import staged
from resolver.core.wording import quoted
from resolver.errors import InputError, ResolverError
from resolver.project import folders
from resolver.project.errors import StoreError
from resolver.project.store import database

if TYPE_CHECKING:
    from resolver.project.project import Project
    from resolver.tables.frames import AnyFrame

SUFFIX = ".curator"
VARIABLE = "ENTITY_CURATOR_HOME"
ALSO = "ENTITY_CURATOR_PROJECT"
"""Names a project file that is listed with those of the folder, wherever it lies."""


@dataclass(frozen=True)
class Listing:
    """A project in its folder. One that cannot be opened has a `problem` and no counts."""

    path: Path
    name: str
    records: int = 0
    entities: int = 0
    changed: datetime | None = None
    problem: str | None = None

    @property
    def key(self) -> str:
        return self.path.stem


class Home:
    """Projects by key. A key is the file's stem; the name is kept inside, and may be any text."""

    def __init__(self, folder: str | PathLike[str] | None = None, who: str | None = None) -> None:
        chosen = folder or os.environ.get(VARIABLE) or user_data_path("entity-curator", False)
        self.folder = Path(chosen).expanduser().absolute()
        self._who = who
        folders.make_private(self.folder)

    def list(self) -> list[Listing]:
        """The projects, the latest changed first."""
        found = [self._listing(path) for path in self._paths().values()]
        return sorted(found, key=lambda it: -it.changed.timestamp() if it.changed else 0)

    def create(self, name: str, data: "AnyFrame", **options: Any) -> "Project":
        """A new project; `options` are those of `Project.create`."""
        from resolver.project.project import Project

        return Project.create(
            self._new_path(name), data, name=name, **{"who": self._who, **options}
        )

    def open(self, key: str) -> "Project":
        from resolver.project.project import Project

        return Project.open(self._path(key), self._who)

    def rename(self, key: str, name: str) -> None:
        self.open(key).rename(name)

    def delete(self, key: str) -> None:
        """Remove a project for good, a damaged one too, with the exports written beside it."""
        from resolver.project import opening
        from resolver.project.runs import jobs

        path = self._path(key)
        if self._listing(path).problem is None:
            jobs.cancel(opening.session_for(path, self._who))
        folders.delete_exports(path)
        try:
            for file in (path, *database.companions(path)):
                file.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot delete {path.name}: {error.strerror}.") from error

    def download(self, key: str) -> bytes:
        """The project as one file, with all its history."""
        with scratch() as folder:
            copy = Path(folder, f"copy{SUFFIX}")
            self.open(key).copy_to(copy)
            return copy.read_bytes()

    def import_file(self, data: bytes | str | PathLike[str], name: str | None = None) -> "Project":
        """Take in a copy of a project file, after reading all of it for damage."""
        from resolver.project import creation, opening
        from resolver.project.project import Project

        with scratch() as folder:
            if isinstance(data, bytes):
                origin = Path(folder, "The uploaded file")
                with staged([origin]) as (temporary,):
                    temporary.write_bytes(data)
            else:
                origin = Path(data)
            opening.check_whole(origin)
            # Opening upgrades a file of an older format, so only a copy is opened.
            copy = Path(folder, f"copy{SUFFIX}")
            creation.copy_to(opening.session_for(origin, self._who), copy)
            original = Project.open(copy)
            name = creation.checked_name(name or original.name)
            path = self._new_path(name)
            original.copy_to(path)
        project = Project.open(path, self._who)
        if project.name != name:
            project.rename(name)
        return project

    def _paths(self) -> dict[str, Path]:
        also = [Path(it) for it in [os.environ.get(ALSO)] if it and Path(it).is_file()]
        return {it.stem: it for it in (*sorted(self.folder.glob(f"*{SUFFIX}")), *also)}

    def _path(self, key: str) -> Path:
        """The file of a key, from a listing of the folder, so that no key leads out of it."""
        if path := self._paths().get(key):
            return path
        raise InputError(f"There is no project {quoted(key)}. It may have been deleted.")

    def _new_path(self, name: str) -> Path:
        """A path with a random ending, so that an old link never opens a later project."""
        from resolver.tables.normalising.folding import fold

        words = re.findall(r"[a-z0-9]+", fold(name))
        stem = "-".join(words)[:40].rstrip("-") or "project"
        return folders.create(self.folder) / f"{stem}-{secrets.token_hex(3)}{SUFFIX}"

    def _listing(self, path: Path) -> Listing:
        from resolver.project import opening
        from resolver.project.store import history

        try:
            with opening.session_for(path, self._who).reading() as state:
                opening.check_seal(path)
                return Listing(
                    path,
                    database.get(state.db, "name"),
                    state.layout.count,
                    len(state.clustering.numbers),
                    history.last_change(state.db),
                )
        except ResolverError as error:
            return Listing(path, path.stem, problem=str(error))
