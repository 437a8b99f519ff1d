"""The canonical records of clusters that exist only as proposals, as rows of value numbers.

They are chosen by the rules, the chooser and the groups that choose the exported values.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from resolver.canonical.choosing.chooser import Chooser
from resolver.canonical.choosing.priorities import record_priority
from resolver.canonical.choosing.value_index import ValueIndex
from resolver.canonical.fitting import fit_rules
from resolver.canonical.groups import eligible_cells, in_mixed_entities
from resolver.canonical.rules import ColumnRule, Rules
from resolver.clustering.plain_cells import ValueFacts, count_held, facts_of, settle
from resolver.core.arrays import Bools, Floats, Ints, offsets
from resolver.core.kinds import Kind
from resolver.core.links import Links, components
from resolver.matching.comparing.encoding import Encoded
from resolver.settings import Costs, Settings
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records

LIKELY = 0.8
Priorities = Mapping[str, Floats]
"""For each column whose rule ranks records, each record's rank."""


def provisional_rules(
    records: Records,
    order: Ints,
    links: Links,
    profiles: tuple[ColumnProfile, ...],
    settings: Settings,
    costs: Mapping[str, Costs],
) -> Rules:
    """The rules as a result will have them, fitted to the entities that likely links suggest.

    Record `i` of the links is row `order[i]` of the records.
    """
    likely = links.take(links.probability >= LIKELY).renumbered(order)
    labels = components(len(records), likely.left, likely.right)
    return fit_rules(records, labels, profiles, settings, costs=costs)


def priorities(records: Records, profiles: tuple[ColumnProfile, ...], rules: Rules) -> Priorities:
    """The ranks, which need the records as typed: a date need not be evidence."""
    named, records = {it.name: it for it in profiles}, lined_up(records, profiles)
    found = {name: record_priority(records, named, name, rules[name]) for name in named}
    return {name: ranks for name, ranks in found.items() if ranks is not None}


@dataclass(frozen=True, eq=False)
class Canonicalizer:
    """Chooses among a table's normalised values. A column that is summed or listed is voted."""

    table: Encoded
    rules: Rules
    id_rank: Ints | None = None
    """If given, a cluster is represented by its record that comes first here instead."""
    priorities: Priorities = field(default_factory=dict)

    def __call__(self, group: Ints, rows: Ints, count: int) -> Ints:
        """One row of values for each of `count` groups, given each record's group, ascending."""
        table = self.table
        if self.id_rank is not None:
            order = np.lexsort((self.id_rank[rows], group))
            return table.codes[rows[order[np.diff(group[order], prepend=-1) > 0]]]
        codes = table.codes[rows].astype(np.int32, copy=False)
        chosen, support = self._each_column(group, rows, codes, count)
        # As in `canonical.groups.choose_rows`, the columns of a group then choose again.
        offered, again = np.full_like(codes, -1), np.zeros(chosen.shape, bool)
        for columns in self._groups:
            own, winners = codes[:, columns], chosen[:, columns]
            if len(mixed := in_mixed_entities(group, own, winners)):
                numbers, local = np.unique(group[mixed], return_inverse=True)
                kinds = [table.profiles[it].kind for it in columns]
                eligible = eligible_cells(local, own[mixed], winners[numbers], table.texts, kinds)
                offered[np.ix_(mixed, columns)] = np.where(eligible, own[mixed], -1)
                again[np.ix_(numbers, columns)] = True
        if len(at := np.flatnonzero(again[group].any(axis=1))):
            second, _ = self._each_column(group[at], rows[at], offered[at], count, support[at])
            chosen[again] = second[again]
        return chosen

    def _each_column(
        self, group: Ints, rows: Ints, codes: Ints, count: int, support: Floats | None = None
    ) -> tuple[Ints, Floats]:
        """Each column's own winners, and each row's support unless it is given."""
        chosen = np.full((count, codes.shape[1]), -1, np.int32)
        open_cells, counted = np.zeros(chosen.shape, bool), np.zeros(len(rows))
        starts, held = offsets(np.bincount(group, minlength=count)), np.zeros_like(codes)
        count_held(codes, starts, held, counted)
        support = counted if support is None else support
        settle(codes, starts, held, support, self._facts, chosen, open_cells)
        places, in_column = np.nonzero(open_cells[group])
        for (rule, name), columns in self._batches.items() if len(places) else ():
            if (own := columns[in_column]).any():
                place, column = places[own], in_column[own]
                cells, cell = np.unique(group[place] * codes.shape[1] + column, return_inverse=True)
                values = codes[place, column]
                index = ValueIndex.of(np.arange(len(place)), cell, values)
                ranks = self.priorities[name][rows[place]] if name else None
                chooser = _FormChooser(index, self.table, self._facts, support[place], ranks)
                chosen.ravel()[cells] = values[chooser.source_rows(rule, len(cells))]
        return chosen, support

    @cached_property
    def _batches(self) -> dict[tuple[ColumnRule, str], Bools]:
        """The columns that one chooser can take together, by rule and name in `priorities`."""
        batches: dict[tuple[ColumnRule, str], Bools] = {}
        for at, name in enumerate(it.name for it in self.table.profiles):
            # `ValueFacts.partial` says which columns complete their values.
            rule = replace(self.rules[name], completes=True, reason="")
            key = rule, name if name in self.priorities else ""
            batches.setdefault(key, np.zeros(len(self.table.profiles), bool))[at] = True
        return batches

    @cached_property
    def _groups(self) -> list[Ints]:
        place = {profile.name: at for at, profile in enumerate(self.table.profiles)}
        groups = ([place[it] for it in group if it in place] for group in self.rules.groups)
        return [np.array(columns) for columns in groups if len(columns) > 1]

    @cached_property
    def _facts(self) -> ValueFacts:
        return facts_of(self.table, self.rules)


class _FormChooser(Chooser):
    """Chooses for cells of several columns at once. Its rows are single cells of records."""

    def __init__(
        self,
        index: ValueIndex,
        table: Encoded,
        facts: ValueFacts,
        support: Floats,
        priority: Floats | None,
    ) -> None:
        super().__init__(index, table.texts)
        self._table, self._facts, self._support, self._priority = table, facts, support, priority

    def priority(self, rule: ColumnRule) -> Floats | None:
        return self._priority

    def support(self) -> Floats:
        return self._support

    def rarity(self, codes: Ints) -> Floats:
        return self._facts.rarity[self.index_codes[codes]]

    def kinds(self, codes: Ints) -> Iterable[Kind]:
        return (self._table.profiles[it].kind for it in self._table.column[self.index_codes[codes]])

    def textual(self, codes: Ints) -> Bools:
        return self._facts.textual[self._table.column[self.index_codes[codes]]]

    def partial(self, codes: Ints) -> Bools:
        return self._facts.partial[self.index_codes[codes]]
