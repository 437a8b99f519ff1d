"""Name the rule that holds some records together, or keeps two entities apart."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from resolver.constraints import clashes
from resolver.constraints.hard_rules import HardRules, rule_forms
from resolver.core.wording import quoted
from resolver.settings import Settings
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records


class Cause(NamedTuple):
    """A rule's name, and the sentence that says how it applies."""

    name: str
    sentence: str


def parting_rule(
    these: Records, those: Records, profiles: Sequence[ColumnProfile], settings: Settings
) -> Cause | None:
    """The strongest rule that forbids these two whole entities to merge."""

    def cause(name: str, detail: str) -> Cause:
        shared = _always_same(these, those, profiles, settings)
        lost = f" {clashes.always_same(shared[0])} gives way to it." if shared else ""
        return Cause(name, f"Kept apart by {name}: {detail}.{lost}")

    listed = settings.reference
    if listed is not None and all(it.of_source(listed, False).any() for it in (these, those)):
        return cause(clashes.reference(listed), "each entity has one of its rows")
    if settings.one_per_source and these.sources is not None and those.sources is not None:
        for source in sorted(set(these.sources) & set(those.sources) - {""}):
            return cause(clashes.ONE_PER_SOURCE, f"each entity has a record from {quoted(source)}")
    for name in settings.must_agree:
        ours, theirs = (_typed(it, profiles, name) for it in (these, those))
        for one, other in product(ours, theirs):
            if one != other:
                values = f"{quoted(ours[one])} is not {quoted(theirs[other])}"
                return cause(clashes.must_agree(name), values)
    return None


def joining_rule(
    these: Records, those: Records, profiles: Sequence[ColumnProfile], settings: Settings
) -> Cause | None:
    """The rule that joins one of these records to one of those."""
    if shared := _always_same(these, those, profiles, settings):
        name = clashes.always_same(shared[0])
        return Cause(name, f"Together by {name}: both have {quoted(shared[1])}.")
    if HardRules.of(settings, profiles).joins_copies:
        names = [it.name for it in profiles if it.evidence and not it.paired_with]
        ours, theirs = (
            set(zip(*(rule_forms(it, profiles, name) for name in names), strict=True))
            for it in (these, those)
        )
        if any(map(all, ours & theirs)):
            return Cause("equal values", "Together because all that is compared is equal.")
    return None


def _always_same(
    these: Records, those: Records, profiles: Sequence[ColumnProfile], settings: Settings
) -> tuple[str, str] | None:
    """A column under "always the same" in which the two sides share a value, and that value."""
    for name in settings.always_same:
        ours, theirs = (_typed(it, profiles, name) for it in (these, those))
        if shared := ours.keys() & theirs.keys():
            return name, ours[min(shared)]
    return None


def _typed(records: Records, profiles: Sequence[ColumnProfile], name: str) -> dict[str, str]:
    """For each normalised value of a column, one way in which it was typed."""
    typed = lined_up(records, profiles).cells[name].tolist()
    found = dict(zip(rule_forms(records, profiles, name), typed, strict=True))
    found.pop("", None)
    return found
