"""Which columns of a wide table to compare.

Dozens of flags and ratings agree by chance often enough to outweigh a name and an address, and the
default model knows tables of up to about thirty columns.
"""

from collections.abc import Sequence
from dataclasses import replace

from resolver.core.kinds import Kind
from resolver.settings import Settings
from resolver.tables.column import Column
from resolver.tables.normalising.column_profile import ColumnProfile

MOST_COMPARED = 30
MOST_FLAGS = 6
# A flag is a well-filled category or number on which any two records agree this often.
FLAG_AGREEMENT = 0.03
_PLAIN = (Kind.CATEGORY, Kind.NUMBER)
REASON = "The table is wide, and other columns say more. You can still choose to compare it."


def narrowed(
    profiles: Sequence[ColumnProfile], columns: Sequence[Column], settings: Settings
) -> tuple[ColumnProfile, ...]:
    """The profiles, with the least informative columns no longer evidence, unless set so."""
    ranked = []
    for profile, column in zip(profiles, columns, strict=True):
        if profile.evidence and not settings.compares(profile.name):
            counts = column.counts.astype(float)
            filled = counts.sum() / len(column.codes)
            agreement = counts @ (counts - 1) / max(counts.sum() * (counts.sum() - 1), 1)
            plain = profile.kind in _PLAIN
            flag = plain and filled >= 0.5 and agreement >= FLAG_AGREEMENT
            ranked.append((plain, round(filled * (agreement - 1), 9), profile.name, flag))
    ranked.sort()
    # Dozens of timestamps never repeat, and would otherwise crowd out a name and an address.
    dates = {it.name for it in profiles if it.kind is Kind.DATE}
    spare = [name for *_, name, _ in ranked if name in dates][MOST_FLAGS:]
    ranked.sort(key=lambda it: it[2] in spare)
    flags = [name for *_, name, flag in ranked if flag]
    # A table of nothing but flags has nothing else to go by.
    dropped = set(flags[MOST_FLAGS:]) if len(flags) < len(ranked) else set()
    dropped.update([name for *_, name, _ in ranked if name not in dropped][MOST_COMPARED:])
    return tuple(
        replace(it, evidence=False, reason=REASON) if it.name in dropped else it for it in profiles
    )
