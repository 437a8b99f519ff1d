"""Store an addition, a refresh or a removal as one step."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

import numpy as np

from resolver.core.arrays import Ints
from resolver.core.progress import Progress
from resolver.core.wording import counted, places
from resolver.errors import InputError
from resolver.project.store import ledger, parts, rows, search_index
from resolver.project.store.keys import Key
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Session, State, Step
from resolver.project.updates.amending import amend
from resolver.project.updates.batches import stacked
from resolver.project.updates.placing import Placed, Update, place
from resolver.project.updates.restoring import restore
from resolver.project.views import change_reports
from resolver.project.views.change_reports import Changes
from resolver.tables import limits


def apply(
    session: Session,
    action: str,
    read: Callable[[State], Update],
    progress: Progress,
    expected: int | None,
) -> Changes:
    """The work is done without holding the project, and again if that has changed meanwhile.

    With `expected`, a change meanwhile raises `Stale` instead.
    """
    while True:
        with session.reading() as state:
            state.expect(expected)
            progress("Reading the records", 0.0)
            update = read(state)
            if not update:
                unchanged = state.clustering.entity
                report = change_reports.between(action, unchanged, unchanged)
                return change_reports.labelled(state, replace(report, notes=update.notes))
            check(state, update)
            placed = place(state, update, progress, close_confirmed=action == "refresh")
        progress("Saving", 0.9)
        with session.writing(expected) as now:
            if now.revision == state.revision:
                return commit(now, action, update, placed)


def check(state: State, update: Update) -> None:
    count = state.layout.count + len(update.new) - len(update.removed)
    limits.check_shape("The project", rows=count)
    if not count:
        raise InputError("That would leave no record. To be rid of them all, delete the project.")


def commit(
    state: State, action: str, update: Update, placed: Placed, also: Mapping[str, bytes] = {}
) -> Changes:
    before, entity = state.clustering.entity, placed.entity
    notes = update.notes
    if action == "add" and placed.kept_out:
        notes += (
            f"New spellings in {counted(len(placed.kept_out), 'record')} resemble confirmed "
            "entities, and stay outside them until you answer the questions about them.",
        )
        placed = replace(placed, kept_out={})
    amendments = amend(state, update, placed, deliberate=action == "remove")
    amendments = restore(state, update, placed, amendments)
    back = placed.returning
    if back and (count := int((entity[back.rows] == back.entity).sum())):
        notes += (f"Back in the entities that they had before: {counted(count, 'record')}.",)
    report = replace(
        change_reports.between(action, before, entity, placed.questions),
        records_changed=len(update.changed),
        to_review=tuple(map(id_of, amendments.to_review)),
        notes=notes,
    )
    step = state.step(action, _summary(state, update, report))
    _store_records(step, update)
    step.assign(placed.patch, placed.rows)
    step.use_up(int(before[update.removed].max(initial=0)))
    moving = placed.batch[placed.batch < len(before)]
    vacating = moving[~np.isin(before[moving], entity)]
    step.retire(before[vacating], entity[vacating])
    step.withdraw(amendments.withdrawn)
    step.decide(*amendments.added)
    if back:  # They are never in force, and wait for the other records that they name.
        ledger.add(state.db, step.number, back.waiting, withdrawn=step.number)
    if len(placed.batch):
        batch, anchors = map(state.roster.positions_of, (placed.batch, placed.anchors))
        step.put(Key.ANCHORS, parts.pack(position=batch, anchor=anchors))
    for name, data in {**placed.stored, **update.stored, **also}.items():
        step.put(name, data)

    after = State(state.session, state.db)
    joined = state.marks.confirmed.keys() & set(entity[placed.batch].tolist())
    if joined:
        ended = sorted(joined - after.marks.confirmed.keys())
        report = replace(report, unconfirmed=tuple(map(id_of, ended)))
    if action != "add":
        lasting = np.intersect1d(placed.patch.numbers, state.clustering.numbers)
        revalued = change_reports.differing_values(state, after, lasting)
        step.put(Key.REVALUED, parts.pack(entity=revalued))
        report = replace(report, values_changed=len(revalued))
    step.put_json(Key.CHANGES, report.to_dict())
    return change_reports.labelled(after, report)


def _summary(state: State, update: Update, report: Changes) -> str:
    if report.action == "refresh":
        return f"Refreshed: {report.records_sentence}"
    if report.action == "add":
        return f"Added {counted(len(update.new), 'record')}: {report.sentence}"
    return f"Removed {places('record', state.record_ids(update.removed))}"


def _store_records(step: Step, update: Update) -> None:
    state, layout = step.before, step.before.layout
    positions_of = state.roster.positions_of
    added, changed = layout.end + np.arange(len(update.new)), positions_of(update.changed)
    rows.append(state.db, update.new, layout.end)
    rows.revise(state.db, update.later, changed, step.number)
    written = stacked(update.later, update.new)
    if len(written):
        search_index.add(step, written, np.append(changed, added))
    listed: dict[Key, Ints] = {
        Key.REMOVED: positions_of(update.removed),
        Key.REVISED: changed,
        Key.REMATCHED: positions_of(update.rematched(state)),
    }
    for name, positions in listed.items():
        if len(positions):
            step.put(name, parts.pack(position=positions.astype(np.int32)))
    later = replace(
        layout,
        count=layout.count + len(update.new) - len(update.removed),
        removed=layout.removed + len(update.removed),
        sources=_sources(state, update),
    )
    step.put_json(Key.LAYOUT, asdict(later))


def _sources(state: State, update: Update) -> list[str] | None:
    """The distinct sources afterwards. The table is read only if one of them may be gone."""
    known = state.layout.sources
    if known is None or update.new.sources is None or update.later.sources is None:
        return None
    moved = update.changed[update.earlier.sources != update.later.sources]
    if len(leaving := np.append(moved, update.removed)):
        known = list(set(np.delete(state.sources, leaving)))
    return sorted({*known, *update.later.sources, *update.new.sources})
