"""The commands that work on a project file: add, refresh, remove, undo, forget and match."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from resolver.cli import options
from resolver.cli.console import note, progress_bar
from resolver.cli.options import ProjectFile
from resolver.cli.sharing import (
    Files,
    Reading,
    may_read_files,
    protected,
    reads_files,
    writes_tables,
)
from resolver.core.wording import counted, listed
from resolver.errors import InputError
from resolver.tables.writing.destinations import Destination

if TYPE_CHECKING:
    from resolver.project import Changes, Project, Refresh

SourceName = Annotated[
    str | None,
    typer.Option(
        "--source-name", metavar="NAME", help="The rows' source, if their file does not say it."
    ),
]
DropUnknown = Annotated[
    bool, typer.Option("--drop-unknown", help="Leave out columns that the project lacks.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Go on without asking.")]


@reads_files
def add(
    project: ProjectFile,
    files: Files,
    source: SourceName = None,
    drop_unknown: DropUnknown = False,
    map: options.Map = None,
    renumber: Annotated[
        bool, typer.Option("--renumber", help="Give the records new ids in place of their own.")
    ] = False,
    *,
    reading: Reading,
) -> None:
    """Add new records to a project. Its ids, decisions and pins stay."""
    from resolver.tables.reading import read_tables

    opened, renames = _open(project), options.header_map(map)
    tables = read_tables(files, reading, note)
    with progress_bar() as progress:
        changes = opened.add(
            tables,
            source,
            drop_unknown=drop_unknown,
            map=renames,
            renumber=renumber,
            warn=lambda _: None,  # The report repeats it.
            progress=progress,
        )
    _report(changes)


@may_read_files
def refresh(
    project: ProjectFile,
    files: Files,
    source: Annotated[
        str | None,
        typer.Option(
            "--source-name", metavar="NAME", help="The source that this is the next edition of."
        ),
    ] = None,
    id: Annotated[
        str | None,
        typer.Option(
            "--id", metavar="COL", help="The rows' own ids, if the project was made without them."
        ),
    ] = None,
    keep_missing: Annotated[
        bool, typer.Option("--keep-missing", help="Keep the records that the files lack.")
    ] = False,
    max_removed: Annotated[
        float,
        typer.Option(
            min=0,
            max=1,
            metavar="SHARE",
            help="The share of the records, or of one source, that may go.",
        ),
    ] = 0.2,
    drop_unknown: DropUnknown = False,
    map: options.Map = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the counts, and change nothing.")
    ] = False,
    yes: Yes = False,
    *,
    reading: Reading,
) -> None:
    """Bring a project up to date with its table's next edition. Decisions and ids stay.

    Without FILE or --db, it reads the database that the project remembers.
    """
    from resolver.tables.reading import read_tables

    opened, renames, told = _open(project), options.header_map(map), list[str]()
    tables = read_tables(files, reading, note) if files else opened.read_origins(source, note)

    def announce(preview: "Refresh") -> None:
        told.extend((*preview.notes, *preview.warnings))
        for line in (preview.sentence, *preview.notes):
            note(line)
        if preview.decided:
            note(f"It touches what you decided in {listed(preview.decided)}.")
        for warning in preview.warnings:
            note(f"Warning: {warning}")
        if preview.warnings and not (yes or dry_run) and sys.stdin.isatty():
            typer.confirm("Go on?", abort=True, err=True)

    chosen: dict[str, Any] = {
        "id": id,
        "drop_unknown": drop_unknown,
        "map": renames,
        "max_removed": max_removed,
    }
    if dry_run:
        announce(preview := opened.preview_refresh(tables, source, keep_missing, **chosen))
        if preview.refused:
            note("The refresh would be refused, unless --max-removed allows so many to go.")
        return
    changes = opened.refresh(tables, source, keep_missing, announce=announce, **chosen)
    note(changes.records_sentence)
    _report(changes, told)


def remove(
    project: ProjectFile,
    record_ids: Annotated[list[str], typer.Argument(metavar="RECORD_ID...")],
) -> None:
    """Take records out of a project. The file keeps them for undo until it forgets."""
    changes = _open(project).remove(record_ids)
    note(f"Removed {counted(changes.records_removed, 'record')}.")
    _report(changes)


def undo(project: ProjectFile) -> None:
    """Take back a project's latest step, whoever made it."""
    summary = _open(project).undo()
    note(f"Undone: {summary}" if summary else "There is nothing to undo.")


def forget(project: ProjectFile, yes: Yes = False) -> None:
    """Erase removed records and the history from a project's file. This cannot be undone."""
    opened = _open(project)
    revision = opened.revision
    if not yes:
        preview = opened.preview_forget()
        note(f"This erases {preview.sentence}. Nothing done so far can be undone afterwards.")
        if not sys.stdin.isatty():
            raise InputError("Nothing was erased. Add --yes to go on.")
        typer.confirm("Forget for good?", abort=True, err=True)
    erased = opened.forget(expected=revision)
    note(f"Erased {erased.sentence}. Nothing before now can be undone.")


@reads_files
@writes_tables
def match(
    project: ProjectFile,
    files: Files,
    out: Destination,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many entities to give for each row.")
    ] = 1,
    source: SourceName = None,
    map: options.Map = None,
    *,
    reading: Reading,
) -> None:
    """Find each row's entity in a project, without adding it."""
    from resolver.tables.reading import read_tables

    inputs, renames = protected(project, *files), options.header_map(map)
    out.check(["matches"], inputs)
    opened, tables = _open(project), read_tables(files, reading, note)
    with progress_bar() as progress:
        found = opened.match(
            tables, limit, source=source, map=renames, note=note, progress=progress
        )
    out.write({"matches": found}, inputs)
    rows = sum(len(it.frame) for it in tables)
    matched = rows - int((found["entity_id"] == "").sum())
    note(f"{counted(rows, 'row')}, {matched:,} with a match. The answers are in {out}")


def _open(path: Path) -> "Project":
    from resolver.project import Project

    return Project.open(path)


def _report(changes: "Changes", told: list[str] | None = None) -> None:
    for line in (changes.sentence, *changes.remarks):
        if line not in (told or ()):
            note(line)
