"""Why records are together or apart: the model's view, and what overruled it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from resolver.constraints import causes
from resolver.constraints.causes import Cause
from resolver.constraints.decisions import Decision
from resolver.constraints.hard_rules import HardRules
from resolver.core.arrays import Ints
from resolver.project.store import history, scores
from resolver.project.store.clustering import evenly
from resolver.project.store.state import State
from resolver.project.views.browsing import entities_page
from resolver.project.views.mention_links import shown_records
from resolver.project.views.page import Page

BY_DECISION = "your decision"
_EXPLAINED = 100


@dataclass(frozen=True)
class Reason:
    """`shares` is each column's part of the log-odds; `decisions` are the curator's that apply."""

    probability: float | None
    shares: dict[str, float]
    sentence: str
    together: bool
    decisions: tuple[str, ...]


def explain(state: State, left: str, right: str) -> Reason:
    """Why two records are in one entity, or were kept apart."""
    rows = state.rows_of([left, right])
    one, other = rows.tolist()
    known = state.ledger.implications
    numbers = state.clustering.entity[rows].tolist()
    if numbers[0] == numbers[1]:
        return _reason(
            state,
            rows[:1],
            rows[1:],
            *_together(state, rows[:1], rows[1:], known.reasons(one, other)),
        )
    cause, decisions = _apart(state, *numbers)
    return _reason(state, rows[:1], rows[1:], False, cause, known.reasons(one, other) or decisions)


def why(state: State, record_id: str) -> Reason:
    """Why a record is in its entity: the record against the entity's other records."""
    row = state.rows_of([record_id])
    rest = np.setdiff1d(state.clustering.members(state.clustering.entity[row]), row)
    own = [it for it in state.ledger.decisions if int(row[0]) in it.together]
    if state.content.is_text and (link := shown_records(state, row).cells["evidence"].iloc[0]):
        return Reason(None, {}, link, bool(len(rest)), _sentences(state, own))
    if len(rest):
        binding = [it for it in own if len(it.together) > 1]
        return _reason(state, row, rest, *_together(state, row, rest, binding))
    sentence = "This record is an entity on its own" + (", by your decision." if own else ".")
    return Reason(None, {}, sentence, False, _sentences(state, own))


def explain_entities(state: State, left: str, right: str) -> Reason:
    """How alike two entities are, and what keeps them apart."""
    numbers = [state.entity_number(left), state.entity_number(right)]
    if numbers[0] == numbers[1]:
        return Reason(None, {}, "These are one entity.", True, ())
    these, those = (state.clustering.members([number]) for number in numbers)
    return _reason(state, these, those, False, *_apart(state, *numbers))


def nearest(state: State, entity_id: str, limit: int = 5) -> Page:
    """The entities with records like this one's, each with the probability of being the same."""
    number, clustering = state.entity_number(entity_id), state.clustering
    rows = clustering.members([number])
    links = scores.links_touching(state, rows)
    left, right = clustering.entity[links.left], clustering.entity[links.right]
    others = np.where(left == number, right, left)
    best = np.sort(np.unique(others, return_index=True)[1])
    best = best[others[best] != number]
    shown, probability = others[best[:limit]], links.probability[best[:limit]].astype(float)
    if len(shown) and (matcher := scores.matcher(state)):
        # The links find the neighbours; the figure is the one that `explain_entities` gives.
        own, *theirs = (
            state.records(evenly(clustering.members([it]), _EXPLAINED)) for it in (number, *shown)
        )
        probability = np.array([matcher.explain(own, other).probability for other in theirs])
    order = np.argsort(-probability, kind="stable")
    return entities_page(
        state,
        shown[order],
        len(best),
        probability=probability[order].round(4),
        kept_apart=[_kept_apart(state, number, other)[0].name for other in shown[order].tolist()],
    )


def _together(
    state: State, these: Ints, those: Ints, decisions: Sequence[Decision]
) -> tuple[bool, str, Sequence[Decision]]:
    if decisions:
        return True, f"Together by {BY_DECISION}.", decisions
    settings, profiles = state.settings, state.profiles
    if state.content.is_text or not (
        settings.always_same or HardRules.of(settings, profiles).joins_copies
    ):
        return True, "", ()
    rule = causes.joining_rule(state.records(these), state.records(those), profiles, settings)
    return True, rule.sentence if rule else "", ()


def _apart(state: State, one: int, other: int) -> tuple[str, Sequence[Decision]]:
    cause, decisions = _kept_apart(state, one, other)
    return cause.sentence, decisions


def _kept_apart(state: State, one: int, other: int) -> tuple[Cause, list[Decision]]:
    """What forbids two entities to join, if anything, and the decisions that do."""
    entity_of, pair, settings = state.clustering.entity_of, {one, other}, state.settings
    ruled = settings.one_per_source or settings.reference is not None or settings.must_agree
    sides = [state.records(state.clustering.members([it])) for it in (one, other) if ruled]
    in_list = any(it.of_source(settings.reference or "", required=False).any() for it in sides)
    decisions = [
        decision
        for decision in state.ledger.decisions
        if (home := entity_of(decision.together[0])) in pair
        and (
            (decision.confirmed and home in state.marks.confirmed)
            or (decision.unlisted and in_list)
            or any(entity_of(row) in pair for row in decision.apart)
        )
    ]
    if decisions:
        return Cause(BY_DECISION, f"Kept apart by {BY_DECISION}."), decisions
    rule = causes.parting_rule(sides[0], sides[1], state.profiles, settings) if sides else None
    return rule or Cause("", ""), []


def _reason(
    state: State,
    these: Ints,
    those: Ints,
    together: bool,
    cause: str,
    decisions: Sequence[Decision],
) -> Reason:
    sentences = _sentences(state, decisions)
    matcher = scores.matcher(state)
    if matcher is None:
        advice = "Resolve the project to see how alike these are."
        return Reason(None, {}, f"{cause} {advice}".strip(), together, sentences)
    left, right = (state.records(evenly(rows, _EXPLAINED)) for rows in (these, those))
    found = matcher.explain(left, right)
    alike = found.probability >= state.settings.threshold
    if not cause and together and not alike:
        cause = "Together through the entity's other records."
    if not cause and not together and alike:
        cause = "Kept apart because their entities differ as wholes."
    sentence = f"{cause} {found.sentence}".strip()
    return Reason(float(found.probability), dict(found.shares), sentence, together, sentences)


def _sentences(state: State, decisions: Sequence[Decision]) -> tuple[str, ...]:
    steps = sorted({decision.step for decision in decisions})
    return tuple(history.summary_of(state.db, step) or "" for step in steps)
