"""`resolver resolve`."""

import json
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Annotated

import typer

from resolver.cli import options
from resolver.cli.console import note, progress_bar
from resolver.cli.run_options import RunOptions, resolves
from resolver.cli.sharing import (
    Files,
    Reading,
    protected,
    reads_files,
    writes_tables,
)
from resolver.core.staging import check_outputs, staged
from resolver.core.wording import counted
from resolver.tables.writing.destinations import Destination, ToFolder, files_of
from resolver.tables.writing.formats import RESULTS, output_paths

if TYPE_CHECKING:
    from resolver.api import Result


@reads_files
@writes_tables
@resolves
def resolve(
    files: Files,
    out: Destination,
    how: RunOptions,
    export_aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the aliases that were learned.")
    ] = None,
    timings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write each stage's seconds, as JSON.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Group records into entities, and choose each entity's values."""
    from resolver.cli.reading import read_run
    from resolver.tables.previous import Previous

    inputs = protected(*files, how.model, how.aliases, how.settings_file)
    extras = options.given(export_aliases, timings)
    beside = output_paths(RESULTS, out.path, out.format) if isinstance(out, ToFolder) else []
    check_outputs([*beside, *extras], files_of(inputs))
    out.check(RESULTS, inputs)

    start = perf_counter()
    _, records, settings = read_run(files, reading, how)
    options.check_format(out.format, records)
    # It is no input to protect: the new clusters may well take its place.
    earlier = how.previous or settings.previous
    folder = out.path if isinstance(out, ToFolder) else None
    kept = None if earlier is None else Previous.read(earlier, records, folder)
    seconds = {"read": perf_counter() - start}

    # Bad input has been refused by now, without the wait for the engine's import.
    from resolver.aliases import Dictionary
    from resolver.api import resolve_records
    from resolver.cli.results import write_results
    from resolver.model import Model

    with progress_bar() as progress:
        result = resolve_records(
            records,
            settings,
            previous=kept,
            model=None if how.model is None else Model.load(how.model),
            aliases=None if how.aliases is None else Dictionary.read(how.aliases),
            scheduler=how.scheduler,
            progress=progress,
        )
        progress("Writing the results", 1.0)
        start = perf_counter()
        with staged(extras, files_of(inputs)) as temporaries:
            places = dict(zip(extras, temporaries, strict=True))
            if export_aliases is not None:
                result.resolution.aliases.write(places[export_aliases])
            since = () if kept is None else (result.changes, result.last_id)
            tables, notes = result.tables, [*_advice(result), *result.notes]
            seconds |= result.resolution.seconds
            del result  # The engine's encoded table and links would add to the peak of writing.
            notes += write_results(tables, out, inputs, *since)
            if timings is not None:
                seconds["write"] = perf_counter() - start
                places[timings].write_text(json.dumps(seconds, indent=2), encoding="utf-8")

    for text in notes:
        note(text)
    entities = counted(len(tables.entity_ids), "entity", "entities")
    note(f"{counted(len(records), 'record')}, {entities}. The results are in {out}")


def _advice(result: "Result") -> list[str]:
    if result.resolution.suggest_one_per_source and not result.suggestion:
        return ["No source seems to list an entity twice. If that is so, add --one-per-source."]
    return []
