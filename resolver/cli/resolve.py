"""`resolver resolve`."""

import json
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from resolver.cli import options
from resolver.cli.console import note, progress_bar
from resolver.core.staging import check_outputs, staged
from resolver.core.wording import counted
from resolver.errors import InputError
from resolver.tables.writing.formats import RESULTS, Format, output_paths


@options.reads_files
def resolve(
    files: options.Files,
    out: options.Folder,
    id: options.Ids = None,
    source: options.Source = None,
    one_per_source: options.OnePerSource = False,
    reference: options.Reference = None,
    map: options.Map = None,
    only: options.Only = None,
    ignore: options.Ignore = None,
    must_agree: options.MustAgree = None,
    always_same: options.AlwaysSame = None,
    each_row: options.EachRow = False,
    total: options.Total = None,
    by: options.By = None,
    previous: Annotated[
        Path | None,
        typer.Option(metavar="CLUSTERS_FILE", help="Keep the entity ids of this earlier result."),
    ] = None,
    model: options.ModelFile = None,
    aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Pairs of different words for one thing.")
    ] = None,
    settings_file: options.SettingsFile = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Above 0.5 is stricter, below is looser."),
    ] = None,
    format: options.OutputFormat = Format.CSV,
    no_guard: options.NoGuard = False,
    export_aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the aliases that were learned.")
    ] = None,
    timings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write each stage's seconds, as JSON.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    *,
    reading: options.Reading,
) -> None:
    """Group records into entities, and choose each entity's values."""
    from resolver.cli.reading import read_sources
    from resolver.tables.previous import Previous

    inputs = options.given(*files, model, aliases, settings_file)
    extras = options.given(export_aliases, timings)
    check_outputs([*output_paths(RESULTS, out, format), *extras], inputs)
    settings = options.load_settings(
        settings_file, ignore, one_per_source, reference, map, only, must_agree, always_same
    ).with_options(each_row=each_row, total=total or (), by=by)
    if threshold is not None:
        settings = replace(settings, threshold=threshold)

    start = perf_counter()
    records, settings = read_sources(files, id, source, reading, settings)
    if one_per_source and records.sources is None:
        raise InputError("--one-per-source needs sources: give several files, or --source.")
    options.check_format(format, records)
    # It is no input to protect: the new clusters may well take its place.
    earlier = previous or settings.previous
    kept = None if earlier is None else Previous.read(earlier, records)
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
            model=None if model is None else Model.load(model),
            aliases=None if aliases is None else Dictionary.read(aliases),
            scheduler=scheduler,
            progress=progress,
        )
        progress("Writing the results", 1.0)
        start = perf_counter()
        with staged(extras, inputs) as temporaries:
            places = dict(zip(extras, temporaries, strict=True))
            if export_aliases is not None:
                result.resolution.aliases.write(places[export_aliases])
            notes = write_results(result.tables, out, format, not no_guard, inputs)
            if timings is not None:
                seconds |= {**result.resolution.seconds, "write": perf_counter() - start}
                places[timings].write_text(json.dumps(seconds, indent=2), encoding="utf-8")

    if result.resolution.suggest_one_per_source and not result.suggestion:
        note("No source seems to list an entity twice. If that is so, add --one-per-source.")
    for text in (*result.notes, *notes):
        note(text)
    entities = counted(len(result.entities), "entity", "entities")
    note(f"{counted(len(records), 'record')}, {entities}. The results are in {out}")
