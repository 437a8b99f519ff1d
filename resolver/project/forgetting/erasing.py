"""Erase removed records and the history from a project's file, for good.

One transaction rewrites what the file says, and the file is then rebuilt so that no free page
holds what it said before. After a kill between the two, the next opening finishes the rebuilding.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np

from resolver.core.wording import counted, listed
from resolver.errors import ResolverError
from resolver.project import folders
from resolver.project.errors import StoreError
from resolver.project.forgetting import erased_parts
from resolver.project.forgetting.erased_values import ErasedValues
from resolver.project.gold import ground_truth
from resolver.project.runs import jobs
from resolver.project.store import (
    baseline,
    checks,
    curators,
    database,
    history,
    ledger,
    parts,
    rows,
    scores,
    search_index,
)
from resolver.project.store.keys import Key
from resolver.project.store.ledger import Approval, Entry, Flag, Ledger, Pin, Verdict
from resolver.project.store.marks import Marks
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Session, State, Step
from resolver.project.views import export_changes, exports, values
from resolver.tables.records import Records

_UNFINISHED = "rebuild"
_WHOLE_SERIES = (Key.REMOVED, Key.REMATCHED, Key.RETIRED, Key.ANCHORS)
_SINCE_RUN = (Key.LINKS, Key.BRIDGES, Key.INDEX_ADDED)
_DROPPED = (Key.SEARCH, Key.REVISED, Key.CHANGES, Key.REVALUED)
_OF_SCORED_RUNS = (
    Key.LAYOUT,
    Key.SETTINGS,
    Key.PROFILES,
    Key.MODEL,
    Key.ALIASES,
    Key.TRAINED_ROWS,
    Key.RUN,
    Key.PROPOSAL,
    Key.CLUSTERING,
)


@dataclass(frozen=True)
class Forgetting:
    """What `forget` erases. `values` are the pinned and confirmed values that no record
    has any more, as (entity id, attribute); the column's rule chooses those again. `exports` counts
    the files that the app wrote beside the project."""

    records: int
    steps: int
    values: tuple[tuple[str, str], ...]
    exports: int = 0

    @property
    def sentence(self) -> str:
        erased = [
            counted(self.records, "removed record"),
            counted(self.steps, "step") + " of history",
        ]
        if self.values:
            own = counted(len(self.values), "pinned or confirmed value")
            erased.append(f"{own} that no record has any more")
        if self.exports:
            erased.append(counted(self.exports, "export") + " in the projects folder")
        return listed(erased)


def preview_forget(state: State) -> Forgetting:
    """What `forget` would erase."""
    found = _erased(state, state.records())
    return _report(state, found, _approvals(state, found))


def forget(session: Session, *, expected: int | None = None) -> Forgetting:
    """Erase removed records, earlier values and the history. Nothing before now can be undone."""
    if (job := jobs.latest(session)) and job.running:
        raise ResolverError("A job is running, with records of its own. Wait for it, or cancel it.")
    with session.writing(expected) as state:
        table = state.records()
        found = _erased(state, table)
        approvals = _approvals(state, found)
        report, entries = _report(state, found, approvals), dict(_entries(state, found, approvals))
        if last := baseline.read(state):
            export_changes.forget_the_rest(state, last, exports.as_baseline(state))
        kept, cleaned = _needed_parts(state), dict(_cleaned_parts(state, table, found))
        step = state.step("forget", f"Forgot {report.sentence}")
        _rewrite(step, table, entries, kept, cleaned)
        _cut_history(step, entries, found)
        database.put(state.db, _UNFINISHED, 1)
        folders.delete_exports(session.path)
    if not finish(session):
        raise StoreError(
            f"The project has forgotten, but another program is reading {session.path.name}, so "
            "the erased values may still be in its log. Close that, and open the project again."
        )
    return report


def is_unfinished(state: State) -> bool:
    return bool(database.get(state.db, _UNFINISHED, 0))


def finish(session: Session) -> bool:
    """Rebuild the file after forgetting. False if a reader is in the way."""
    if not database.compact(session.path):
        return False
    with session.writing() as state:
        database.put(state.db, _UNFINISHED, 0)
    return True


def _erased(state: State, table: Records) -> ErasedValues:
    return ErasedValues(rows.to_erase(state.db, state.layout, state.roster), table)


def _report(state: State, found: ErasedValues, approvals: dict[Approval, Approval]) -> Forgetting:
    marks = state.marks
    cells = {
        (at, it) for at, pins in marks.pins.items() for it in pins if found.show_in(pins[it].value)
    }
    cells |= {
        (at, old[0])
        for at, own in marks.approved.items()
        for old, new in zip(own.cells, approvals.get(own, own).cells, strict=True)
        if old[1] != new[1]
    }
    return Forgetting(
        records=len(found.ids),
        steps=history.last_step(state.db) - history.floor(state.db),
        values=tuple((id_of(at), it) for at, it in sorted(cells)),
        exports=len(folders.written_exports(state.session.path)),
    )


def _entries(
    state: State, found: ErasedValues, approvals: dict[Approval, Approval]
) -> Iterator[tuple[int, Entry]]:
    """The entries in force, by their keys and as they are stored, without erased values."""
    shown = {it for flags in state.marks.flags.values() for it in flags}
    for key, entry in state.ledger.entries.items():
        if isinstance(entry, Pin) and found.show_in(entry.value):
            continue
        if isinstance(entry, Verdict) and checks.is_of_removed(state, entry):
            continue
        if isinstance(entry, Flag):
            if entry not in shown:
                continue
            note = entry.note if entry.changes else found.blanked(entry.note)
            entry = replace(entry, note=note, changes=(("", 0),) if entry.changes else ())
        if isinstance(entry, Approval):
            entry = approvals.get(entry, entry)
        yield key, ledger.renumbered(entry, state.roster.positions_of)


def _approvals(state: State, found: ErasedValues) -> dict[Approval, Approval]:
    """Each approval's replacement: erased values are chosen again, and erased ids are removed."""
    stored = state.ledger.approvals
    going = found.among_chosen((it[1], bool(it[2])) for own in stored.values() for it in own.cells)
    concerned = [
        (approval, np.array(decision.together))
        for decision in state.ledger.decisions
        if decision.confirmed and (approval := stored.get((decision.step, decision.place)))
        if any(it[1] in going or it[2] in found.ids for it in approval.cells)
    ]
    if not concerned:
        return {}
    numbers = state.clustering.entity[[own[0] for _, own in concerned]]
    fresh = values.choose(state, numbers, marks=Marks(Ledger({}), state.clustering))
    merged, cleaned = values.merged_into(state), {}
    for at, (approval, own) in enumerate(concerned):
        records, cells = state.records(own), []
        for name, value, origin, rule in approval.cells:
            if value in going:
                columns = fresh.values, fresh.record_ids, fresh.rules
                value, origin, rule = (str(it[merged.get(name, name)][at]) for it in columns)
            elif origin in found.ids:
                origin = min(records.ids[records.cells[name].to_numpy(object) == value], default="")
            cells.append((name, value, origin, rule))
        cleaned[approval] = replace(approval, cells=tuple(cells))
    return cleaned


def _needed_parts(state: State) -> set[tuple[str, int]]:
    """The name and step of each part that the present state reads."""
    query = "SELECT name, max(step) FROM parts WHERE step <= ? GROUP BY name"
    run, whole = state.run.step if state.run else 0, state.part(Key.CLUSTERING)
    kept = {
        (name, step)
        for name, step in state.db.execute(query, (state.head,))
        if name not in _DROPPED and (step >= run or not name.startswith(Key.MATCHER))
    }
    firsts = dict.fromkeys(_WHOLE_SERIES, 0) | dict.fromkeys(_SINCE_RUN, run)
    for name, first in (firsts | {Key.PATCH: whole.step if whole else 0}).items():
        kept |= {(name, part.step) for part in state.series(name, first)}
    for scored in filter(
        None, (state.run, ground_truth.proposal_run(state), state.part(Key.BASELINES))
    ):
        then = state.at(scored.step)
        kept |= {(name, part.step) for name in _OF_SCORED_RUNS if (part := then.part(name))}
    return kept


def _cleaned_parts(
    state: State, table: Records, found: ErasedValues
) -> Iterator[tuple[tuple[str, int], bytes | None]]:
    """New values, by name and step, for the parts that are made from records."""
    for name, step in _needed_parts(state):
        part = parts.latest(state.db, name, step)
        if part and name in erased_parts.CLEANERS:
            yield (name, step), erased_parts.CLEANERS[Key(name)](part.read(), found)
    if check := state.part(Key.CHECK):
        yield (Key.CHECK, check.step), checks.without_removed(state, check)
    if gold := state.part(Key.GOLD):
        known = ground_truth.read(state)
        yield (
            (Key.GOLD, gold.step),
            ground_truth.pack(state, np.append(known.names, "")[known.labels]),
        )
    if truth := state.part(Key.TRUE_VALUES):
        frame = ground_truth.true_values(state)
        frame = frame[frame.index.isin(ground_truth.read(state).names if state.has_gold else [])]
        stored = {
            "entities": frame.index.tolist(),
            "values": frame.map(found.or_blank).to_dict("list"),
        }
        yield (Key.TRUE_VALUES, truth.step), parts.pack_json(stored)
    if state.run is not None:
        yield from _cleaned_matcher(state, state.run.step, table, found)


def _cleaned_matcher(
    state: State, run: int, table: Records, found: ErasedValues
) -> Iterator[tuple[tuple[str, int], bytes | None]]:
    """The matcher's parts without erased words. Hashes go too, since they can confirm a guess."""
    from resolver.pipeline import Matcher, word_index
    from resolver.pipeline.matcher import limited_to

    matcher, blobs = scores.matcher(state), dict[str, bytes]()
    if isinstance(matcher, Matcher):
        blobs = limited_to(erased_parts.cleaned_table(matcher.fitted, found), table).dump()
        blobs |= word_index.purged(scores.word_index(state))
    elif matcher is not None:
        blobs = erased_parts.cleaned_mentions(matcher, table, found).dump()
    for name, step in _needed_parts(state):
        if name.startswith(Key.MATCHER):
            yield (name, step), None
    for name, data in blobs.items():
        yield (Key.MATCHER + name, run), data
    for part in state.series(Key.INDEX_ADDED, run) if blobs else ():

        def still(positions: np.ndarray, step: int = part.step) -> np.ndarray:
            return np.where(state.roster.unchanged_rows(positions, step) < 0, -1, positions)

        yield (Key.INDEX_ADDED, part.step), word_index.renumbered(part.read(), still).tobytes()


def _rewrite(
    step: Step,
    table: Records,
    entries: dict[int, Entry],
    kept: set[tuple[str, int]],
    cleaned: dict[tuple[str, int], bytes | None],
) -> None:
    state, db = step.before, step.before.db
    rows.keep_only(db, state.layout, state.roster)
    ledger.rewrite(db, entries)
    stored = set(db.execute("SELECT name, step FROM parts"))
    db.executemany("DELETE FROM parts WHERE name = ? AND step = ?", stored - kept)
    for (name, number), data in cleaned.items():
        parts.write(db, name, number, data)
    search_index.add(step, table, state.roster.positions)
    parts.sweep(db)
    db.execute("DELETE FROM jobs")
    curators.release_all(state)


def _cut_history(step: Step, entries: dict[int, Entry], found: ErasedValues) -> None:
    """Delete the log and the earlier steps, but for the summaries of the decisions in force."""
    db, named = step.before.db, {it.step for it in entries.values()}
    earlier = db.execute(
        "SELECT step, summary FROM steps WHERE step < ?", (step.number,)
    ).fetchall()
    db.execute("DELETE FROM steps WHERE step < ?", (step.number,))
    db.execute("DELETE FROM log WHERE line < (SELECT max(line) FROM log)")
    db.execute("UPDATE log SET line = 1")
    for number, summary in earlier:
        if number in named:
            plain = not summary.startswith(("Pinned", "Flagged")) and found.sentences([summary])
            sentence = summary if plain else f"{summary.split()[0]} (the details are forgotten)"
            db.execute("INSERT INTO steps VALUES (?, ?, ?)", (number, uuid4().hex, sentence))
    database.put(db, "floor", step.number)
