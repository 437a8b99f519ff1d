"""Read documents into a project in the background, and then resolve it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from resolver.aliases import Dictionary
from resolver.core.progress import Progress
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.runs import jobs, resolving
from resolver.project.runs.inputs import within
from resolver.project.runs.jobs import Job
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.matching import read_aliases
from resolver.project.store.state import Session, State
from resolver.project.updates import additions
from resolver.tables.reading.files import File, opened

if TYPE_CHECKING:
    from resolver.text.corpus import TextOptions

_OF_ONE_READING = ("text_column", "name_column", "gold_mentions", "cache", "processes")


def options_of(state: State) -> "TextOptions | None":
    """How the latest documents were linked; None if the project does not know."""
    from resolver.text.corpus import TextOptions

    part = state.part(Key.READING)
    return TextOptions.from_dict(part.json()) if part else None


def start(
    session: Session,
    files: Sequence[File],
    options: "TextOptions | None" = None,
    *,
    expected: int | None = None,
) -> Job:
    """In a worker process, add the mentions of these documents and resolve the project.

    Without `options`, they are linked as the latest documents were, with the same dictionary.
    """
    with session.reading() as state:
        options = options or options_of(state)
    stored = []
    for file in files:
        # No step refers to the files, so the run that follows the reading deletes them.
        with opened(file) as source, session.writing(expected) as state:
            if not state.content.is_text:
                raise InputError("This project holds a table, so documents cannot be added to it.")
            stored.append((Path(source.name).name, parts.write_blob(state.db, source.read())))
    chosen = json.loads(json.dumps(asdict(options), default=str)) if options else {}
    return jobs.start(session, "read", expected, files=stored, options=chosen)


def read(
    session: Session,
    *,
    files: list[tuple[str, str]],
    options: dict[str, Any],
    progress: Progress,
    job: int,
) -> None:
    """The job that `start` starts. Once the mentions are added, it is a job that resolves."""
    from resolver.text.corpus import TextOptions, read_mentions

    chosen, notes = TextOptions.from_dict(options), list[str]()
    with session.reading() as state:
        uploads = [(name, parts.read_blob(state.db, digest)) for name, digest in files]
        known, own = set(state.column("document")), read_aliases(state.part(Key.ALIASES))
    records = read_mentions(uploads, chosen, within(progress, 0, 0.7), notes.append)
    documents = records.cells["document"]
    if repeated := [quoted(it) for it in documents.unique() if it in known]:
        notes.append(f"Skipped {listed(repeated)}: the project has a document of that name.")
        records = records.take((~documents.isin(known)).to_numpy().nonzero()[0])
        if not len(records):
            raise InputError(f"{notes[-1]} If it is another document, rename its file.")
    heads = chosen.heads()
    aliases = heads and Dictionary(it for it in own or () if it.scope not in heads.scopes) | heads
    lasting = {name: it for name, it in options.items() if name not in _OF_ONE_READING}
    additions.add_mentions(session, records, notes, aliases, lasting, job)
    resolving.resolve(session, progress=within(progress, 0.7, 1), job=job)
