"""From typed records to candidate pairs and what is estimated from them. No weight is used yet.

The records are first put in an order that follows their content, and every later tie is broken
by that order. This is why shuffling a table changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.aliases import Dictionary
from resolver.clustering.cohesion import Cohesion
from resolver.constraints.hard_rules import HardRules
from resolver.constraints.sources import check_sources
from resolver.core.arrays import Ints, Strings, stable_order
from resolver.core.threads import both
from resolver.core.workers import Workers
from resolver.matching.candidates.finding import find_pairs
from resolver.matching.candidates.neighbourhood import Neighbourhoods
from resolver.matching.candidates.pairs import Copies, Pairs
from resolver.matching.comparing.aliases import alias_keys
from resolver.matching.comparing.comparisons import Comparer
from resolver.matching.comparing.encoding import Encoded, compared_as, encode
from resolver.matching.comparing.first_run import aligner_compiling
from resolver.matching.comparing.frequencies import Frequencies
from resolver.matching.estimating import relevance
from resolver.matching.estimating.adaptation import estimate_rates
from resolver.matching.estimating.agreement import AgreementRates
from resolver.pipeline.hard_rules import Ruled
from resolver.pipeline.sources import exclusive_sources
from resolver.pipeline.stages import Stages
from resolver.settings import Settings
from resolver.tables.profile import ColumnProfile, profile
from resolver.tables.profiling import wide
from resolver.tables.records import Records
from resolver.tables.texts import TYPE


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table in the engine's order, in which record `i` is the user's row `order[i]`."""

    settings: Settings
    profiles: tuple[ColumnProfile, ...]
    order: Ints
    ids: Strings
    """In the user's order."""
    frequencies: Frequencies
    comparer: Comparer
    pairs: Pairs
    rates: AgreementRates
    cohesion: Cohesion
    hard_rules: HardRules
    ruled: Ruled

    @property
    def table(self) -> Encoded:
        return self.comparer.table

    @cached_property
    def by_cosine(self) -> Neighbourhoods:
        return Neighbourhoods.by_cosine(self.pairs)

    def release(self) -> None:
        """Free the neighbourhoods, which no step after scoring reads."""
        vars(self).pop("by_cosine", None)

    @property
    def place(self) -> Ints:
        """Where each of the user's rows stands in the engine's order."""
        return stable_order(self.order)


def prepare(
    records: Records, settings: Settings, aliases: Dictionary, workers: Workers, stage: Stages
) -> Prepared:
    """Profile the columns, find the candidate pairs, and estimate how the columns agree."""
    with stage("profile"):
        settings = settings.for_columns(records.cells.columns)
        check_sources(records, settings)
        profiles, ordered = relevant(records, settings)
        records.release()
    return prepare_profiled(records, settings, profiles, aliases, workers, stage, ordered)


def prepare_profiled(
    records: Records,
    settings: Settings,
    profiles: tuple[ColumnProfile, ...],
    aliases: Dictionary,
    workers: Workers,
    stage: Stages,
    ordered: tuple[Ints, Encoded] | None = None,
) -> Prepared:
    """`prepare` for columns whose profiles are given, and perhaps the records in order too."""
    order, table = ordered or _in_content_order(records, profiles)
    exclusive = exclusive_sources(records, settings.one_per_source, settings.reference)[order]
    with stage("candidates"), aligner_compiling():
        copies = Copies.of(table, exclusive)
        once = (copies.sizes > 0) * 1.0
        pairs = find_pairs(
            table, lambda: Frequencies.of(table, once).weigh(table), exclusive, workers, copies
        )
    with stage("adapt"):
        # Likely duplicates are now known, and count about once between them.
        weights, known = pairs.record_weights, aliases.without(settings.rejected_aliases)
        frequencies, by_cosine = both(
            lambda: Frequencies.in_full(table, weights, exclusive, copies.unit),
            lambda: Neighbourhoods.by_cosine(pairs),
        )
        weighed, cohesion = both(
            lambda: frequencies.weigh(table), lambda: Cohesion.of(table, weights)
        )
        comparer = Comparer(table, weighed, alias_keys(known, table.profiles))
        rates, rules = estimate_rates(comparer, by_cosine), HardRules.of(settings, profiles)
        ruled = Ruled.of(rules, records, profiles, table, settings.reference, order)
    prepared = Prepared(
        settings,
        profiles,
        order,
        records.ids,
        frequencies,
        comparer,
        pairs,
        rates,
        cohesion,
        rules,
        ruled,
    )
    vars(prepared)["by_cosine"] = by_cosine  # It is known already.
    return prepared


def relevant(
    records: Records, settings: Settings
) -> tuple[tuple[ColumnProfile, ...], tuple[Ints, Encoded]]:
    """The profiles without the columns that describe only a row, and the records in order."""
    profiles, aside = profile(records, settings), set[str]()
    chosen = [compared_as(it) for it in profiles if settings.compares(it.name)]
    while True:
        order, table = _in_content_order(records, profiles)
        if not (found := relevance.unrelated_columns(table, chosen)):
            return profiles, (order, table)
        aside |= {it.name for it in profiles if compared_as(it) in found}
        if any(it.reason == wide.REASON for it in profiles):  # There is now room for others.
            for name in aside:
                settings = settings.with_column(name, evidence=False)
            profiles = profile(records, settings)
        profiles = tuple(
            replace(it, evidence=False, reason=relevance.REASON) if it.name in aside else it
            for it in profiles
        )


def _in_content_order(records: Records, profiles: Sequence[ColumnProfile]) -> tuple[Ints, Encoded]:
    """The engine's order of the rows, and the records encoded in that order."""
    table = encode(records, profiles)
    keys = table.record_keys()
    order = np.argsort(keys)
    same = np.diff(keys[order]) == 0
    places = np.flatnonzero(np.append(same, False) | np.append(False, same))
    tied = order[places]
    typed, blank = np.zeros(len(tied), np.uint64), pd.util.hash_array(np.array([""], object))
    for column in map(records.distinct, records.attributes):
        own = column.hashes[column.codes[tied]]
        typed += np.where(own, own, blank)
    by_id = pc.rank(pa.array(records.ids[tied], TYPE)).to_numpy()
    order[places] = tied[np.lexsort((by_id, typed, table.sources[tied], keys[tied]))]
    if table.profiles:
        # Values are numbered alphabetically, so records that sort together tend to share values.
        order = order[stable_order(table.codes[order, _most_varied(table)] + 1)]
    return order, table.take(order)


def _most_varied(table: Encoded) -> int:
    return int(np.bincount(table.column, minlength=len(table.profiles)).argmax())
