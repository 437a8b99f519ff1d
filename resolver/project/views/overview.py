"""A project's counts and its log."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.core.wording import listed, quoted
from resolver.project.store import database, history
from resolver.project.store.keys import Key
from resolver.project.store.matching import fingerprint
from resolver.project.store.state import State
from resolver.project.views import money, values
from resolver.tables.lining_up import entity_columns, is_grouped, spelled_column
from resolver.tables.profiling.goals import party_sentence


@dataclass(frozen=True)
class Summary:
    """`merged` counts entities of several records; `undo` and `redo` say what each would do.

    `undo_by` made the step that `undo` would take back, and `undo_action` is its kind in the log.
    `unplaced` counts the records that no run or addition has matched yet.
    """

    name: str
    records: int
    entities: int
    merged: int
    confirmed: int
    flagged: int
    answers: int
    resolved: bool
    unplaced: int
    decisions_since_run: int
    settings_changed: bool
    suggest_one_per_source: bool
    has_gold: bool
    has_baselines: bool
    is_text: bool
    sources: int
    notes: tuple[str, ...]
    run_notes: tuple[str, ...]
    attributes: tuple[str, ...]
    columns: tuple[str, ...]
    id_column: str | None
    source_column: str | None
    undo: str | None
    redo: str | None
    revision: int
    undo_by: str | None
    undo_action: str | None
    carried: tuple[str, ...]
    """The attributes of a table that are not compared."""
    spelled: str | None
    """The column whose spellings are cleaned: the only one compared, with no rule on sources."""
    reference: str | None
    grouped: bool
    """Whether the records are events, such as payments, that are grouped by their party."""
    totals: tuple[str, ...]
    """The columns that are added up."""
    unshown: tuple[str, ...]
    """The attributes that only the events have."""


def summary(state: State) -> Summary:
    """The counts and facts that a page's header needs."""
    layout, marks, decisions = state.layout, state.marks, state.ledger.decisions
    run, opinions = state.run.json() if state.run else {}, state.ledger.opinions
    at_run = state.at(state.run.step) if state.run else state
    learned_up_to, text = run.get("read_at_step", 0), state.content.is_text
    linking = state.settings.reference is not None or state.settings.one_per_source
    undoable = state.head > history.floor(state.db)
    last = history.steps(state.db, state.head, state.head)[0] if undoable else None
    return Summary(
        name=database.get(state.db, "name"),
        records=layout.count,
        entities=len(state.clustering.numbers),
        merged=int((state.clustering.sizes > 1).sum()),
        confirmed=len(marks.confirmed),
        flagged=len(marks.flags),
        answers=sum(it.answered for it in decisions) + sum(it.repeats for it in opinions),
        resolved=bool(run),
        unplaced=int(np.isnan(state.clustering.confidence).sum()),
        decisions_since_run=len({it.step for it in decisions if it.step > learned_up_to}),
        settings_changed=fingerprint(at_run) != fingerprint(state),
        suggest_one_per_source=bool(
            run.get("suggest_one_per_source")
            and not (state.settings.one_per_source or state.settings.reference)
        ),
        has_gold=state.has_gold,
        has_baselines=state.part(Key.BASELINES) is not None,
        is_text=state.content.is_text,
        sources=len(source_names(state)),
        run_notes=tuple(run.get("notes", ())),
        notes=tuple(state.required(Key.NOTES).json()),
        attributes=tuple(state.attributes),
        columns=tuple(layout.columns),
        id_column=layout.id_column,
        source_column=layout.source_column,
        undo=last.summary if last else None,
        undo_by=last.who if last else None,
        undo_action=last.action if last else None,
        redo=history.summary_of(state.db, state.head + 1),
        revision=state.revision,
        carried=() if text else tuple(it for it in state.attributes if it not in state.evidence),
        spelled=None if text or linking else spelled_column(state.profiles),
        reference=state.settings.reference,
        grouped=is_grouped(state.profiles),
        totals=tuple(money.totalled(state)),
        unshown=tuple(values.unshown(state)),
    )


def entity_meaning(state: State) -> str:
    """What one entity is in this project, in a sentence or two."""
    if state.content.is_text:
        return "One entity is a person, organisation, place or thing that the documents mention."
    if is_grouped(state.profiles):
        return party_sentence(state.profiles)
    columns = listed([quoted(it) for it in entity_columns(state.profiles)], 8) or "no column"
    if (reference := state.settings.reference) is not None:
        return (
            f"One entity is a row of the list {quoted(reference)} with the records that mean it, "
            f"or a thing that is not in that list. Records are compared by {columns}."
        )
    if spelled_column(state.profiles) and not state.settings.one_per_source:
        return f"One entity is one value of {columns}, however it is spelled."
    once = " No source lists it twice." * state.settings.one_per_source
    return f"One entity is one thing that the records describe, compared by {columns}.{once}"


def source_names(state: State) -> list[str]:
    """The sources that records come from."""
    return [name for name in state.layout.sources or () if name]


def log(state: State, offset: int = 0, limit: int | None = None) -> pd.DataFrame:
    """What was done, when and by whom, the latest first. Undone steps stay, marked as such."""
    return history.lines(state.db, state.head, offset, limit)


def log_length(state: State) -> int:
    """The number of lines in the log."""
    return history.length(state.db)


def steps_since_run(state: State) -> list[history.Done]:
    """The latest run and each step after it: who made it, its action and its summary.

    Empty if the run can no longer be taken back.
    """
    if state.run is None or state.run.step <= history.floor(state.db):
        return []
    return history.steps(state.db, state.run.step, state.head)
