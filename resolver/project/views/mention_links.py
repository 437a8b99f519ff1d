"""Records as they are shown and exported: a mention with its present reason for its entity."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from resolver.core.arrays import Ints
from resolver.project.store import scores
from resolver.project.store.state import State
from resolver.tables.records import Records


def shown_records(state: State, rows: Ints) -> Records:
    """These records, with each mention's `antecedent`, `link` and `evidence` up to date."""
    records = state.records(rows)
    if not state.content.is_text:
        return records
    links = _links(state).iloc[rows].set_axis(records.cells.index)
    return replace(records, cells=records.cells.assign(**links))


@lru_cache(maxsize=2)
def _links(state: State) -> pd.DataFrame:
    from resolver.text.joining import Matcher
    from resolver.text.links import current_links

    matcher = scores.matcher(state)
    joins, cuts = (matcher.made, matcher.parted) if isinstance(matcher, Matcher) else ([], {})
    decided = (decision.together for decision in state.ledger.decisions)
    return current_links(state.records(), state.clustering.entity, joins, cuts, decided)
