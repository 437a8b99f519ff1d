"""Write a result's tables, for `resolver resolve` and `resolver canonicalize`."""

from typing import TYPE_CHECKING

import pandas as pd

from resolver.canonical.result_tables import tables_of
from resolver.canonical.results import Results
from resolver.core.memory import release_unused
from resolver.core.wording import counted, quoted
from resolver.errors import OutputError
from resolver.tables.changes import CHANGES, changes_sentence
from resolver.tables.databases.database import Inputs
from resolver.tables.previous import LAST_ID
from resolver.tables.writing.destinations import Destination, ToFolder
from resolver.tables.writing.files import SHEET_ROWS, Frames
from resolver.tables.writing.formats import RESULTS, Format

if TYPE_CHECKING:
    from resolver.partitions.outputs import PartitionedResults

_SOURCES_LISTED = 10


def write_results(
    results: "Results | PartitionedResults",
    out: Destination,
    inputs: Inputs,
    changes: pd.DataFrame | None = None,
    last_id: str | None = None,
) -> list[str]:
    """Write every table that the result has, and return the notes for the user.

    A command fails if a required table cannot be written. Any other file is left out with a note,
    so that `resolver resolve cleaned.csv --out .` works and keeps its input.
    """
    tables, notes = dict[str, Frames](), results.notes()
    if isinstance(results, Results):
        results.canonical.entities.release()
        release_unused(len(results.records))
    for name in tables_of(results.shape):
        if name not in RESULTS and isinstance(out, ToFolder):
            try:
                out.check([name], inputs)
            except OutputError as error:
                notes.append(f"{name} was not written. {error}")
                continue
            if out.format is Format.XLSX and len(results.table(name)) >= SHEET_ROWS:
                notes.append(f"{name} was not written: it is too long for Excel. Use --format csv.")
                continue
        # A sheet's size is checked before anything is written. Other tables are built in turn.
        tables[name] = results.table(name) if out.format is Format.XLSX else results.frames(name)
    if changes is not None:
        tables[CHANGES] = changes
        notes.append(f"Changed entities since the previous result: {changes_sentence(changes)}.")
    if last_id is not None and isinstance(out, ToFolder):
        tables[LAST_ID] = pd.DataFrame({LAST_ID: [last_id]})
    notes += out.write(tables, inputs)
    if 1 < len(results.shape.sources) <= _SOURCES_LISTED:
        notes += _source_lines(results)
    return notes


def _source_lines(results: "Results | PartitionedResults") -> list[str]:
    *each, whole = results.table("source_counts").to_numpy().tolist()
    lines = [
        f"Source {quoted(name)}: {counted(records, 'record')}, {counted(repeats, 'duplicate')} "
        f"within it, {counted(unique, 'entity', 'entities')} found only there."
        for name, records, repeats, _, unique in each
    ]
    return [*lines, f"All sources: {counted(whole[2], 'duplicate')}."]
