"""Put the hard rules into the terms of the agglomerator: forced merges, and values that bar one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from resolver.constraints import Constraints
from resolver.constraints.forcing import forced_pairs
from resolver.constraints.hard_rules import NO_VALUE, HardRules, disagree, held_values
from resolver.core.arrays import Bools, Ints
from resolver.core.kinds import Kind
from resolver.core.links import Links, components
from resolver.matching.candidates.pairs import Pairs
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.scoring.scored import Scored
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Ruled:
    """The values that the rules see in each record of an encoded table; see `RuleValues`."""

    agree: Ints
    same: Ints
    copy: Ints
    """Where the rules join copies, a number for each record's compared values."""
    typed: Ints
    """The same for those values as typed."""
    listed: Bools
    """Which records are rows of the reference."""

    @staticmethod
    def of(
        rules: HardRules,
        records: Records,
        profiles: tuple[ColumnProfile, ...],
        table: Encoded,
        reference: str | None,
        order: Ints | None = None,
    ) -> "Ruled":
        """Record `i` of the table is row `order[i]` of the records."""
        order = np.arange(len(records)) if order is None else order
        values, none = rules.values(records, profiles).take(order), np.full(len(order), NO_VALUE)
        copy = typed = none
        if rules.joins_copies and table.profiles:
            filled = (table.codes >= 0).all(axis=1)
            copy = np.where(filled, pd.factorize(table.record_keys())[0], NO_VALUE)
            compared = [it.name for it in profiles if it.evidence and it.name in records.cells]
            spelling = _numbered(*(records.distinct(it).codes[order] for it in compared))
            typed = np.where(filled, spelling, NO_VALUE)
        listed = records.of_source(reference, required=False)[order] if reference else none >= 0
        agree = np.column_stack([values.agree, *_marks(table)])
        return Ruled(agree, values.same, copy, typed, listed)

    def within(self, rows: Ints, group: Ints) -> "Ruled":
        """The rules for these rows, where only rows of one group can have the same value."""

        def own(values: Ints) -> Ints:
            return np.where(values == NO_VALUE, NO_VALUE, _numbered(group, values))

        same = np.array([own(it) for it in self.same[rows].T], np.int64).reshape(-1, len(rows)).T
        copy, typed = own(self.copy[rows]), own(self.typed[rows])
        return Ruled(self.agree[rows], same, copy, typed, self.listed[rows])

    def without_match(self, unlisted: Ints) -> "Ruled":
        """These rules, and one more: that these rows join no row of the reference."""
        if not len(unlisted):
            return self
        side = np.where(self.listed, 0, NO_VALUE)
        side[unlisted[~self.listed[unlisted]]] = 1
        return replace(self, agree=np.column_stack([self.agree, side]))

    def distinct_links(
        self, scored: Scored, decided: Constraints, known: Ints
    ) -> tuple[Links, Links]:
        """`Scored.distinct_links`, with copies that a rule tells apart standing for themselves."""
        named = np.concatenate(
            [decided.same, decided.different, decided.unlisted, known], axis=None
        )
        kinds = [*self.agree.T, *self.same.T]
        if len(named) and (self.typed >= 0).any():
            # A curator may have parted two spellings that are equal once normalised.
            kinds.append(np.where(np.isin(self.copy, self.copy[named]), self.typed, NO_VALUE))
        if not kinds:
            return scored.distinct_links(named)
        links, followers = scored.distinct_links(named, _numbered(*kinds))
        if self.agree.shape[1]:
            more = _between_agreeing(links, followers, scored.pairs, _numbered(*self.agree.T))
            links = Links.join([links, more])
        return links, followers

    def _joining(self, exclusive: Ints) -> Ints:
        """The values that join the records that share them, the strongest rule's first."""
        copies = np.where(exclusive[:, None] < 0, np.stack([self.typed, self.copy], 1), NO_VALUE)
        return np.hstack([self.same, copies])

    def sharing(self, exclusive: Ints, labels: Ints, new: Bools) -> Links:
        """New records, the other clusters that a rule would join them to, and its rank above 1."""
        same = self._joining(exclusive)
        row, rule = np.nonzero(same != NO_VALUE)
        if not len(row):
            return Links.join([])
        held = pd.DataFrame({"cluster": labels[row], "rule": rule, "value": same[row, rule]})
        found = held[new[row]].merge(held[~new[row]].drop_duplicates(), on=["rule", "value"])
        left, right, rule = found[["cluster_x", "cluster_y", "rule"]].to_numpy(np.int64).T
        return Links(left, right, 1.0 + same.shape[1] - rule)

    def forced(
        self, exclusive: Ints, links: Links, decided: Constraints, followers: Links
    ) -> Links:
        """The merges that the rules force beyond the curator's, each with probability 1.

        `followers` are left to their leaders.
        """
        same, agree = self._joining(exclusive), self.agree
        same[followers.right] = NO_VALUE
        if not (same >= 0).any():
            return Links.join([])
        start = components(len(exclusive), *decided.same.T)
        left, right = forced_pairs(same, start, agree, exclusive, decided.different, links).T
        return Links(left, right, np.ones(len(left)))

    def binds(self, followers: Links) -> Bools:
        """Which of these copies a rule joins to their leaders."""
        rows = followers.right
        return np.asarray((self.copy[rows] >= 0) | (self.same[rows] >= 0).any(axis=1))

    def allowed(self, links: Links, labels: Ints) -> Links:
        """The links within entities, and between those that "must agree" does not keep apart."""
        if not self.agree.shape[1]:
            return links
        held, left, right = held_values(labels, self.agree), labels[links.left], labels[links.right]
        return links.take((left == right) | ~disagree(held[left], held[right]).any(axis=1))


def _marks(table: Encoded) -> Iterator[Ints]:
    """What tells two records apart, however much else they share: Sr and Jr, and the sign of a
    number in a column that has amounts with their refunds."""
    stated = table.generation[table.generation >= 0]
    if len(stated) and stated.min() < stated.max():
        yield np.append(table.generation, NO_VALUE)[table.codes].max(axis=1)
    for column in (at for at, it in enumerate(table.profiles) if it.kind is Kind.NUMBER):
        numbers = table.number[table.column == column]
        if np.isin(-numbers[numbers < 0], numbers).any():
            own = np.append(table.number, np.nan)[table.codes[:, column]]
            yield np.select([own < 0, own > 0], [0, 1], NO_VALUE)


def _numbered(*columns: Ints) -> Ints:
    """A number for each distinct row of these columns, none of whose items is below -1."""
    numbers = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        numbers = pd.factorize(numbers * (int(column.max(initial=0)) + 2) + column + 1)[0]
    return numbers


def _between_agreeing(links: Links, followers: Links, pairs: Pairs, values: Ints) -> Links:
    """More links between groups of copies: one for each of the `values` that both groups have.

    The usual links reach only a few records of each group, which may be ones that disagree.
    """
    group, standing = pairs.copies.first, np.ones(len(values), dtype=bool)
    standing[followers.right] = False
    rows = pd.DataFrame({"group": group, "value": values, "row": np.arange(len(values))})[standing]
    several = np.bincount(group[standing], minlength=len(group)) > 1
    linked = pd.DataFrame(
        {"group": group[links.left], "other": group[links.right], "chance": links.probability}
    )
    linked = linked[several[linked["group"]] | several[linked["other"]]]
    linked = linked.drop_duplicates(["group", "other"])
    own = (linked["group"] == linked["other"]).to_numpy()
    firsts = rows.drop_duplicates(["group", "value"])
    partners = firsts.rename(columns={"group": "other", "row": "partner"})
    found = pd.concat([linked[own].merge(rows), linked[~own].merge(firsts)]).merge(partners)
    left, right = np.sort(found[["row", "partner"]].to_numpy(np.int64), axis=1).T
    known = np.minimum(links.left, links.right) * len(group) + np.maximum(links.left, links.right)
    new = (left != right) & ~pd.Index(left * len(group) + right).isin(known)
    return Links(left, right, found["chance"].to_numpy()).take(new)
