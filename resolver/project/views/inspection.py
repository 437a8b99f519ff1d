"""One entity: its records, its values and how alike its records are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from resolver.canonical import Choice, explain_choice
from resolver.core.arrays import Ints
from resolver.project.store import numbering, scores
from resolver.project.store.state import State
from resolver.project.views import values
from resolver.project.views.browsing import entities_page, records_page
from resolver.project.views.page import Page, window

SPLIT_SUGGESTED_UP_TO = 300
_FIGURES = "^(first_date$|last_date$|unread_|currency_)"


@dataclass(frozen=True, eq=False)
class Entity:
    """`differs` marks the filled cells of `records` that are not the canonical value.

    An entity may be both `confirmed` and `flagged`; its `status` is then the later of the two.
    """

    id: str
    label: str
    size: int
    confidence: float
    disagreement: float
    status: str
    note: str
    canonical: dict[str, str]
    pins: dict[str, str]
    records: Page
    differs: pd.DataFrame
    confirmed: bool
    flagged: bool
    figures: dict[str, Any]
    """Of a party: `first_date`, `last_date`, and each total's `unread_COL` and `currency_COL`."""


def entity(state: State, entity_id: str, offset: int = 0, limit: int | None = 200) -> Entity:
    """An entity with a page of its records, the least certain first. Follows retired ids."""
    number = state.entity_number(entity_id)
    rows = _least_certain_first(state, number)
    page = entities_page(state, np.array([number]), 1)
    about, canonical = page.rows.iloc[0], page.values.iloc[0]
    records = records_page(state, rows[window(offset, limit)], len(rows))
    cells = records.values[state.attributes]
    cells = cells.assign(**{it.name: "" for it in state.profiles if it.event and it.name in cells})
    typed, shown = cells.to_numpy(object), canonical[state.attributes].to_numpy(object)
    return Entity(
        id=about["entity_id"],
        label=about["label"],
        size=len(rows),
        confidence=float(about["confidence"]),
        disagreement=float(about["disagreement"]),
        status=about["status"],
        note=state.marks.note(number),
        canonical={name: canonical[name] for name in state.attributes},
        pins={name: pin.value for name, pin in values.pins_of(state, number).items()},
        records=records,
        differs=pd.DataFrame((typed != "") & (typed != shown), cells.index, cells.columns),
        confirmed=bool(about["confirmed"]),
        flagged=bool(about["flagged"]),
        figures={str(name): it for name, it in about.filter(regex=_FIGURES).items()},
    )


def successor(state: State, entity_id: str) -> str:
    """The id itself while its entity lives; afterwards that of the entity that took it in."""
    return numbering.id_of(state.entity_number(entity_id))


def entity_of(state: State, record_id: str) -> str:
    """The id of a record's entity."""
    return numbering.id_of(state.clustering.entity_of(state.rows_of([record_id])[0]))


def choice(state: State, /, entity_id: str, attribute: str, **changes: Any) -> Choice:
    """One value's candidates and why one won, its own pin aside; `changes` tries other settings."""
    number = state.entity_number(entity_id)
    records = state.records(state.clustering.members([number]))
    rules = state.rules.with_settings(state.settings_with(attribute, changes))
    pins = {name: pin.value for name, pin in values.pins_of(state, number).items()}
    profiles = [it for it in state.profiles if it.name not in state.content.context]
    return explain_choice(records, state.attribute(attribute), profiles, rules, pins=pins)


def similarity(state: State, entity_id: str, limit: int = 40) -> pd.DataFrame:
    """The probability that two records match, for all pairs of the `limit` least certain."""
    records = state.records(_least_certain_first(state, state.entity_number(entity_id))[:limit])
    matcher = scores.matcher(state)
    if matcher is None:
        return pd.DataFrame({"left": [], "right": [], "probability": []})
    return pd.DataFrame(
        {
            "left": np.repeat(records.ids, len(records)),
            "right": np.tile(records.ids, len(records)),
            "probability": matcher.similarity(records).ravel(),
        }
    )


def suggest_split(state: State, entity_id: str) -> list[str]:
    """The records that are least like the rest of their entity.

    Empty if all records agree, or if taking them out would break a decision.
    """
    rows = _least_certain_first(state, state.entity_number(entity_id))
    matcher = scores.matcher(state) if state.clustering.disagreement[rows[0]] else None
    if matcher is None:
        return []
    examined = rows
    if len(rows) > SPLIT_SUGGESTED_UP_TO:
        half = SPLIT_SUGGESTED_UP_TO // 2
        examined = np.concatenate([rows[: half - 1], rows[-half:]])
    leaving = np.sort(examined[matcher.suggest_split(state.records(examined))])
    group = state.ledger.implications.group
    staying = np.setdiff1d(rows, leaving)
    bound = set(map(group, leaving.tolist())) & set(map(group, staying.tolist()))
    return [] if bound or not len(staying) else state.record_ids(leaving)


def _least_certain_first(state: State, number: int) -> Ints:
    rows = state.clustering.members([number])
    return rows[np.argsort(state.clustering.confidence[rows], kind="stable")]
