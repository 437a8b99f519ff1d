"""Find the rows that some further records should be compared with."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from resolver.constraints.hard_rules import rule_columns, rule_forms
from resolver.core.arrays import Ints, expand, offsets, ranks, stable_order
from resolver.errors import InputError
from resolver.project.store import scores
from resolver.project.store.state import Edition, State
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

if TYPE_CHECKING:
    from resolver.pipeline import Matcher

_ROWS_PER_ENTITY, _MOST_SHARING = 8, 1500


def table_matcher(state: State) -> "Matcher | None":
    """None where new records stay alone: before the first run, and among mentions."""
    if state.run is None or not state.content.places_additions:
        return None
    matcher = scores.current_matcher(state)
    if matcher is None:
        raise InputError("The latest run was made by another release. Resolve again first.")
    return matcher


def neighbours(
    state: State, matcher: "Matcher", records: Records, without: Ints | None = None
) -> tuple[Ints, Ints]:
    """Records, each with a row that shares its words or a value under "always the same"."""
    fitted, entity = matcher.fitted, state.clustering.entity
    found = [matcher.nearest(records, without)]
    for name in fitted.hard_rules.always_same:
        forms, rows, starts = _by_value(Edition(state), fitted.profiles, name)
        own = rule_forms(records, fitted.profiles, name)
        value = forms.get_indexer(pd.Index(own, dtype=object))
        sizes = np.where((value < 0) | (own == ""), 0, np.diff(starts)[value])
        asking, place = expand(np.minimum(sizes, _MOST_SHARING))
        found.append((asking, rows[starts[value][asking] + place]))
    # A value may have thousands of copies, of which a few stand for their entity.
    kept = []
    for asking, rows in found:
        group = pd.factorize(asking.astype(np.int64) * (entity.max(initial=0) + 1) + entity[rows])[
            0
        ]
        few = ranks(group, np.zeros(len(group))) < _ROWS_PER_ENTITY
        kept.append(np.stack([asking[few], rows[few]]))
    asking, rows = np.hstack(kept).astype(np.int64)
    return asking, rows


@lru_cache(maxsize=4)
def _by_value(
    edition: Edition, profiles: tuple[ColumnProfile, ...], name: str
) -> tuple["pd.Index[str]", Ints, Ints]:
    """A rule's distinct values, the rows in their order, and where each value's rows start."""
    state = edition.state
    cells = pd.DataFrame({it.name: state.column(it.name) for it in rule_columns(profiles, name)})
    table = Records(np.empty(len(cells), dtype=object), cells)
    codes, forms = pd.factorize(rule_forms(table, profiles, name))
    return pd.Index(forms, dtype=object), stable_order(codes), offsets(np.bincount(codes))
