"""`resolver resolve`."""

from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from resolver.cli import options
from resolver.cli.resolving import Job, Outcome
from resolver.cli.run_options import RunOptions, resolves
from resolver.cli.sharing import (
    Files,
    Reading,
    protected,
    reads_files,
    writes_tables,
)
from resolver.core.staging import check_outputs
from resolver.tables.writing.destinations import Destination, ToFolder, files_of
from resolver.tables.writing.formats import RESULTS, output_paths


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
    from resolver.cli.reading import list_large_parquet, read_run
    from resolver.partitions.choice import is_for_partitions

    inputs = protected(*files, how.model, how.aliases, how.settings_file)
    extras = options.given(export_aliases, timings)
    beside = output_paths(RESULTS, out.path, out.format) if isinstance(out, ToFolder) else []
    check_outputs([*beside, *extras], files_of(inputs))
    out.check(RESULTS, inputs)

    job, may_divide = Job(how, out, inputs, export_aliases, timings), how.previous is None
    if may_divide and (large := list_large_parquet(files, how)):
        table, head, settings = large
        options.check_format(out.format, head)
        if (done := job.in_partitions(table, settings)) is Outcome.WRITTEN:
            return
        may_divide = done is Outcome.OUT_OF_REACH
    start = perf_counter()
    _, records, settings = read_run(files, reading, how)
    options.check_format(out.format, records)
    job.seconds["read"] = perf_counter() - start
    if may_divide and is_for_partitions(len(records), settings):
        from resolver.partitions.pieces import InMemory

        if job.in_partitions(InMemory(records), settings) is Outcome.WRITTEN:
            return
    job.whole(records, settings)
