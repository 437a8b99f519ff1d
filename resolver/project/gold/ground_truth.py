"""Store and read a project's gold labels and true values. No run reads them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.headers import find_column
from resolver.core.wording import counted, quoted
from resolver.errors import InputError
from resolver.project.decisions.configuration import change_settings
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.parts import Part
from resolver.project.store.state import Session, State, Step
from resolver.settings import Settings
from resolver.tables.frames import as_pandas
from resolver.tables.gold import (
    gold_entities,
    mismatch_warning,
    number_entities,
    read_canonical,
    read_gold,
    without_unknown,
)
from resolver.tables.gold_marks import marked
from resolver.tables.reading import File
from resolver.tables.writing.files import table_bytes

Given: TypeAlias = "pd.DataFrame | pd.Series[Any] | Mapping[Any, Any] | File"


@dataclass(frozen=True)
class GoldInfo:
    """`seen_by_run`: the gold column was still evidence in the latest run, so resolve again."""

    records: int
    entities: int
    coverage: float
    column: str | None
    trained_records: int
    held_out_records: int
    seen_by_run: bool
    has_true_values: bool
    warnings: tuple[str, ...] = ()
    """Each reason to doubt the scores, such as gold that has reached what is scored against it."""
    mixed_entities: int = 0
    """Entities with both held-out and trained-on records, a mistake that neither side scores."""


@dataclass(frozen=True, eq=False)
class Gold:
    """A label per record, -1 where none is known, and each label's id."""

    labels: Ints
    names: Strings


@lru_cache(maxsize=2)
def read(state: State) -> Gold:
    if column := state.gold_column:
        entities = state.column(column).str.strip().to_numpy(object)
    elif part := state.part(Key.GOLD):
        stored = part.arrays()["entity"]
        entities = np.append(stored, "")[np.minimum(state.roster.positions, len(stored))]
    else:
        raise InputError("The project has no gold yet. Load it from a file or a column.")
    return Gold(*number_entities(without_unknown(entities)))


def trained(state: State, run: Part | None = None) -> Bools:
    """Per record, whether a run's model was fitted on its gold entity; by default the latest's."""
    seen = np.zeros(state.layout.end, dtype=bool)
    if run := run or state.run:
        rows, model = map(state.at(run.step).part, (Key.TRAINED_ROWS, Key.MODEL))
        if rows is not None and model is not None and model.step == rows.step:
            seen[rows.arrays()["row"]] = True
        if model is not None and (marks := model.json().get("trained_on")):
            seen[state.roster.positions[_marked(state, tuple(marks))]] = True
    labels = read(state).labels
    return np.isin(labels, labels[seen[state.roster.positions]]) & (labels >= 0)


@lru_cache(maxsize=2)
def _marked(state: State, marks: tuple[str, ...]) -> Bools:
    return marked(state.records(), marks)


def info(state: State) -> GoldInfo | None:
    """How much the gold covers, and how much of it the model has seen. None without gold."""
    if not state.has_gold:
        return None
    gold, column = read(state), state.gold_column
    was_seen, entity = trained(state), state.clustering.entity
    known, seen = int((gold.labels >= 0).sum()), int(was_seen.sum())
    return GoldInfo(
        records=known,
        entities=len(gold.names),
        coverage=known / max(state.layout.count, 1),
        column=column,
        trained_records=seen,
        held_out_records=known - seen,
        seen_by_run=state.run is not None and column in state.run.json()["evidence"],
        has_true_values=state.part(Key.TRUE_VALUES) is not None,
        warnings=tuple(_warnings(state, known, seen)),
        mixed_entities=len(
            np.intersect1d(entity[was_seen], entity[(gold.labels >= 0) & ~was_seen])
        ),
    )


def proposal_run(state: State) -> Part | None:
    """The latest run that had no decisions to learn from."""
    unaided = [run for run in state.series(Key.RUN) if not run.json()["had_decisions"]]
    return unaided[-1] if unaided else None


def _warnings(state: State, known: int, seen: int) -> Iterator[str]:
    matched = state.part(Key.GOLD) and state.part(Key.GOLD_MATCHED)
    if matched and (warning := mismatch_warning(*matched.json())):
        yield warning
    if state.run is None:
        return
    column, proposal = state.gold_column, proposal_run(state)
    if column in state.run.json()["evidence"]:
        yield "The gold column was evidence in the last run, so these scores flatter it."
    if seen and seen == known:
        yield "The model was trained on all the gold. Nothing is held out: the scores flatter it."
    if proposal is not None and proposal.step != state.run.step:
        if column in proposal.json()["evidence"]:
            yield "The proposal was made while the gold column was evidence: its scores flatter it."
        if (trained(state, proposal) & ~trained(state)).any():
            yield "The proposal's model was trained on some of this gold: its scores flatter it."
    if (baselines := state.part(Key.BASELINES)) and column in state.at(baselines.step).evidence:
        yield "The baselines ran while the gold column was evidence. Run them again."


def set_gold(session: Session, gold: Given, *, expected: int | None = None) -> None:
    """The true entity of some or all records: a file, a frame, or a mapping by record id."""
    if isinstance(gold, pd.Series | Mapping):
        pairs = pd.Series(gold)
        gold = pd.DataFrame({"record_id": pairs.index, "entity_id": pairs.array})
    named = read_gold(_as_file(gold, "gold"))
    with session.writing(expected) as state:
        entities = gold_entities(named, np.array(state.record_ids(), dtype=object))
        found = int((without_unknown(entities) != "").sum())
        summary = f"Loaded gold for {counted(found, 'record')}"
        matched = int((entities != "").sum())
        if lacking := len(named) - matched:
            summary += f"; it names {lacking:,} more that the project lacks"
        step = state.step("gold", summary)
        step.put(Key.GOLD, pack(state, entities))
        step.put_json(Key.GOLD_MATCHED, [len(named), matched])
        step.put(Key.GOLD_COLUMN, None)


def pack(state: State, entities: Strings) -> bytes:
    """The stored form of each row's gold entity."""
    return parts.pack(entity=pa.array(state.roster.spread(entities, ""), pa.large_string()))


def set_gold_column(session: Session, column: str, *, expected: int | None = None) -> None:
    """Take the gold from a column, which stops being evidence."""
    with session.reading() as state:
        name = find_column(state.layout.columns, column)
        if not (without_unknown(state.column(name).to_numpy(object)) != "").any():
            raise InputError(f"Column {quoted(name)} is empty, so it cannot be the gold.")

    def ignoring(state: State) -> Settings:
        return replace(state.settings, ignore=tuple(dict.fromkeys([*state.settings.ignore, name])))

    def record(step: Step) -> None:
        step.put_json(Key.GOLD_COLUMN, name)
        step.put(Key.GOLD, None)

    change_settings(
        session, ignoring, expected, f"Took the gold from column {quoted(name)}", record
    )


def clear_gold(session: Session, *, expected: int | None = None) -> None:
    """Remove the gold. A gold column stays ignored, since it still gives the answers away."""
    with session.writing(expected) as state:
        step = state.step("gold", "Removed the gold")
        for name in (Key.GOLD, Key.GOLD_COLUMN, Key.TRUE_VALUES):
            step.put(name, None)


def set_true_values(
    session: Session, values: pd.DataFrame | File, *, expected: int | None = None
) -> None:
    """The true attributes of gold entities, by `entity_id`."""
    with session.writing(expected) as state:
        truth = read_canonical(_as_file(values, "true values"), state.attributes)
        if not truth.index.isin(read(state).names).any():
            raise InputError("The true values name no entity of the gold. Check their entity_id.")
        stored = {"entities": truth.index.tolist(), "values": truth.to_dict("list")}
        state.step("gold", f"Loaded true values ({len(truth):,})").put_json(Key.TRUE_VALUES, stored)


def true_values(state: State) -> pd.DataFrame:
    """The true attributes, indexed by gold entity id."""
    part = state.part(Key.TRUE_VALUES)
    if part is None:
        raise InputError("The project has no true values yet. Load them from a file.")
    stored = part.json()
    return pd.DataFrame(stored["values"], index=stored["entities"])


def _as_file(given: Any, name: str) -> File:
    """A frame as a Parquet file, so that frames and files get the same checks."""
    if isinstance(frame := as_pandas(given), pd.DataFrame):
        frame = frame.reset_index(drop=not frame.index.name or frame.index.name in frame)
        return f"{name}.parquet", table_bytes(frame, "parquet")
    file: File = given
    return file
