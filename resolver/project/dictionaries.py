"""The user's text dictionaries, each a folder under dictionaries/ in the projects folder.

A folder holds `about.json` (the format's version, the name, the mining options), the dictionary
as it came in `mined/`, and a copy without the dropped pairs in `pruned/`. While it is being
mined it also holds `stories/`, `cache/` and the job's file. `status.json` says whether mining has
ended, with its notes.
"""

import json
import secrets
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from resolver.core.progress import Progress
from resolver.core.staging import write_text
from resolver.errors import InputError
from resolver.project import folders
from resolver.project.runs import jobs
from resolver.project.store.state import Session
from resolver.text.mining import MinedDictionary, MiningOptions, mine
from resolver.text.mining.dictionary import SHIPPED

VERSION = 1
_JOBS_FILE = "jobs.sqlite"
_SHIPPED_KEY = "shipped"


@dataclass(frozen=True)
class Status:
    """`state` is running, stopped, failed or done; `notes` are errors or warnings."""

    state: str
    stage: str = "Starting"
    done: float = 0.0
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class StoredDictionary:
    folder: Path
    name: str

    @property
    def is_shipped(self) -> bool:
        return self.folder.name == _SHIPPED_KEY

    @property
    def is_pruned(self) -> bool:
        return (self.folder / "pruned").is_dir()

    @property
    def path(self) -> Path:
        """The folder to read the dictionary from."""
        if self.is_pruned:
            return self.folder / "pruned"
        return SHIPPED if self.is_shipped else self.folder / "mined"

    @property
    def edition(self) -> int:
        """Changes whenever the dictionary does."""
        return max((file.stat().st_mtime_ns for file in self.path.glob("*")), default=0)

    def read(self) -> MinedDictionary:
        return _read(self.path, self.edition)

    def drop(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.read().without(pairs).write(self.folder / "pruned")

    def restore(self) -> None:
        """Bring back every dropped pair."""
        shutil.rmtree(self.folder / "pruned", ignore_errors=True)

    def delete(self) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def options(self) -> MiningOptions:
        return MiningOptions(**_about(self.folder)["options"])

    def status(self) -> Status:
        file = self.folder / "status.json"
        if not file.exists():
            return Status("done")
        status = Status(**json.loads(file.read_text(encoding="utf-8")))
        job = jobs.latest(self._jobs) if self._jobs.path.exists() else None
        if job and job.running:
            return Status("running", job.stage, job.done)
        if job and job.error and status.state != "done":
            return Status("failed", notes=[job.error])
        # The first release wrote "running" here, and left it when its worker was killed.
        return Status("stopped") if status.state == "running" else status

    def start(self, **options: int) -> None:
        """Mine in the background, from the parses of any earlier try; `options` change its own."""
        if options:
            _labelled(self, options=_about(self.folder)["options"] | options)
        _write_status(self.folder, Status("stopped"))
        jobs.start(jobs.without_project(self._jobs), "mine", None)

    def stop(self) -> None:
        if self._jobs.path.exists():
            jobs.cancel(self._jobs)

    @property
    def _jobs(self) -> Session:
        return Session(self.folder / _JOBS_FILE, "")


@dataclass(frozen=True)
class DictionaryStore:
    home: Path

    def all(self) -> list[StoredDictionary]:
        """The shipped dictionary, then the user's by name."""
        root = self.home / "dictionaries"
        own = [
            StoredDictionary(it.parent, _about(it.parent)["name"])
            for it in root.glob("*/about.json")
        ]
        shipped = StoredDictionary(root / _SHIPPED_KEY, "The shipped dictionary")
        return [shipped, *sorted(own, key=lambda it: (it.name.casefold(), it.folder))]

    def add(self, name: str, dictionary: MinedDictionary) -> StoredDictionary:
        stored = self._new(name)
        dictionary.write(stored.folder / "mined")
        return _labelled(stored)

    def add_stories(
        self, name: str, files: Sequence[tuple[str, bytes]], **options: int
    ) -> StoredDictionary:
        """Keep the stories of a dictionary that `StoredDictionary.start` will mine."""
        MiningOptions(**options)  # type: ignore[arg-type]
        stored = self._new(name)
        for number, (file_name, content) in enumerate(files):
            # A folder each, so that two files may share a name and errors can still quote it.
            path = stored.folder / "stories" / str(number) / PurePath(file_name).name
            path.parent.mkdir(parents=True)
            path.write_bytes(content)
        _write_status(stored.folder, Status("stopped"))
        return _labelled(stored, options=options)

    def _new(self, name: str) -> StoredDictionary:
        if not name.strip():
            raise InputError("Give the dictionary a name.")
        root = folders.create(folders.create(self.home) / "dictionaries")
        return StoredDictionary(root / secrets.token_hex(6), name.strip())


def mine_stories(session: Session, *, progress: Progress, job: int) -> None:
    """The job that `StoredDictionary.start` starts."""
    folder = session.path.parent
    stories, cache = folder / "stories", folder / "cache"
    options = StoredDictionary(folder, "").options()
    # By name, so that no message shows where the server keeps them.
    files = ((file.name, file.read_bytes()) for file in sorted(stories.glob("*/*")))
    mined = mine(files, folder / "mined", options, cache=cache, progress=progress)
    _write_status(folder, Status("done", notes=mined.report.notes))
    for spent in (cache, stories):
        shutil.rmtree(spent, ignore_errors=True)
    with session.writing() as state:
        jobs.finish(state, job)


def _write_status(folder: Path, status: Status) -> None:
    write_text(folder / "status.json", json.dumps(asdict(status)))


def _labelled(stored: StoredDictionary, **facts: object) -> StoredDictionary:
    about = {"version": VERSION, "name": stored.name, **facts}
    write_text(stored.folder / "about.json", json.dumps(about))
    return stored


def _about(folder: Path) -> dict[str, Any]:
    file = folder / "about.json"
    try:
        about: dict[str, Any] = json.loads(file.read_text(encoding="utf-8"))
        newer = about["version"] > VERSION
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged. Move its folder elsewhere to go on.") from None
    if newer:
        raise InputError(f"{file} needs a newer release of Entity Curator.")
    return about


@lru_cache(maxsize=2)
def _read(path: Path, edition: int) -> MinedDictionary:
    return MinedDictionary.read(path)
