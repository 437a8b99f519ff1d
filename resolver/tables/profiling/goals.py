"""What should come out of a table: unique records, clean spellings, or matches to a list.

The suggestion reads only the cells, so it can be made before any run and without the engine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from shlex import quote

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.core.kinds import Kind
from resolver.core.wording import counted, listed, quoted
from resolver.settings import Rule, Settings
from resolver.tables.column import Column
from resolver.tables.header_parts import adds_up
from resolver.tables.lining_up import entity_columns, is_grouped, lined_up
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.profiling.guessing import header_hint
from resolver.tables.profiling.ledger_columns import looseness
from resolver.tables.profiling.ledger_headers import name_columns, party_noun
from resolver.tables.profiling.parties import LOOSE, Ledger, variants
from resolver.tables.profiling.partners import best_partners
from resolver.tables.records import Records

LEAST_ROWS, MOST_SOURCES = 20, 3
MOST_COLUMNS = 3
# A column repeats if its mean value has this many rows.
REPEATS = 2
# Of the rows that find a partner in a list, this share find one that another has found already.
CROWDED = 0.1
_NAMES = (Kind.NAME, Kind.ORGANISATION, Kind.TEXT, Kind.CATEGORY, Kind.ADDRESS)
_IDENTIFYING = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.EMAIL, Kind.PHONE)
_EVENTS = (Kind.DATE, Kind.NUMBER, Kind.CODE, Kind.ROW_ID)


class Goal(StrEnum):
    UNIQUE = "unique"
    SPELLINGS = "spellings"
    LIST = "list"
    PARTY = "party"

    @staticmethod
    def of(settings: Settings, profiles: Sequence[ColumnProfile] = ()) -> "Goal":
        """The goal that these settings pursue in a table with these profiles."""
        if settings.reference is not None:
            return Goal.LIST
        if settings.only and (settings.total or (len(settings.only) > 1 and is_grouped(profiles))):
            return Goal.PARTY
        return Goal.SPELLINGS if len(settings.only) == 1 else Goal.UNIQUE

    def starting_from(self, settings: Settings, profiles: Sequence[ColumnProfile]) -> Settings:
        """The settings without what served another goal. Totals would count duplicates twice."""
        if (now := Goal.of(settings, profiles)) is self:
            return settings
        if now in (Goal.SPELLINGS, Goal.PARTY) or is_grouped(profiles):
            for name in [name for name, it in settings.columns.items() if it.rule is Rule.SUM]:
                settings = settings.with_column(name, rule=None)
            settings = replace(settings, only=(), total=(), by=None)
        return replace(settings, reference=None, one_per_source=False, each_row=False)


@dataclass(frozen=True)
class Suggestion:
    """`name` is the column to clean, a party's first column, or the source that is the list."""

    goal: Goal
    reason: str
    name: str | None = None
    details: tuple[str, ...] = ()
    """A party's further columns."""
    sure: bool = True
    """If not, the goal is only offered."""

    @property
    def note(self) -> str:
        """The suggestion as advice for the command line."""
        if self.goal is Goal.PARTY and self.name:
            return f"{self.reason} To group them by it, add {_only([self.name, *self.details])}"
        advice = {
            Goal.SPELLINGS: "For one clean spelling of each, add --only",
            Goal.LIST: "To match each row to that list, add --reference",
        }
        return f"{self.reason} {advice[self.goal]} {quote(self.name)}" if self.name else self.reason


def suggest_goal(records: Records, profiles: Sequence[ColumnProfile]) -> Suggestion:
    """The likeliest goal for a table with these profiles, and why."""
    records = lined_up(records, profiles)
    own = [it for it in profiles if not it.paired_with]
    is_long = len(records) >= LEAST_ROWS
    if is_long and (found := _list(records, own)):
        return found
    if is_grouped(own):
        name, *details = entity_columns(own)
        reason = "The same names come with different amounts or dates, as in a ledger."
        return Suggestion(Goal.PARTY, reason, name, tuple(details))
    return (is_long and (_spellings(records, own) or _party(records, own))) or Suggestion(
        Goal.UNIQUE, "The rows seem to describe things, of which some may be listed twice."
    )


def party_sentence(profiles: Sequence[ColumnProfile]) -> str:
    """What one entity is in a table that is grouped by its party, and what is carried along."""
    columns = entity_columns(profiles)
    noun = next(filter(None, map(party_noun, name_columns(profiles))), "party")
    carried = [quoted(it.name) for it in profiles if not it.evidence and not it.paired_with]
    article, verb = "an" if noun[0] in "aeio" else "a", "is" if len(carried) == 1 else "are"
    said = f"One entity is {article} {noun}: {listed([quoted(it) for it in columns], 8)}."
    return f"{said} {listed(carried, 8)} {verb} carried along." if carried else said


def party_notes(records: Records, profiles: Sequence[ColumnProfile]) -> list[str]:
    """For the command line: the party that was guessed, and the options for another result."""
    own = [it for it in profiles if not it.paired_with]
    ours = set(entity_columns(own))
    parties = Ledger(lined_up(records, profiles), own, Settings()).parties()
    others = [it.columns for it in parties if it.columns[0] not in ours][:1]
    instead = [f"To group by {quoted(it[0])} instead, add {_only(it)}." for it in others]
    return [party_sentence(profiles), " ".join([*instead, "For duplicate rows, add --each-row."])]


def _only(columns: Sequence[str]) -> str:
    return " ".join(f"--only {quote(it)}" for it in columns)


def _party(records: Records, profiles: Sequence[ColumnProfile]) -> Suggestion | None:
    """For a table in doubt: the rows stay as they are, and grouping them is offered."""
    for party in Ledger(records, profiles, Settings()).parties():
        reason = f"The rows may be events, since {quoted(party.columns[0])} repeats in them."
        return Suggestion(Goal.PARTY, reason, party.columns[0], party.columns[1:], sure=False)
    return None


def _list(records: Records, profiles: Sequence[ColumnProfile]) -> Suggestion | None:
    """A source without repeats, in which another's rows find their partners many to one."""
    if records.sources is None:
        return None
    sources, names = pd.factorize(records.sources, sort=True)
    if not 1 < len(names) <= MOST_SOURCES:
        return None
    columns = [records.distinct(it.name) for it in profiles if it.evidence]
    shared = [it for it in columns if len(np.unique(sources[it.counts[it.codes] > 0])) > 1]
    shared = sorted(shared, key=lambda it: (-len(it.values), it.name))[:MOST_COLUMNS]
    if not shared:
        return None
    found = [
        (strength, str(names[source]), reason)
        for source in range(len(names))
        if names[source]
        for strength, reason in _as_list(shared, sources, source)
    ]
    if not found:
        return None
    _, name, reason = max(found)
    return Suggestion(
        Goal.LIST, f"The source {quoted(name)} has no repeated rows, and {reason}.", name
    )


def _as_list(columns: Sequence[Column], sources: Ints, source: int) -> Iterator[tuple[float, str]]:
    """If this source could be the list: how plainly so, and why."""
    listed, others = np.flatnonzero(sources == source), np.flatnonzero(sources != source)
    hashes = np.sum([it.hashes[it.codes[listed]] for it in columns], axis=0, dtype=np.uint64)
    if len(np.unique(hashes)) < 0.995 * len(listed):
        return
    asked, matched, partners = best_partners(columns, others, listed)
    if len(matched) < max(5, 0.1 * asked):
        return
    crowded = float(pd.DataFrame({"source": sources[matched], "row": partners}).duplicated().mean())
    if crowded >= CROWDED and 3 * len(matched) >= asked:
        _, _, back = best_partners(columns, listed, others)
        if pd.Index(back).duplicated().sum() <= len(back) * crowded / 2:
            yield 1 + crowded, "several other rows often resemble the same one of them"
    elif len(listed) >= 4 * len(others):
        yield crowded, "it is far longer than the rest, whose rows are often found in it"


def _spellings(records: Records, profiles: Sequence[ColumnProfile]) -> Suggestion | None:
    """A repeated name with variant spellings, in rows that record events and not things."""
    columns = {it.name: records.distinct(it.name) for it in profiles}
    repeated = {name for name, it in columns.items() if it.counts.sum() >= REPEATS * len(it.values)}
    # A table of payments may describe each one in words. A table of books has titles.
    naming = _IDENTIFYING if any(map(adds_up, columns)) else (*_IDENTIFYING, Kind.TEXT, Kind.LIST)
    for it in profiles:
        is_name = it.evidence and it.kind in naming and header_hint(it.name) != "remark"
        if is_name and it.name not in repeated and 2 * columns[it.name].counts.sum() > len(records):
            return None
        if is_name and it.name_part in ("given", "family"):
            return None
    events = [columns[it.name] for it in profiles if it.kind in _EVENTS]
    names = [
        columns[it.name]
        for it in profiles
        if it.kind in _NAMES and it.name in repeated and header_hint(it.name) != "remark"
        if 2 * columns[it.name].counts.sum() > len(records)
    ]
    if len(profiles) > 1 and not (events and all(_is_loose(it, events) for it in names)):
        return None
    alike, name = max(((variants(it), it.name) for it in names), default=(0, ""))
    if alike < 3:
        return None
    column = columns[name]
    reason = (
        f"Column {quoted(name)} has {counted(len(column.by_frequency), 'spelling')} in "
        f"{counted(int(column.counts.sum()), 'row')}, and many of them look alike."
    )
    beside = " The other columns change from row to row, as in a ledger." * bool(events)
    return Suggestion(Goal.SPELLINGS, reason + beside, name)


def _is_loose(column: Column, events: Sequence[Column]) -> bool:
    """Whether the rows of one name differ in their dates and numbers, as duplicates would not."""
    return bool(np.median([looseness(_keys(column), _keys(it)) for it in events]) >= LOOSE)


def _keys(column: Column) -> Ints:
    return np.where(column.counts[column.codes] > 0, column.codes, -1)
