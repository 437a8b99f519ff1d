"""Answers to "are these two the same?". Each takes effect at once, on the pair's entities only."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from resolver.constraints.decisions import Decision
from resolver.constraints.hard_rules import HardRules, disagree, held_values
from resolver.core.arrays import Bools, Ints
from resolver.core.succession import inherit
from resolver.errors import InputError
from resolver.project.decisions.regrouping import Preview, Regrouping
from resolver.project.store import scores
from resolver.project.store.curators import is_own
from resolver.project.store.ledger import Opinion, Skip
from resolver.project.store.state import Session, State
from resolver.project.views import second_opinions

# Stands for the reference, which may consist of several sources. No source has such a name.
_LIST = "\0"


def answer(
    session: Session,
    left: str,
    right: str,
    same: bool,
    *,
    replace: bool = False,
    keep_disagreement: bool = False,
    expected: int | None = None,
) -> None:
    """Say whether two records are the same. It holds at once, and teaches the next run.

    With `keep_disagreement`, or on a pair of the overlap, an answer that contradicts another
    curator's decision is kept among the `disagreements`, and raises no `Conflict`.
    """
    check_answer(same)
    summary = f"Answered that {left} and {right} are {'the same' if same else 'different'}"
    detail = {"records": [str(left), str(right)], "same": bool(same)}
    with session.writing(expected) as state:
        pair = _pair(state, left, right)
        edit = regrouping(state, *pair, bool(same))
        conflicts = edit.conflicts()
        is_decided = state.ledger.implications.verdict(*pair) is not None
        repeats = is_decided and {*pair} in map(set, second_opinions.answered_by_others(state))
        keep = keep_disagreement or (repeats and {*pair} in map(set, second_opinions.due(state)))
        disputes = keep and not replace and not all(is_own(state, it) for it in conflicts)
        if disputes or (repeats and not conflicts):
            summary += ", against an earlier decision" if disputes else ", as another curator had"
            step = state.step("answer", summary, **detail)
            step.decide(Opinion(*pair, step.number, bool(same), repeats, agreed=not disputes))
        else:
            edit.commit("answer", summary, replace, **detail)


def check_answer(same: object) -> None:
    if same not in (True, False):
        raise InputError(f"An answer is True for the same and False for different, not {same!r}.")


def preview_answer(state: State, left: str, right: str, same: bool) -> Preview:
    """What `answer` would leave."""
    return regrouping(state, *_pair(state, left, right), same).preview()


def skip(session: Session, left: str, right: str, *, expected: int | None = None) -> None:
    """Do not ask about this pair again."""
    with session.writing(expected) as state:
        pair = _pair(state, left, right)
        summary = f"Skipped the question on {left} and {right}"
        step = state.step("skip", summary, records=[str(left), str(right)])
        step.decide(Skip(*pair, step.number))


def regrouping(state: State, left: int, right: int, same: bool) -> Regrouping:
    """The edit that an answer on two rows makes."""
    clustering, known = state.clustering, state.ledger.implications
    rows = clustering.members(clustering.entity[[left, right]])
    numbers = before = clustering.entity[rows]
    if same != (clustering.entity[left] == clustering.entity[right]):
        moved = _joining(state, rows, left, right) if same else _parting(state, rows, left, right)
        numbers = inherit(before, np.where(moved, 0, before), state.fresh_number())
    together: tuple[int, ...]
    together, apart = ((left, right), ()) if same else ((left,), (right,))
    if same and _overrules_must_agree(state, rows, left, right):
        # The rule would keep every other record from the pair, and so undo both entities.
        together = (left, *np.setdiff1d(rows[numbers == numbers[rows == left]], left).tolist())
    decision = Decision(together, apart, judged=((left, right, same),), answered=True)
    grounds = known.reasons(left, right) if known.verdict(left, right) is (not same) else []
    return Regrouping(state, rows, numbers, decision, grounds)


def _overrules_must_agree(state: State, rows: Ints, left: int, right: int) -> bool:
    entity, rules = state.clustering.entity, HardRules(state.settings.must_agree)
    if not rules.must_agree or entity[left] == entity[right]:
        return False
    values = rules.values(state.records(rows), state.profiles).agree
    return bool(disagree(*held_values((entity[rows] == entity[left]) * 1, values)).any())


def _pair(state: State, left_id: str, right_id: str) -> tuple[int, int]:
    left, right = state.rows_of([left_id, right_id]).tolist()
    if left == right:
        raise InputError("Name two different records.")
    return left, right


def _joining(state: State, rows: Ints, left: int, right: int) -> Bools:
    """Which rows of two entities merge: all that no decision or source rule keeps out."""
    known = state.ledger.implications
    groups: dict[int, list[int]] = {}
    for row in rows.tolist():
        groups.setdefault(known.group(row), []).append(row)
    listed_by = _sources(state, rows)
    unlisted = {known.group(it.together[0]) for it in state.ledger.decisions if it.unlisted}
    in_list = state.settings.reference is not None and _LIST in listed_by.values()
    pair = [known.group(left), known.group(right)]
    joined: set[int] = set()
    origins: dict[str, int] = {}
    for group in [*pair, *sorted(groups.keys() - pair, key=lambda one: (-len(groups[one]), one))]:
        origin = state.clustering.entity_of(group)
        sources = {listed_by[row] for row in groups[group] if listed_by.get(row)}
        repeats = any(origins.get(source, origin) != origin for source in sources)
        barred = known.apart_from(group) & joined or (in_list and group in unlisted)
        if group in pair or not (repeats or barred):
            joined.add(group)
            origins.update(dict.fromkeys(sources, origin))
    return np.array([known.group(row) in joined for row in rows.tolist()])


def _sources(state: State, rows: Ints) -> dict[int, str]:
    """Each row's source, if that may not list an entity twice."""
    settings = state.settings
    if not settings.one_per_source and settings.reference is None:
        return {}
    records = state.records(rows)
    sources = records.sources if settings.one_per_source else None
    found = {} if sources is None else dict(zip(rows.tolist(), sources, strict=True))
    if settings.reference is not None:
        listed = rows[records.of_source(settings.reference, required=False)]
        found |= dict.fromkeys(listed.tolist(), _LIST)
    return found


def _parting(state: State, rows: Ints, left: int, right: int) -> Bools:
    """The smaller side of a split. Each row goes to the side of its most probable links."""
    known = state.ledger.implications
    loosened = known.loosen(left, right) if known.verdict(left, right) else set()
    sides = DisjointSet(rows.tolist())
    first_of: dict[tuple[int, bool], int] = {}
    for row in rows.tolist():
        sides.merge(first_of.setdefault((known.group(row), row in loosened), row), row)
    links = scores.links_within(state, rows)
    for one, other in zip(links.left.tolist(), links.right.tolist(), strict=True):
        if {sides[one], sides[other]} != {sides[left], sides[right]}:
            sides.merge(one, other)
    return np.isin(rows, list(min(sides.subset(right), sides.subset(left), key=len)))
