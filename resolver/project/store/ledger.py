"""The decisions in force at a step. A decision that is replaced is marked, never removed."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from resolver.constraints.decisions import Decision
from resolver.constraints.implications import Implications
from resolver.core.arrays import Ints, Strings


@dataclass(frozen=True)
class Pin:
    """A curator's value. It stays with the entity's id, or follows `rows` if the id retires."""

    entity: int
    rows: tuple[int, ...]
    attribute: str
    value: str
    step: int


@dataclass(frozen=True)
class Flag:
    """An entity to come back to. It follows the entity as a pin does."""

    entity: int
    rows: tuple[int, ...]
    note: str
    step: int
    changes: tuple[tuple[str, int], ...] = ()
    """If it asks for a review: the id of each record concerned, and the step that changed it."""


@dataclass(frozen=True)
class Skip:
    """A question that the curator does not want to see again."""

    left: int
    right: int
    step: int


@dataclass(frozen=True)
class Opinion(Skip):
    """A second answer on a pair. Like a skip, it ends the question and changes no entity.

    Unless it `agreed` with the decisions before it, it has to be `settled`.
    """

    same: bool
    repeats: bool = False
    """Whether another curator had answered on this very pair."""
    agreed: bool = False
    settled: bool = False


@dataclass(frozen=True)
class Verdict:
    """How the record at a `place` of the latest check counts. Its pairs are a `Decision`."""

    place: int
    outcome: tuple[bool, bool] | None
    """The fields of `Outcome`; None if the curator could not tell."""
    moved: int
    """How many records the judgement put in another entity."""
    step: int


@dataclass(frozen=True)
class Approval:
    """The canonical values, before pins, that the confirmation made at `step` keeps."""

    cells: tuple[tuple[str, str, str, str], ...]
    """For each attribute: its name, the value, the id of the value's record, and the rule."""
    step: int
    place: int = 0
    """The `place` of its confirmation, since one step may confirm several entities."""

    @classmethod
    def of(cls, step: int, at: int, *columns: Mapping[str, Strings]) -> "Approval":
        """From position `at` of the values, the record ids and the rules, each by attribute."""
        cells = [[name, *(str(it[name][at]) for it in columns)] for name in columns[0]]
        return cls(_frozen(cells), step)


Entry = Decision | Pin | Flag | Skip | Verdict | Approval
_KINDS: dict[str, type[Entry]] = {
    "grouping": Decision,
    "pin": Pin,
    "flag": Flag,
    "skip": Skip,
    "opinion": Opinion,
    "verdict": Verdict,
    "approval": Approval,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


class Ledger:
    """The entries in force, oldest first."""

    def __init__(self, entries: Mapping[int, Entry]) -> None:
        self.entries = entries
        self.decisions = [entry for entry in entries.values() if isinstance(entry, Decision)]
        self.pins = [entry for entry in entries.values() if isinstance(entry, Pin)]
        self.flags = [entry for entry in entries.values() if isinstance(entry, Flag)]
        self.skips = [entry for entry in entries.values() if isinstance(entry, Skip)]
        self.opinions = [entry for entry in entries.values() if isinstance(entry, Opinion)]
        self.verdicts = [entry for entry in entries.values() if isinstance(entry, Verdict)]
        self.approvals = {
            (it.step, it.place): it for it in entries.values() if isinstance(it, Approval)
        }

    @cached_property
    def implications(self) -> Implications:
        return Implications(self.decisions)

    def with_approvals(self, entries: Iterable[Entry]) -> set[Entry]:
        """These entries, and the approval of each confirmation among them."""
        found = set(entries)
        keys = {(it.step, it.place) for it in found if isinstance(it, Decision) and it.confirmed}
        return found | {self.approvals[it] for it in keys & self.approvals.keys()}


def renumbered(entry: Entry, numbers: Callable[[Ints], Ints]) -> Entry:
    """The entry with its records numbered anew: from rows to positions, or the reverse."""

    def each(*records: int) -> tuple[int, ...]:
        return tuple(numbers(np.array(records, dtype=np.int64)).tolist())

    if isinstance(entry, Decision):
        judged = tuple((*each(left), *each(right), same) for left, right, same in entry.judged)
        together, apart = each(*entry.together), each(*entry.apart)
        return replace(entry, together=together, apart=apart, judged=judged)  # type: ignore[arg-type]
    if isinstance(entry, Skip):
        left, right = each(entry.left, entry.right)
        return replace(entry, left=left, right=right)
    return replace(entry, rows=each(*entry.rows)) if isinstance(entry, Pin | Flag) else entry


def read(db: sqlite3.Connection, head: int) -> Ledger:
    found = db.execute(
        """SELECT id, kind, body FROM decisions
           WHERE step <= :head AND (withdrawn IS NULL OR withdrawn > :head) ORDER BY id""",
        {"head": head},
    )
    return Ledger({key: _decode(kind, body) for key, kind, body in found})


def ever(db: sqlite3.Connection) -> list[tuple[Entry, int, int | None]]:
    """The entries of all steps, each with the steps that added and withdrew it."""
    found = db.execute("SELECT kind, body, step, withdrawn FROM decisions ORDER BY id")
    return [(_decode(kind, body), step, withdrawn) for kind, body, step, withdrawn in found]


def withdrawn_by(db: sqlite3.Connection, first: int, last: int) -> list[tuple[Entry, int]]:
    """The entries that these steps withdrew, each with its step."""
    query = (
        "SELECT kind, body, withdrawn FROM decisions WHERE withdrawn BETWEEN ? AND ? ORDER BY id"
    )
    return [(_decode(kind, body), step) for kind, body, step in db.execute(query, (first, last))]


def add(
    db: sqlite3.Connection, step: int, entries: Iterable[Entry], withdrawn: int | None = None
) -> None:
    db.executemany(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?)",
        ((step, withdrawn, _NAMES[type(it)], json.dumps(vars(it))) for it in entries),
    )


def rewrite(db: sqlite3.Connection, entries: Mapping[int, Entry]) -> None:
    """For forgetting: these entries take the place of those with their keys, and all others go."""
    stored = db.execute("SELECT id, step FROM decisions").fetchall()
    db.execute("DELETE FROM decisions")
    db.executemany(
        "INSERT INTO decisions VALUES (?, ?, NULL, ?, ?)",
        (
            (key, step, _NAMES[type(entries[key])], json.dumps(vars(entries[key])))
            for key, step in stored
            if key in entries
        ),
    )


def withdraw(db: sqlite3.Connection, step: int, ledger: Ledger, entries: Iterable[Entry]) -> None:
    if leaving := ledger.with_approvals(entries):
        db.executemany(
            "UPDATE decisions SET withdrawn = ? WHERE id = ?",
            ((step, key) for key, entry in ledger.entries.items() if entry in leaving),
        )


def _decode(kind: str, body: str) -> Entry:
    return _KINDS[kind](**{name: _frozen(value) for name, value in json.loads(body).items()})


def _frozen(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return tuple(map(tuple, value)) if value and isinstance(value[0], list) else tuple(value)
