"""Why an entity has the canonical value that it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from resolver.canonical.choose import Canonical, canonicalize, sets_among
from resolver.canonical.choosing.column_chooser import ColumnChooser
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.stored_rules import chooser_for
from resolver.canonical.distinct import identities
from resolver.canonical.groups import Pins
from resolver.canonical.rules import ColumnRule, ColumnSet, Rules
from resolver.canonical.sets import FilledSet
from resolver.core.wording import counted, listed, quoted
from resolver.errors import InputError
from resolver.settings import Costs, Rule
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records

_REASONS = {
    "completion": "it spells out the shortened value that would otherwise win",
    "own": "many unrelated records share the value that would otherwise win",
    "count": "more records have it",
    "whole": "the value that would otherwise win is masked or rounded",
    "repair": "it is the undamaged spelling of the value that would otherwise win",
    "damage": "the other is damaged text",
    "spelling": "more records spell it just so",
    "fuller": "the other value only shortens it",
    "common": "its words are more usual in this column",
    "distance": "it is closer to the other values",
    "support": "its record agrees best with the entity's others and is the most complete",
    "tidy": "it is more tidily written",
    "alphabet": "it is longer, or else first in the alphabet",
}


@dataclass(frozen=True)
class Candidate:
    """`average_distance` is None beyond the shortlist of a very large entity."""

    value: str
    count: int
    average_distance: float | None
    record_id: str
    chosen: bool


@dataclass(frozen=True)
class Choice:
    """The winner is the first of `candidates`. `left_out` are the entity's placeholders.

    `together` names the other columns of the attribute's group or set.
    """

    attribute: str
    value: str
    record_id: str
    rule: Rule
    costs: Costs
    sentence: str
    candidates: tuple[Candidate, ...]
    left_out: tuple[str, ...]
    together: tuple[str, ...] = ()


def explain_choice(
    records: Records,
    attribute: str,
    profiles: Sequence[ColumnProfile],
    rules: Rules,
    costs: Costs | None = None,
    pins: Mapping[str, str] | None = None,
) -> Choice:
    """The choice among one entity's records; with `costs`, the centroid under those costs.

    `pins` are the entity's pinned values, which the other columns of a group or set follow.
    """
    if attribute not in (it.name for it in profiles if not it.merged):
        raise InputError(f"There is no attribute {quoted(attribute)}.")
    if costs:
        rules = replace(rules, chosen={**rules.chosen, attribute: ColumnRule(Rule.CENTROID, costs)})
    others = {name: {0: value} for name, value in (pins or {}).items() if name != attribute}
    canonical = canonicalize(records, np.zeros(len(records), np.int64), profiles, rules, others)
    if lead := canonical.twins.get(attribute):
        return replace(
            explain_choice(records, lead, profiles, rules, pins=pins), attribute=attribute
        )
    alone = _alone(canonical.entities, rules, attribute)
    value, row = canonical.values[attribute][0], canonical.rows[attribute][0]
    choice = _with_winner(alone, value, records.ids[row] if row >= 0 else "")
    if rules[attribute].combines:
        return replace(choice, sentence=_combined(canonical, attribute) or alone.sentence)
    if value and row < 0:
        sentence = "It lists several values, so that the entity's row has all of them."
        return replace(choice, sentence=sentence)
    for slots in sets_among(canonical.entities, rules):
        if any(attribute in slot for slot in slots):
            return _in_set(canonical, slots, choice)
    for group in rules.groups:
        if attribute in group:
            return _in_group(
                canonical, [it for it in group if it in canonical.rows], alone, choice, others
            )
    return choice


def _with_winner(choice: Choice, value: str, record_id: str) -> Choice:
    candidates = [
        replace(it, chosen=True, record_id=record_id or it.record_id)
        if it.value == value
        else replace(it, chosen=False)
        for it in choice.candidates
    ]
    candidates.sort(key=lambda it: not it.chosen)
    return replace(choice, value=value, record_id=record_id, candidates=tuple(candidates))


def _combined(canonical: Canonical, name: str) -> str:
    """How a list or a sum came about; "" if no record has a value."""
    value = canonical.values[name][0]
    if name not in canonical.sums:
        return value and f"{quoted(value)} lists every distinct value, the most frequent first."
    sums = canonical.sums[name]
    if sums.left_out.mixed:
        return "There is no sum, because the amounts are in several currencies or units."
    total = f"{quoted(value)} is the sum of {counted(int(sums.added.sum()), 'amount')}."
    unread = (
        f"{counted(sums.left_out.unread, 'cell')} could not be read as a number, such as "
        f"{quoted(sums.left_out.example)}."
    )
    return " ".join(filter(None, (value and total, unread if sums.left_out.unread else "")))


def _in_set(canonical: Canonical, slots: ColumnSet, choice: Choice) -> Choice:
    name, filled = choice.attribute, FilledSet(canonical.entities, slots, canonical.chosen_by)
    slot = next(it for it in slots if name in it)
    pooled = _alone(filled.long, canonical.chosen_by, slots[0][slot.index(name)])
    count, leads = len(filled.distinct.labels), _names([it[0] for it in slots])
    listing = any(it.slots[0][0] == slots[0][0] for it in canonical.lists)
    if name == slot[0]:
        sentence = (
            f"The columns {leads} show the entity's {counted(count, 'distinct value')}, the most "
            f"frequent first{', as far as there is room' * (count > len(slots) and not listing)}."
        )
    else:
        sentence = f"It goes with the value in {quoted(slot[0])}, and comes from a record with it."
    return replace(
        choice,
        sentence=sentence if count else pooled.sentence,
        candidates=_with_winner(pooled, choice.value, choice.record_id).candidates,
        together=tuple(it for other in slots for it in other if it != name),
    )


def _in_group(
    canonical: Canonical, group: Sequence[str], alone: Choice, choice: Choice, pins: Pins
) -> Choice:
    """Name the record that won the group, if the entity's records differ in it."""
    entities, name = canonical.entities, choice.attribute
    choice = replace(choice, together=tuple(it for it in group if it != name))
    filled = [it for it in group if canonical.rows[it][0] >= 0]
    if len(group) < 2 or not any(canonical.disputed[it][0] or it not in filled for it in group):
        return choice
    if not filled or len(entities.labels) < 2 or not alone.candidates:
        return choice
    rows = entities.by_id[0]
    holds = {}
    for it in filled:
        codes = entities.codes(it, np.append(rows, canonical.rows[it][0]))
        keys = np.full(len(codes), "", object)
        keys[codes >= 0] = identities(entities, it, codes[codes >= 0])
        holds[it] = keys[:-1] == keys[-1]
    lead = next((it for it in filled if it in pins), filled[0])
    best = int(np.argmax(np.sum(list(holds.values()), axis=0) * holds[lead]))
    why = (
        "is pinned."
        if lead in pins
        else f"wins: {_alone(entities, canonical.chosen_by, lead).sentence}"
    )
    sentence = (
        f"The columns {_names(group)} go together. Record {entities.records.ids[rows[best]]} "
        f"gives them, because its {quoted(lead)} {why}"
    )
    if name not in holds:
        sentence += f" No record that agrees with it has a {quoted(name)}."
    elif not holds[name][best]:
        sentence += (
            f" Record {choice.record_id} agrees with it, and mends a typo or a blank in "
            f"{quoted(name)}."
        )
    elif name != lead and choice.value == alone.value and len(alone.candidates) > 1:
        sentence += f" In {quoted(name)}, {alone.sentence}"
    return replace(choice, sentence=sentence)


def _names(names: Sequence[str]) -> str:
    return listed([quoted(it) for it in names], most=8)


def _alone(entities: Entities, rules: Rules, attribute: str) -> Choice:
    """The choice that a column's rule makes, whatever the other columns hold."""
    records, rule = entities.records, rules[attribute]
    chooser = chooser_for(entities, attribute, rules)
    column, held = chooser.column, chooser.index.values
    empty = column.values[entities.placeholders(attribute)]
    left_out = tuple(sorted(it for it in empty if it.strip()))
    choice = Choice(
        attribute, "", "", rule.rule, rule.costs, "No record has a value.", (), left_out
    )
    if not len(held.codes):
        return choice
    row = chooser.source_rows(rule, 1)[0]
    choice = replace(choice, value=column.values[column.codes[row]], record_id=records.ids[row])
    if len(held.codes) == 1:
        only = Candidate(choice.value, int(held.counts[0]), 0, choice.record_id, True)
        sentence = f"{quoted(choice.value)} is the only value, in {counted(only.count, 'record')}."
        return replace(choice, sentence=sentence, candidates=(only,))
    candidates = _candidates(chooser, rule, choice)
    sentence = "" if rule.combines else _sentence(chooser, rule, choice)
    return replace(choice, sentence=sentence, candidates=candidates)


def _candidates(chooser: ColumnChooser, rule: ColumnRule, choice: Choice) -> tuple[Candidate, ...]:
    everyone = np.arange(len(chooser.values))
    first_ids = chooser.entities.records.ids[chooser.rows_of(everyone)]
    distances = chooser.distances(rule.costs, everyone)
    candidates = [
        Candidate(
            value,
            int(count),
            float(distance) if np.isfinite(distance) else None,
            choice.record_id if value == choice.value else first_id,
            value == choice.value,
        )
        for value, first_id, count, distance in zip(
            chooser.values, first_ids, chooser.candidates.counts, distances, strict=True
        )
    ]

    def place(it: Candidate) -> tuple[bool, float, float, str]:
        distance = np.inf if it.average_distance is None else it.average_distance
        if rule.rule is Rule.CENTROID:
            return not it.chosen, distance, -it.count, it.value
        return not it.chosen, -it.count, distance, it.value

    return tuple(sorted(candidates, key=place))


def _sentence(chooser: ColumnChooser, rule: ColumnRule, choice: Choice) -> str:
    best, reasons = chooser.winners_with_reasons(rule)
    value, last = quoted(choice.value), reasons[-1]
    if last in ("completion", "own", "whole", "repair"):
        return f"{value} is chosen because {_REASONS[last]}."
    votes = chooser.votes(np.arange(len(chooser.values)))[best[0]]
    if rule.rule is Rule.CENTROID:
        distance = chooser.distances(rule.costs, best)[0]
        claim = f"has the least average edit cost to the entity's values ({distance:.2f})"
    elif rule.rule is Rule.VOTE:
        total = chooser.candidates.counts.sum()
        claim = f"has the most votes ({votes:,.0f} of {total:,.0f})"
    elif rule.rule is Rule.LONGEST:
        claim = "is the longest value"
    elif "rule" not in reasons:
        what = {Rule.MOST_RECENT: "date", Rule.PREFERRED_SOURCE: "source"}.get(rule.rule, "size")
        return f"No {what} tells the values apart, so {value} is chosen because {_REASONS[last]}."
    elif rule.rule in (Rule.MIN, Rule.MAX):
        claim = f"is the {'least' if rule.rule is Rule.MIN else 'greatest'} value"
    elif rule.rule is Rule.MOST_RECENT:
        claim = f"comes from the latest record by {quoted(str(rule.date_column))} that has a value"
    else:
        claim = "comes from the most preferred source that has a value"
    if last == "spelling" and votes > chooser.candidates.counts[best[0]]:
        return f"{value} {claim}, and is the most usual spelling of that value."
    tie = "" if last == "rule" else f", and wins a tie because {_REASONS[last]}"
    return f"{value} {claim}{tie}."
