"""Upgrade a project file of an earlier format, with all its history.

All of an upgrade is one transaction, so after a kill the file is wholly in the old format or
wholly in the new one. It adds no step, and leaves the revision as it is.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from resolver.canonical import canonicalize
from resolver.constraints.decisions import Decision
from resolver.project.store import database, history, ledger, parts, rows, seal
from resolver.project.store.keys import Key
from resolver.project.store.ledger import Approval
from resolver.project.store.state import Session, State


def upgrade(session: Session) -> None:
    with session.writing() as state:
        # Read under the write lock: another process may just have done the upgrade.
        was_sealed = database.is_sealed(state.db)
        for version in range(database.format_of(state.db) + 1, database.FORMAT + 1):
            for migrate in _MIGRATIONS[version]:
                migrate(state)
            database.set_format(state.db, version)
        # The transaction itself keeps a seal true that it began with, and would add to a new one.
        if not was_sealed:
            seal.renew(state.db)


def _add_checksums_and_revisions(state: State) -> None:
    """Add the records' checksums and their revisions. Ids need no longer be unique."""
    db = state.db
    db.create_function("checksum_of", 5, rows.checksum)
    for statement in (
        "ALTER TABLE records ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0",
        "UPDATE records SET checksum = checksum_of(position, 0, id, source, cells)",
        "DROP INDEX records_by_id",
        "CREATE INDEX records_by_id ON records (id)",
        """CREATE TABLE revisions (
            position INTEGER NOT NULL, step INTEGER NOT NULL, id TEXT NOT NULL, source TEXT,
            cells TEXT NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (position, step))""",
    ):
        db.execute(statement)


def _index_each_addition_once(state: State) -> None:
    """Keep only each addition's own index entries. Format 1 repeated all since the run."""
    earlier = np.empty(0, "<u8")
    for part in parts.series(state.db, Key.INDEX_ADDED, 0, history.last_step(state.db)):
        entries = np.frombuffer(part.read(), "<u8")
        own = np.setdiff1d(entries, earlier, assume_unique=True)
        parts.write(state.db, Key.INDEX_ADDED, part.step, own.tobytes())
        earlier = entries
    parts.sweep(state.db)


def _approve_confirmed_values(state: State) -> None:
    """Give each confirmation the values that format 1 showed for it, at every step.

    Format 1 chose them afresh from the stored rules, so they could differ from one version of the
    rules, settings or profiles to the next. Undo and redo must show each of those as it was.
    """
    end = history.last_step(state.db) + 1
    confirmations = [
        (entry, added, end if withdrawn is None else withdrawn)
        for entry, added, withdrawn in ledger.ever(state.db)
        if isinstance(entry, Decision) and entry.confirmed
    ]
    keys = (Key.RULES, Key.SETTINGS, Key.PROFILES)
    starts = {part.step for key in keys for part in parts.series(state.db, key, 0, end)}
    spans: list[tuple[Approval, int, int]] = []
    latest: dict[int, int] = {}
    for start, stop in pairwise([*sorted(starts), end]):
        live = [it for it in confirmations if it[1] < stop and it[2] > start]
        approvals = _shown(state.at(stop - 1), [it[0] for it in live]) if live else []
        for approval, (_, added, withdrawn) in zip(approvals, live, strict=True):
            at, until = latest.get(approval.step), min(withdrawn, stop)
            if at is not None and spans[at][0] == approval:
                spans[at] = approval, spans[at][1], until
            else:
                latest[approval.step] = len(spans)
                spans.append((approval, max(added, start), until))
    for approval, first, until in spans:
        ledger.add(state.db, first, [approval], None if until == end else until)


def _shown(state: State, confirmations: Sequence[Decision]) -> list[Approval]:
    groups = [it.together for it in confirmations]
    labels = np.repeat(np.arange(len(groups)), [len(rows) for rows in groups])
    profiles = [it for it in state.profiles if it.name in state.attributes]
    chosen = canonicalize(state.records(np.concatenate(groups)), labels, profiles, state.rules)
    columns = chosen.values, chosen.record_ids(), chosen.rules
    return [Approval.of(it.step, at, *columns) for at, it in enumerate(confirmations)]


def _make_learned_rules_settings(state: State) -> None:
    """Format 1 kept a rule that it learned from pins among the fitted ones, which a run replaces.

    It becomes the column's setting, as an accepted offer does today.
    """
    last, floor = history.last_step(state.db), history.floor(state.db)
    keys = (Key.RULES, Key.SETTINGS)
    steps = {max(it.step, floor) for key in keys for it in parts.series(state.db, key, 0, last)}
    written, changed = {}, False
    for step in sorted(steps):
        then = state.at(step)
        settings = then.settings
        for name, rule in then.rules.fitted.items():
            if rule.reason.startswith("Learned") and name not in then.rules.chosen:
                settings, changed = settings.with_column(name, **rule.as_settings()), True
        if changed:
            written[step] = settings.to_json().encode()
    for step, data in written.items():
        parts.write(state.db, Key.SETTINGS, step, data)


def _fit_the_tables_again(state: State) -> None:
    """Give each run the matcher of today's engine, so that undo still finds one that it can use."""
    db, last, floor = state.db, history.last_step(state.db), history.floor(state.db)
    runs = parts.series(db, Key.MATCHER + "facts", 0, last)
    if state.content.is_text or not runs:
        return
    from resolver.pipeline import word_index
    from resolver.pipeline.refitting import fitted_again

    for facts, end in zip(runs, [*(it.step for it in runs[1:]), last + 1], strict=True):
        # Forgetting has erased the records of earlier steps.
        then, since = state.at(facts.step).roster, state.at(max(facts.step, floor))
        positions = since.roster.positions
        indexed = (positions < then.end) & (since.roster.unchanged_rows(positions, facts.step) >= 0)
        at_run = np.where(indexed, then.rows_of(positions), -1)
        matcher = fitted_again(facts.read(), since.records(), at_run)
        stale = "DELETE FROM parts WHERE step = ? AND name LIKE ? AND name != ?"
        db.execute(stale, (facts.step, f"{Key.MATCHER}%", Key.INDEX_ADDED))
        for name, data in matcher.dump().items():
            parts.write(db, Key.MATCHER + name, facts.step, data)
        for added in parts.series(db, Key.INDEX_ADDED, facts.step, end - 1):
            later = state.at(max(added.step, floor))
            positions = word_index.rows_in(added.read())
            own = later.roster.unchanged_rows(positions, added.step)
            entries = matcher.index_entries(later.records(own[own >= 0]), positions[own >= 0])
            parts.write(db, Key.INDEX_ADDED, added.step, entries)
    parts.sweep(db)


_MIGRATIONS: dict[int, Sequence[Callable[[State], None]]] = {
    2: [_add_checksums_and_revisions, _index_each_addition_once, _approve_confirmed_values],
    3: [_make_learned_rules_settings],
    4: [_fit_the_tables_again],
}
"""For each format, what turns a file of the format before it into one of this format, in order."""
