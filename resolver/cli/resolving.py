"""Resolve a table that has been read, whole or in partitions, and write the results."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from resolver.cli import options
from resolver.cli.console import note, progress_bar
from resolver.cli.run_options import RunOptions
from resolver.core.progress import Progress
from resolver.core.staging import staged
from resolver.core.wording import counted
from resolver.tables.databases.database import Inputs
from resolver.tables.writing.destinations import Destination, ToFolder, files_of

if TYPE_CHECKING:
    from resolver.aliases import Dictionary
    from resolver.model import Model
    from resolver.partitions.pieces import LargeTable
    from resolver.settings import Settings
    from resolver.tables.records import Records


class Outcome(Enum):
    WRITTEN = auto()
    OUT_OF_REACH = auto()
    """The workers cannot read the files."""
    UNDIVIDED = auto()
    """The table must be resolved whole."""


@dataclass(frozen=True)
class Job:
    how: RunOptions
    out: Destination
    inputs: Inputs
    export_aliases: Path | None
    timings: Path | None
    seconds: dict[str, float] = field(default_factory=dict)

    def whole(self, records: "Records", settings: "Settings") -> None:
        from resolver.tables.previous import Previous

        # It is no input to protect: the new clusters may well take its place.
        earlier = self.how.previous or settings.previous
        folder = self.out.path if isinstance(self.out, ToFolder) else None
        kept = None if earlier is None else Previous.read(earlier, records, folder)

        # Bad input has been refused by now, without the wait for the engine's import.
        from resolver.api import resolve_records
        from resolver.cli.results import write_results

        with progress_bar() as progress:
            result = resolve_records(
                records,
                settings,
                previous=kept,
                model=self._model(),
                scheduler=self.how.scheduler,
                progress=progress,
            )
            self.seconds.update(result.resolution.seconds)
            with self._writing(result.resolution.aliases, progress, 1):
                since = () if kept is None else (result.changes, result.last_id)
                tables, notes = result.tables, [*result.advice, *result.notes]
                del result  # The engine's encoded table and links would add to the peak of writing.
                notes += write_results(tables, self.out, self.inputs, *since)
        self._report(notes, len(records), len(tables.entity_ids))

    def in_partitions(self, table: "LargeTable", settings: "Settings") -> Outcome:
        from resolver.cli.results import write_results
        from resolver.partitions.steps import pool_at, run

        model = self._model()
        with pool_at(self.how.scheduler) as pool:
            if not pool.sees(table.files):
                note(f"The workers cannot read {table.name}, so it is read here and sent to them.")
                return Outcome.OUT_OF_REACH
            with progress_bar() as progress:
                if (found := run(table, settings, model, pool, progress)) is None:
                    return Outcome.UNDIVIDED
                self.seconds.update(found.seconds)
                with self._writing(found.results.learned.model.aliases, progress, 0.9):
                    notes = [*found.notes, *write_results(found.results, self.out, self.inputs)]
        self._report(notes, len(table), found.results.entity_count)
        return Outcome.WRITTEN

    def _model(self) -> "Model":
        from resolver.aliases import Dictionary
        from resolver.model import Model

        model = Model.default() if self.how.model is None else Model.load(self.how.model)
        given = Dictionary() if self.how.aliases is None else Dictionary.read(self.how.aliases)
        return replace(model, aliases=model.aliases | given)

    @contextmanager
    def _writing(self, aliases: "Dictionary", progress: Progress, done: float) -> Iterator[None]:
        """The aliases and the timings appear only if the block writes the tables."""
        progress("Writing the results", done)
        start, extras = perf_counter(), options.given(self.export_aliases, self.timings)
        with staged(extras, files_of(self.inputs)) as temporaries:
            places = dict(zip(extras, temporaries, strict=True))
            if self.export_aliases is not None:
                aliases.write(places[self.export_aliases])
            yield
            if self.timings is not None:
                seconds = self.seconds | {"write": perf_counter() - start}
                places[self.timings].write_text(json.dumps(seconds, indent=2), encoding="utf-8")

    def _report(self, notes: Sequence[str], records: int, entities: int) -> None:
        for text in notes:
            note(text)
        counts = counted(records, "record"), counted(entities, "entity", "entities")
        note(f"{counts[0]}, {counts[1]}. The results are in {self.out}")
