"""Settings and column rules. Each change is a step like any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from resolver.constraints import clashes
from resolver.constraints.sources import check_sources
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.decisions.entity_meaning import changes_meaning, start_afresh
from resolver.project.store import parts
from resolver.project.store.clustering import evenly
from resolver.project.store.keys import Key
from resolver.project.store.matching import for_matching
from resolver.project.store.numbering import entity_ids
from resolver.project.store.rows import Layout
from resolver.project.store.state import Session, State, Step
from resolver.project.views import values
from resolver.project.views.offers import rule_offers
from resolver.settings import Rule, Settings
from resolver.tables.lining_up import entity_columns, is_grouped
from resolver.tables.profile import (
    ColumnProfile,
    check_compared,
    check_totals,
    profile,
    without_guessed_party,
)
from resolver.tables.records import Records

PREVIEWED_ENTITIES = 500


@dataclass(frozen=True, eq=False)
class ColumnPreview:
    """Of `examined` entities with differing values, `changed` would get another canonical one."""

    examined: int
    changed: int
    examples: pd.DataFrame
    other_columns: tuple[str, ...] = ()
    """The columns of the same group or set in which values would change too."""


def configure(session: Session, settings: Settings, *, expected: int | None = None) -> None:
    """Replace the settings. Rules and costs apply at once, the rest from the next run."""
    change_settings(session, lambda _: settings, expected)


def configure_column(
    session: Session, /, attribute: str, *, expected: int | None = None, **changes: Any
) -> None:
    """Change fields of one column's `ColumnSettings`; None goes back to the guess."""
    change_settings(session, lambda state: state.settings_with(attribute, changes), expected)


def set_threshold(session: Session, threshold: float, *, expected: int | None = None) -> None:
    """Match more strictly (higher) or more loosely from the next run on."""
    change_settings(session, lambda state: replace(state.settings, threshold=threshold), expected)


def change_settings(
    session: Session,
    change: Callable[[State], Settings],
    expected: int | None,
    summary: str | None = None,
    also: Callable[[Step], None] | None = None,
) -> None:
    """Store changed settings. Profiling reads the whole table, so it runs before the write."""
    while True:
        with session.reading() as state:
            state.expect(expected)
            old = state.settings
            new = checked(change(state), state.layout, state.gold_column)
            if new.each_row and is_grouped(state.profiles) and new.only == old.only:
                new = replace(new, only=())
            profiles = None
            if _for_profiles(new) != _for_profiles(old):
                profiles = _profiles(state.records(), new)
            elif set(new.total) - set(old.total):
                check_totals(state.records(), new)
            afresh = profiles is not None and changes_meaning(state, new, profiles)
        if new == old and also is None:
            return
        with session.writing(expected) as now:
            if now.revision != state.revision:
                continue
            said = summary or _described(old, new)
            if afresh and now.ledger.entries:
                said += ", which withdrew the decisions on the earlier entities"
            step = now.step("settings", said, settings=new.to_dict())
            step.put(Key.SETTINGS, new.to_json().encode())
            if profiles is not None:
                step.put(Key.PROFILES, _packed(profiles))
            if afresh:
                start_afresh(step)
            if also is not None:
                also(step)
            return


def checked(settings: Settings, layout: Layout, gold: str | None) -> Settings:
    """Settings in the table's own spelling, under which a gold column is never evidence."""
    settings = settings.for_columns(layout.columns)
    if settings.one_per_source and layout.sources is None:
        raise InputError("One record per source needs sources: a source column, or several files.")
    known = {source.strip().casefold() for source in layout.sources or ()}
    for column in settings.columns.values():
        wanted = column.sources if column.rule is Rule.PREFERRED_SOURCE else None
        if wanted and known.isdisjoint(source.strip().casefold() for source in wanted):
            raise InputError(f"The project has no source {quoted(wanted[0])} to prefer.")
    used = (*settings.only, *settings.must_agree, *settings.always_same)
    if gold in (*used, *(settings.other_names or ())):
        raise InputError(f"Column {quoted(gold)} is the gold, and cannot be used for matching.")
    if gold is not None and gold not in settings.ignore:
        settings = replace(settings, ignore=(*settings.ignore, gold))
    return settings


def withdraws_decisions(state: State, settings: Settings) -> bool:
    """Whether `configure` would withdraw decisions, as these settings change what an entity is."""
    new = checked(settings, state.layout, state.gold_column)
    if not state.ledger.entries or new.only == state.settings.only:
        return False
    return changes_meaning(state, new, _profiles(state.records(), new))


def _packed(profiles: Sequence[ColumnProfile]) -> bytes:
    return parts.pack_json([one.to_dict() for one in profiles])


def _profiles(records: Records, settings: Settings) -> tuple[ColumnProfile, ...]:
    """The columns' profiles. Raises InputError if the settings leave no column to compare."""
    check_sources(records, settings)
    profiles = profile(records, without_guessed_party(settings))
    check_compared(profiles, settings)
    return profiles


def first_profiles(records: Records, settings: Settings) -> tuple[Settings, bytes]:
    """A new project's settings and stored profiles.

    A ledger's party is guessed only here and kept as `only`, so later records cannot change it.
    """
    check_sources(records, settings)
    profiles = profile(records, settings)
    if is_grouped(profiles) and not settings.only:
        settings = replace(settings, only=entity_columns(profiles))
    return settings, _packed(profiles)


def preview_column(
    state: State, /, attribute: str, limit: int = 20, **changes: Any
) -> ColumnPreview:
    """What another rule or other costs would do to a column, on a sample of the entities."""
    name, clustering = state.attribute(attribute), state.clustering
    numbers = evenly(np.flatnonzero(clustering.sizes > 1), PREVIEWED_ENTITIES)
    rules = state.rules.with_settings(state.settings_with(name, changes))
    before, after = values.choose(state, numbers), values.choose(state, numbers, rules=rules)
    both = pd.DataFrame(
        {
            "entity_id": entity_ids(numbers),
            "before": before.values[name],
            "after": after.values[name],
        }
    )
    changed = both[both["before"] != both["after"]].reset_index(drop=True)
    differ = {it: before.values[it] != after.values[it] for it in before.values}
    examined = int((before.disputed[name] | differ[name]).sum())
    others = tuple(it for it in differ if it != name and differ[it].any())
    return ColumnPreview(examined, len(changed), changed.head(limit), others)


def learn_from_picks(session: Session, *, expected: int | None = None) -> None:
    """Accept every rule that `rule_offers` gives. With none on offer, nothing changes."""

    def change(state: State) -> Settings:
        if not state.marks.pins:
            raise InputError("There is nothing to learn from yet. Pin some values first.")
        settings = state.settings
        for name, changes in rule_offers(state).items():
            settings = settings.with_column(name, **changes)
        return settings

    change_settings(session, change, expected, "Accepted the rules that your pins suggest")


def _for_profiles(settings: Settings) -> Settings:
    return Settings(
        ignore=tuple(sorted(settings.ignore)),
        columns=for_matching(settings).columns,
        reference=settings.reference,
        map=settings.map,
        only=settings.only,
        each_row=settings.each_row,
        other_names=settings.other_names,
    )


def _described(old: Settings, new: Settings) -> str:
    columns = {*old.columns, *new.columns, *old.ignore, *new.ignore}
    changed = [
        f"column {quoted(name)}"
        for name in sorted(columns)
        if old.column(name) != new.column(name) or (name in old.ignore) != (name in new.ignore)
    ]
    if old.groups != new.groups:
        changed.append("the columns that go together")
    if old.threshold != new.threshold:
        changed.append(f"the threshold to {new.threshold:g}")
    if old.one_per_source != new.one_per_source:
        changed.append(f"one record per source to {'on' if new.one_per_source else 'off'}")
    if old.only != new.only:
        names = listed([quoted(it) for it in new.only])
        changed.append(f"the compared columns to {f'only {names}' if names else 'all'}")
    elif old.each_row != new.each_row:
        changed.append(f"the search for duplicate rows to {'on' if new.each_row else 'off'}")
    if (old.total, old.by) != (new.total, new.by):
        changed.append("the totals")
    if old.reference != new.reference:
        changed.append(f"the list to {'none' if new.reference is None else quoted(new.reference)}")
    if old.other_names != new.other_names:
        changed.append("the columns of other names")
    if old.map != new.map:
        changed.append("the paired columns")
    for rule, before, after in (
        (clashes.must_agree, old.must_agree, new.must_agree),
        (clashes.always_same, old.always_same, new.always_same),
    ):
        for name in sorted({*before} ^ {*after}):
            changed.append(f"{rule(name)} to {'on' if name in after else 'off'}")
    if old.rejected_aliases != new.rejected_aliases:
        changed.append("the rejected aliases")
    return f"Changed {listed(changed) or 'the settings'}"
