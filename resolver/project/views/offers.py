"""Rules for canonical values that would explain the curator's pins. None applies until accepted."""

from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np

from resolver.canonical import Rules, fit_rules
from resolver.canonical.fitting import LEAST_PICKS, Pick
from resolver.project.store.clustering import evenly
from resolver.project.store.ledger import Ledger
from resolver.project.store.marks import Marks
from resolver.project.store.state import State
from resolver.project.views import values

_OTHER_ENTITIES = 500
"""Of several rules that explain the pins, the one that changes least in such a sample wins."""
_LEAST_GAIN = 2


def rule_offers(state: State) -> dict[str, dict[str, Any]]:
    """By column, the settings under which more of its pinned values would have been chosen.

    Pass them to `preview_column` to see their effect, and to `configure_column` to accept them.
    """
    return {name: dict(changes) for name, changes in _offers(state).items()}


@lru_cache(maxsize=2)
def _offers(state: State) -> dict[str, dict[str, Any]]:
    clustering, pins = state.clustering, state.marks.pins
    counts = Counter(name for cells in pins.values() for name in cells)
    names = [name for name in state.attributes if counts[name] >= LEAST_PICKS]
    if not names:
        return {}
    others = evenly(np.flatnonzero(clustering.sizes > 1), _OTHER_ENTITIES)
    rows = clustering.members(np.union1d(others, list(pins)))
    entity = clustering.entity[rows]
    picks = [
        Pick(name, np.flatnonzero(entity == number), pin.value)
        for number, cells in pins.items()
        for name, pin in cells.items()
    ]
    labels = np.unique(entity, return_inverse=True)[1]
    fitted = fit_rules(state.records(rows), labels, state.profiles, picks=picks)
    offers = {}
    for name in names:
        changes = fitted[name].as_settings()
        offered = state.rules.with_settings(state.settings_with(name, changes))
        now = _explained(state, name, state.rules)
        if _explained(state, name, offered) >= max(now + _LEAST_GAIN, LEAST_PICKS):
            offers[name] = changes
    return offers


def _explained(state: State, name: str, rules: Rules) -> int:
    """How many of a column's pinned values these rules choose by themselves."""
    pins = {number: it[name].value for number, it in state.marks.pins.items() if name in it}
    unmarked = Marks(Ledger({}), state.clustering)
    chosen = values.choose(state, np.array(list(pins)), marks=unmarked, rules=rules).values[name]
    return int((chosen == np.array(list(pins.values()), dtype=object)).sum())
