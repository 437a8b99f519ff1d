"""Notice when settings change what one entity is.

That two payments have one supplier does not make their departments one, or them duplicates. So
such a change withdraws the decisions, which an undo brings back.
"""

from collections.abc import Sequence

from resolver.project.store.clustering import Clustering
from resolver.project.store.state import State, Step
from resolver.settings import Settings
from resolver.tables.lining_up import entity_columns, is_grouped
from resolver.tables.profile import ColumnProfile
from resolver.tables.profiling.ledger_headers import name_columns


def changes_meaning(state: State, settings: Settings, profiles: Sequence[ColumnProfile]) -> bool:
    """Whether the entities under these settings and profiles are other things than now."""
    old, columns = state.settings, entity_columns(profiles)
    if set(old.only) == set(settings.only) or state.content.is_text:
        return False
    paired = {it.name: it.paired_with or it.name for it in profiles}
    if {paired[it] for it in name_columns(state.profiles)}.isdisjoint(columns):
        return True
    if (old.only and settings.only) or (old.reference and settings.reference):
        return False
    return is_grouped(state.profiles) or is_grouped(profiles) or len(old.only) == 1 < len(columns)


def start_afresh(step: Step) -> None:
    """Withdraw all decisions, and let each record stand alone under a new id until the next run."""
    state = step.before
    step.withdraw(state.ledger.entries.values())
    if state.run is not None or state.ledger.entries:
        step.assign(Clustering.alone(state.layout.count, state.fresh_number()))
