"""Resolve a table in one call."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.aliases import Dictionary
from resolver.canonical import Canonical, canonicalize, fit_rules
from resolver.canonical.result_tables import TABLES, tables_of
from resolver.canonical.results import Results, entity_ids
from resolver.constraints.causes import joining_rule, parting_rule
from resolver.constraints.clashes import clash_notes
from resolver.core.memory import release_unused
from resolver.core.progress import Progress, silent
from resolver.errors import InputError
from resolver.model import Model
from resolver.pipeline import Explanation, Resolution, run
from resolver.settings import Settings
from resolver.tables.alias_rows import frame_records
from resolver.tables.changes import CHANGES, Digests
from resolver.tables.databases.database import Database
from resolver.tables.earlier_result import NO_VALUES, changes_since, earlier_digests
from resolver.tables.frames import AnyFrame
from resolver.tables.lining_up import entity_columns, is_grouped, spelled_column
from resolver.tables.previous import LAST_ID, Previous, last_id
from resolver.tables.profiling.goals import Goal, Suggestion, party_notes, suggest_goal
from resolver.tables.records import Records
from resolver.tables.texts import TYPE
from resolver.tables.writing.destinations import ToDatabase


@dataclass(frozen=True, eq=False)
class Result:
    """The entities of a table.

    Each file that `resolver resolve` writes is a DataFrame here, under the same name: `clusters`,
    `entities`, `records`, `provenance`, `other_values` and the rest of `canonical.results.TABLES`.
    """

    table: Records
    resolution: Resolution
    canonical: Canonical
    settings: Settings = field(default_factory=Settings)
    previous: Previous | None = None
    earlier: Digests | None = None
    """What the tables of the `previous` result held."""
    read_from: Database | None = None

    @cached_property
    def tables(self) -> Results:
        """All the result tables; each is also an attribute of this result."""
        if self.previous is None:
            ids = entity_ids(np.arange(1, self.canonical.entities.count + 1))
        else:
            ids = pa.array(self.previous.ids(self.canonical.entities.labels), TYPE)
        return Results(self.canonical, ids, self.resolution.confidence, self.settings)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The entities that are not as they were in the `previous` result."""
        if self.previous is None or self.earlier is None:
            raise AttributeError("changes")
        compared = self._all_tables(self.earlier)
        return changes_since(self.earlier, self.previous.entities, compared)

    @cached_property
    def last_id(self) -> str:
        """The highest entity id that this result, or one before it, has given."""
        return last_id(self.tables.table("clusters")["entity_id"].to_numpy(object), self.previous)

    def to_database(self, url: str, prefix: str = "") -> list[str]:
        """Write every table as `<prefix><name>`, all or none. Returns notes on renamed columns."""
        tables = self._all_tables() | ({CHANGES: self.changes} if self.earlier else {})
        return ToDatabase(url, prefix).write(tables, [self.read_from] if self.read_from else [])

    def _all_tables(self, among: Iterable[str] = TABLES) -> dict[str, pd.DataFrame]:
        return {it: self.tables.table(it) for it in tables_of(self.tables.shape) if it in among}

    @property
    def notes(self) -> tuple[str, ...]:
        """What the run assumed, which rules gave way, and whether another goal would fit better."""
        advice = (self.suggestion.note,) if self.suggestion else ()
        profiles, kept = self.resolution.profiles, self.previous.notes if self.previous else ()
        is_guessed = is_grouped(profiles) and not self.settings.only
        party = party_notes(self.table, profiles) if is_guessed else ()
        unknown = (
            [NO_VALUES]
            if self.earlier and {"entities", "provenance"}.isdisjoint(self.earlier)
            else []
        )
        return *party, *self.resolution.notes, *kept, *unknown, *advice

    @property
    def advice(self) -> tuple[str, ...]:
        """For the command line: an option that the result itself suggests."""
        if self.resolution.suggest_one_per_source and not self.suggestion:
            return (
                "No source seems to list an entity twice. If that is so, add --one-per-source.",
            )
        return ()

    @property
    def entity_columns(self) -> list[str]:
        """The columns that were taken to say what an entity is."""
        return list(entity_columns(self.resolution.profiles))

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """Another goal that the table suggests, unless the run was told what to do."""
        settings, profiles = self.settings, self.resolution.profiles
        if settings.only or settings.reference is not None or settings.one_per_source:
            return None
        found = suggest_goal(self.table, profiles)
        if found.goal is not Goal.LIST and (settings.each_row or is_grouped(profiles)):
            return None
        is_done = found.goal is Goal.SPELLINGS and found.name == spelled_column(profiles)
        return None if found.goal is Goal.UNIQUE or is_done else found

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name == CHANGES:
            raise AttributeError("A result has no attribute 'changes': it needs a previous result")
        if name not in TABLES or (TABLES[name].needs and name not in tables_of(self.tables.shape)):
            needs = f": it needs {TABLES[name].needs}" if name in TABLES else ""
            raise AttributeError(f"A result has no attribute {name!r}{needs}")
        frame = self.tables.table(name)
        if self.previous is not None:
            frame.attrs[LAST_ID] = self.last_id
        return frame

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *TABLES]

    def explain(self, record: object, other: object = None) -> Explanation:
        """Why a record does or does not match another record or, by default, its own entity."""
        row, labels = self._row(record), self.resolution.labels
        if other is not None:
            others = np.array([self._row(other)])
        else:
            others = np.setdiff1d(np.flatnonzero(labels == labels[row]), row)
            if not len(others):
                raise InputError(f"Record {record} is alone in its entity: name another record.")
        these, those = self.table.take(np.array([row])), self.table.take(others)
        found = self.resolution.matcher.explain(these, those)
        rules = self.resolution.profiles, self.settings
        if labels[row] == labels[others[0]]:
            cause = joining_rule(these, those, *rules)
        else:
            these, those = (
                self.table.take(np.flatnonzero(labels == labels[it])) for it in (row, others[0])
            )
            cause = parting_rule(these, those, *rules)
        return replace(found, sentence=f"{cause.sentence} {found.sentence}") if cause else found

    def _row(self, record: object) -> int:
        rows = np.flatnonzero(self.table.ids == str(record))
        if not len(rows):
            raise InputError(f"There is no record {record}.")
        return int(rows[0])


def resolve(
    frame: AnyFrame,
    id: str | None = None,
    source: str | None = None,
    one_per_source: bool = False,
    *,
    ignore: Iterable[str] | str = (),
    reference: str | None = None,
    map: Mapping[str, str] | None = None,
    only: Iterable[str] | str = (),
    must_agree: Iterable[str] | str = (),
    always_same: Iterable[str] | str = (),
    other_names: Iterable[str] | str | None = None,
    each_row: bool = False,
    total: Iterable[str] | str = (),
    by: str | None = None,
    previous: "Result | AnyFrame | str | Path | None" = None,
    settings: Settings | None = None,
    model: Model | str | Path | None = None,
    aliases: Dictionary | str | Path | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Group a table's records into entities, and choose each entity's values.

    Without `id`, records are numbered from 1. `one_per_source` says that no value of the
    `source` column lists an entity twice. `reference` names a source whose rows never merge, and
    `map` says which of their headers is which of ours. With `only`, those columns alone are
    compared. Records never merge if they differ in a column of `must_agree`, and always do if they
    are equal in one of `always_same`. Entities keep the ids of a `previous` result, or of its
    `clusters` or `records` table. A ledger is grouped by its party, unless `each_row` asks for
    duplicate rows. The columns of `total` are added up for each entity and each value of `by`.
    `other_names` are the columns of aliases, where the guess is wrong.
    """
    settings = (
        (settings or Settings())
        .with_options(one_per_source, ignore, reference, map, only, must_agree, always_same)
        .with_options(other_names=other_names, each_row=each_row, total=total, by=by)
    )
    records = frame_records(frame, id, source, settings.reference)
    earlier = previous.records if isinstance(previous, Result) else previous
    result = resolve_records(
        records,
        settings,
        previous=None if earlier is None else Previous.read(earlier, records),
        model=Model.load(model) if isinstance(model, str | Path) else model,
        aliases=Dictionary.read(aliases) if isinstance(aliases, str | Path) else aliases,
        scheduler=scheduler,
        progress=progress,
    )
    if isinstance(previous, Result) and result.previous is not None:
        result = replace(
            result, earlier=earlier_digests(result.previous, (), previous._all_tables())
        )
    return replace(result, read_from=frame) if isinstance(frame, Database) else result


def resolve_records(
    records: Records,
    settings: Settings,
    *,
    previous: Previous | None = None,
    model: Model | None = None,
    aliases: Dictionary | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """As `resolve`, for records that are already read."""
    settings = settings.for_columns(records.cells.columns)
    if previous is None and settings.previous is not None:
        previous = Previous.read(settings.previous, records)
    found = run(
        records,
        settings,
        model=model,
        aliases=aliases,
        progress=lambda stage, done: progress(stage, 0.9 * done),
        scheduler=scheduler,
    )
    progress("Choosing canonical values", 0.9)
    began = perf_counter()
    release_unused(len(records))
    rules = fit_rules(records, found.labels, found.profiles, settings, costs=found.model.costs)
    canonical = canonicalize(records, found.labels, found.profiles, rules)
    found = replace(
        found,
        seconds={**found.seconds, "canonical": perf_counter() - began},
        notes=(*found.notes, *clash_notes(records, found.profiles, settings, found.labels)),
    )
    progress("Choosing canonical values", 1)
    earlier = None if previous is None else earlier_digests(previous, TABLES)
    return Result(records, found, canonical, settings, previous, earlier)
