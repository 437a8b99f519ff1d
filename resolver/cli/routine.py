"""The commands that take a project from its table to its results: create, run, status, export
and report."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from resolver.cli.console import note, printable, progress_bar
from resolver.cli.options import ProjectFile, Scheduler
from resolver.cli.run_options import RunOptions, resolves
from resolver.cli.sharing import Files, Reading, reads_files, writes_tables
from resolver.core.staging import check_outputs
from resolver.core.wording import counted
from resolver.errors import InputError
from resolver.tables.writing.destinations import Destination

if TYPE_CHECKING:
    from resolver.project import Project


@reads_files
@resolves
def create(project: ProjectFile, files: Files, how: RunOptions, reading: Reading) -> None:
    """Make a project of a table, and run it. `resolver app PROJECT` opens it."""
    from resolver.cli.reading import read_run

    check_outputs([project])
    if project.exists():
        raise InputError(f"{project} already exists. Refresh it, or choose another path.")
    tables, records, settings = read_run(files, reading, how)

    from resolver.project import Project

    made = Project.create(
        project,
        records,
        settings=settings,
        previous=how.previous,
        model=how.model,
        aliases=how.aliases,
        notes=[line for table in tables for line in (table.summary(), *table.notes)],
        read_from=tables,
    )
    note(f"Created {project}.")
    _run(made, how.scheduler)


def run(project: ProjectFile, scheduler: Scheduler = None) -> None:
    """Resolve a project again, learning from its decisions. Ids and decisions stay."""
    from resolver.project import Project

    _run(Project.open(project), scheduler)


def status(
    project: ProjectFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """Show a project's counts, and what is waiting to be done."""
    from resolver.project import Project

    facts = _facts(Project.open(project))
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    for name, value in facts.items():
        for each in value if isinstance(value, list) else [value]:
            shown = ("no", "yes")[each] if isinstance(each, bool) else each
            if shown is not None:
                shown = f"{shown:,}" if isinstance(shown, int) else shown
                print(printable(f"{name.replace('_', ' '):21}{shown}"))


@writes_tables
def export(
    project: ProjectFile,
    out: Destination,
    confirmed_only: Annotated[
        bool, typer.Option("--confirmed-only", help="Only the entities that were confirmed.")
    ] = False,
) -> None:
    """Write a project's tables, and `changes` since its last whole export."""
    from resolver.project import Project
    from resolver.tables.changes import changes_sentence

    written = Project.open(project).export_all(out, confirmed_only=confirmed_only)
    for line in written.notes:
        note(line)
    if written.is_first:
        note("There was no whole export before, so changes lists each entity as new.")
    else:
        note(f"Changed entities since the last whole export: {changes_sentence(written.changes)}.")
    note(f"{counted(len(written.tables), 'table')} written to {out}")


def report(
    project: ProjectFile,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
) -> None:
    """Write one HTML page to hand on: what was read, the counts, the check and the decisions."""
    from resolver.project import Project

    check_outputs([out], [project])
    Project.open(project).write_report(out)
    note(f"The report is in {out}")


def _run(project: "Project", scheduler: str | None) -> None:
    is_first = not project.summary().resolved
    with progress_bar() as progress:
        changes = project.resolve(progress, scheduler)
    summary = project.summary()
    for line in (*summary.run_notes, *(() if is_first else (changes.sentence, *changes.remarks))):
        note(line)
    entities = counted(summary.entities, "entity", "entities")
    note(f"{counted(summary.records, 'record')}, {entities}.")


def _facts(project: "Project") -> dict[str, Any]:
    summary, job, check = project.summary(), project.job(), project.quality()
    counts = ("name", "records", "entities", "merged", "confirmed", "flagged", "answers")
    state = ("resolved", "unplaced", "decisions_since_run", "settings_changed", "revision")
    return {
        **{name: getattr(summary, name) for name in counts},
        "to_review": len(project.to_review()),
        **{name: getattr(summary, name) for name in state},
        "disagreements": len(project.disagreements()),
        "check": check and " ".join(filter(None, (check.sentence, check.warning))),
        "running": bool(job and job.running),
        "last_step": summary.undo,
        "reads": [str(it.database) for it in project.origins()],
    }
