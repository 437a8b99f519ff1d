"""Split, move, merge and confirm. Each changes only the entities that it names."""

import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from resolver.constraints.decisions import Decision, Judgement
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.core.wording import counted, listed, places, quoted
from resolver.errors import InputError
from resolver.project.decisions.regrouping import RESCORED_RECORDS, Preview, Regrouping
from resolver.project.store import history, numbering, scores
from resolver.project.store.ledger import Approval
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Session, State, as_ids
from resolver.project.updates.exact_spellings import groups_by_spelling
from resolver.project.views import values
from resolver.tables.lining_up import lined_up
from resolver.text.names import name_counts


def split(
    session: Session,
    record_ids: Iterable[str],
    *,
    groups: Sequence[str] | None = None,
    replace: bool = False,
    expected: int | None = None,
) -> str:
    """These records leave their entity, together. Returns their new entity's id.

    With `groups`, a label for each record, each label gets an entity; the id is the first's.
    """
    with session.writing(expected) as state:
        record_ids = as_ids(record_ids)
        moving, edit = _moving(state, record_ids), _split(state, record_ids, groups)
        names, target = state.record_ids(moving), _target(edit)
        origins = numbering.entity_ids(np.unique(state.clustering.entity[moving])).tolist()
        summary = f"Split {_named(state, moving, names)} from {listed(origins)}"
        if edit.further:
            summary += f" into {len(edit.further) + 1:,} entities"
        edit.commit("split", summary, replace, records=names, entity=target)
        return target


def move(
    session: Session,
    record_ids: Iterable[str],
    entity_id: str,
    *,
    replace: bool = False,
    expected: int | None = None,
) -> str:
    """These records leave their entity for another. Returns its id."""
    with session.writing(expected) as state:
        moving = _moving(state, record_ids)
        edit = _relocation(state, moving, state.entity_number(entity_id))
        names, target = state.record_ids(moving), _target(edit)
        edit.commit(
            "move",
            f"Moved {_named(state, moving, names)} to {target}",
            replace,
            records=names,
            entity=target,
        )
        return target


def merge(
    session: Session,
    entity_ids: Iterable[str],
    *,
    replace: bool = False,
    expected: int | None = None,
) -> str:
    """These entities become one. Returns its id, which is that of the largest."""
    with session.writing(expected) as state:
        named = as_ids(entity_ids)
        edit = _merge(state, named)
        target, names = _target(edit), state.record_ids(edit.rows)
        summary = f"Merged {listed(named)} into {target} ({_named(state, edit.rows, names)})"
        edit.commit("merge", summary, replace, entities=named, records=names, entity=target)
        return target


def preview_split(
    state: State, record_ids: Iterable[str], *, groups: Sequence[str] | None = None
) -> Preview:
    """What `split` would leave. The new entity has no id yet."""
    return _split(state, as_ids(record_ids), groups).preview()


def preview_move(state: State, record_ids: Iterable[str], entity_id: str) -> Preview:
    """What `move` would leave."""
    moving = _moving(state, record_ids)
    return _relocation(state, moving, state.entity_number(entity_id)).preview()


def preview_merge(state: State, entity_ids: Iterable[str]) -> Preview:
    """What `merge` would leave."""
    return _merge(state, as_ids(entity_ids)).preview()


def confirm(
    session: Session, entity_id: str | Iterable[str], *, expected: int | None = None
) -> None:
    """The entity is right as it is: no run or rule will change its records or its values.

    Several entities are confirmed in one step.
    """
    with session.writing(expected) as state:
        clustering = state.clustering
        numbers = np.unique([state.entity_number(it) for it in as_ids(entity_id)])
        if not len(numbers):
            raise InputError("Name at least one entity to confirm.")
        rows = clustering.members(numbers)
        shown = values.choose(state, numbers, pinned=False)
        # Of a party, a curator confirms the name. Its totals follow its rows.
        seen = state.evidence if groups_by_spelling(state) else state.attributes
        kept = {name: it for name, it in shown.values.items() if name in seen}
        summary = f"Confirmed {listed(numbering.entity_ids(numbers).tolist())}"
        step = state.step("confirm", summary, records=state.record_ids(rows))
        step.withdraw(
            it
            for it in _confirmations(state, numbers.tolist())
            if len(it.together) == clustering.sizes[clustering.entity[it.together[0]]]
        )
        by_entity = rows[np.argsort(clustering.entity[rows], kind="stable")]
        for place, own in enumerate(np.split(by_entity, np.cumsum(clustering.sizes[numbers])[:-1])):
            least, *surer = own[np.argsort(clustering.confidence[own], kind="stable")].tolist()
            judged = ((least, surer[-1], True),) if surer else ()
            decision = Decision(tuple(own.tolist()), judged=judged, confirmed=True)
            approval = Approval.of(step.number, place, kept, shown.record_ids, shown.rules)
            step.decide(
                dataclasses.replace(decision, step=step.number, place=place),
                dataclasses.replace(approval, place=place),
            )
        step.assign(clustering.take(rows).certain(), rows)


def unconfirm(session: Session, entity_id: str, *, expected: int | None = None) -> None:
    """Leave a confirmed entity to later runs, and its values to the rules, again."""
    with session.writing(expected) as state:
        number = state.entity_number(entity_id)
        step = state.step("unconfirm", f"Took back the confirmation of {id_of(number)}")
        step.withdraw(_confirmations(state, [number]))
        if number in state.marks.confirmed:
            rows = state.clustering.members([number])
            confidence = _unconfirmed_confidence(state, rows)
            step.assign(
                dataclasses.replace(state.clustering.take(rows), confidence=confidence), rows
            )


def _unconfirmed_confidence(state: State, rows: Ints) -> Floats:
    """What a confirmed entity's records had before; where that is lost, they are scored again."""
    then, own, positions = state, rows, state.roster.positions_of(rows)
    while (step := then.marks.confirmed.get(then.clustering.entity_of(own[0]))) is not None:
        if step <= history.floor(state.db):
            break
        then = state.at(step - 1)
        own = then.roster.rows_of(positions)
    if step is None and then.run is not None:
        return then.clustering.confidence[own]
    if len(rows) <= RESCORED_RECORDS and (matcher := scores.matcher(state)) is not None:
        return matcher.confidence(state.records(rows))
    return np.full(len(rows), np.nan)


def _confirmations(state: State, numbers: Iterable[int]) -> list[Decision]:
    home, named = state.clustering.entity_of, set(numbers)
    return [it for it in state.ledger.decisions if it.confirmed and home(it.together[0]) in named]


def _named(state: State, rows: Ints, ids: Sequence[str]) -> str:
    """These records for the log: by their names in text, by a cleaned column, or by their ids."""
    if state.content.is_text and (names := name_counts(state.column("name").iloc[rows])):
        return f"{counted(len(rows), 'mention')} of {listed([quoted(it) for it in names], most=3)}"
    if len(state.settings.only) != 1:
        return places("record", ids)
    cells = lined_up(state.records(rows), state.profiles).cells[state.settings.only[0]]
    spellings = listed([quoted(it) for it in cells.value_counts().index], most=3)
    return f"{counted(len(rows), 'record')} of {spellings}"


def _moving(state: State, record_ids: Iterable[str]) -> Ints:
    rows = np.unique(state.rows_of(record_ids))
    if not len(rows):
        raise InputError("Name at least one record.")
    return rows


def _split(state: State, record_ids: Sequence[str], groups: Sequence[str] | None) -> Regrouping:
    moving = _moving(state, record_ids)
    if groups is not None and len(groups) != len(record_ids):
        raise InputError("Give one label in `groups` for each record.")
    if groups is not None and len(set(groups)) > 1:
        labels = pd.Series(pd.factorize(pd.Series(groups))[0], state.rows_of(record_ids))
        return _into_new_entities(state, moving, labels.groupby(level=0).first().to_numpy())
    home = state.clustering.entity_of(moving[0])
    already = np.array_equal(state.clustering.members([home]), moving)
    return _relocation(state, moving, home if already else state.fresh_number())


def _into_new_entities(state: State, moving: Ints, labels: Ints) -> Regrouping:
    """The rows of each label become a new entity, which differs from all the others."""
    rows = state.clustering.members(state.clustering.entity[moving])
    after, links = state.clustering.entity[rows], scores.links_within(state, rows)
    rest, decisions = rows, []
    for label in np.unique(labels):
        went = moving[labels == label]
        rest = np.setdiff1d(rest, went)
        judged = ((*_closest(links, went, rest), False),) if len(rest) else ()
        decisions.append(Decision(tuple(went.tolist()), tuple(rest.tolist()), judged))
        # If all the records leave, the last of them keep the entity's id.
        if len(rest) or len(np.unique(state.clustering.entity[went])) > 1:
            after[np.isin(rows, went)] = state.fresh_number() + label
    return Regrouping(state, rows, after, decisions[0], further=decisions[1:])


def _merge(state: State, ids: Sequence[str]) -> Regrouping:
    if len(ids) < 2:
        raise InputError("Name at least two entities to merge.")
    numbers = [state.entity_number(one) for one in ids]
    largest = max(numbers, key=lambda number: int(state.clustering.sizes[number]))
    return _relocation(state, state.clustering.members(numbers), largest)


def _relocation(state: State, moving: Ints, target: int) -> Regrouping:
    """These rows become one with the target entity, and differ from all that they leave."""
    clustering = state.clustering
    involved = clustering.entity[moving].tolist() + ([target] if clustering.has(target) else [])
    rows = clustering.members(involved)
    before = clustering.entity[rows]
    after = np.where(np.isin(rows, moving), target, before)
    arrived = after == target
    links = scores.links_within(state, rows)
    judged: list[Judgement] = []
    core = target if clustering.has(target) else clustering.entity_of(moving[0])
    for origin in np.unique(clustering.entity[moving]):
        went, stayed = rows[arrived & (before == origin)], rows[~arrived & (before == origin)]
        if len(stayed):
            judged.append((*_closest(links, went, stayed), False))
        if origin != core:
            judged.append((*_closest(links, went, rows[arrived & (before == core)]), True))
    decision = Decision(
        tuple(rows[arrived].tolist()), tuple(rows[~arrived].tolist()), tuple(judged[:1])
    )
    return Regrouping(state, rows, after, decision)


def _closest(links: Links, these: Ints, those: Ints) -> tuple[int, int]:
    """The most probable pair across two groups. The model learns the decision from this pair."""
    forth = np.isin(links.left, these) & np.isin(links.right, those)
    back = np.isin(links.right, these) & np.isin(links.left, those)
    for at in np.flatnonzero(forth | back)[:1]:
        left, right = int(links.left[at]), int(links.right[at])
        return (left, right) if forth[at] else (right, left)
    return int(these[0]), int(those[0])


def _target(edit: Regrouping) -> str:
    return id_of(edit.result.entity_of(edit.decision.together[0]))
