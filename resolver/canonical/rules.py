"""How each column's value is chosen: all that choosing needs besides an entity's own records."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from resolver.errors import InputError
from resolver.settings import ColumnSettings, Costs, Rule, Settings

VERSION = 2
# A high cost of insertion favours full values over their abbreviations.
FULLEST = Costs(insert=3, delete=1, substitute=2, copy=0)

Group = tuple[str, ...]
"""Columns whose values come from one record. The first leads: its value decides which record."""
ColumnSet = tuple[Group, ...]
"""The slots of numbered columns. A slot is a value's column and those that go with it."""


@dataclass(frozen=True)
class ColumnRule:
    """With `completes`, a full value replaces a winner that is its initial or partial date."""

    rule: Rule = Rule.VOTE
    costs: Costs = field(default_factory=Costs)
    date_column: str | None = None
    sources: tuple[str, ...] = ()
    completes: bool = False
    reason: str = ""

    @property
    def ranks_records(self) -> bool:
        """Whether the value is that of the first record in some order."""
        return self.rule in (Rule.MOST_RECENT, Rule.PREFERRED_SOURCE, Rule.MIN, Rule.MAX)

    @property
    def combines(self) -> bool:
        """Whether the value is made from all the records' values."""
        return self.rule in (Rule.ALL, Rule.SUM)

    def overruled(self, chosen: ColumnSettings) -> "ColumnRule":
        """This rule under a user's settings. Costs alone mean the centroid."""
        if chosen.rule is None and chosen.costs is None:
            return self
        rule = chosen.rule or Rule.CENTROID
        costs = chosen.costs or self.costs
        return ColumnRule(
            rule, costs, chosen.date_column, chosen.sources or (), reason="Set by you."
        )

    def as_settings(self) -> dict[str, Any]:
        """The fields of `ColumnSettings` that ask for this rule."""
        return {
            "rule": self.rule,
            "costs": self.costs if self.rule is Rule.CENTROID else None,
            "date_column": self.date_column,
            "sources": self.sources or None,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "ColumnRule":
        rule, costs, sources = Rule(data["rule"]), Costs(**data["costs"]), tuple(data["sources"])
        return cls(rule, costs, data["date_column"], sources, data["completes"], data["reason"])


@dataclass(frozen=True)
class Rules:
    """`fitted` comes from the table and the picks; `chosen` from the user, and it prevails.

    `common_words` holds the words that several entities use in a column. They break ties, since a
    typing error seldom makes one. Rules of `version` 1 have no groups or sets.
    """

    fitted: Mapping[str, ColumnRule] = field(default_factory=dict)
    chosen: Mapping[str, ColumnRule] = field(default_factory=dict)
    common_words: Mapping[str, str] = field(default_factory=dict)
    guessed_groups: tuple[Group, ...] = ()
    chosen_groups: tuple[Group, ...] | None = None
    guessed_sets: tuple[ColumnSet, ...] = ()
    version: int = VERSION

    def __getitem__(self, column: str) -> ColumnRule:
        return self.chosen.get(column) or self.fitted.get(column) or ColumnRule()

    @cached_property
    def sets(self) -> tuple[ColumnSet, ...]:
        """The guessed sets, less those with a column that the user gave a rule or a group."""
        return tuple(
            slots
            for slots in self.guessed_sets
            if self.chosen.keys().isdisjoint(columns := set(chain(*slots)))
            and all(
                columns.isdisjoint(group) or any(set(group) <= set(slot) for slot in slots)
                for group in self.chosen_groups or ()
            )
        )

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The groups in force. A column with a rule of the user's leads its group."""
        in_sets = {name for slots in self.sets for name in chain(*slots)}
        groups = []
        for group in self.guessed_groups if self.chosen_groups is None else self.chosen_groups:
            names = [it for it in group if it not in in_sets and not self[it].combines]
            names.sort(key=lambda it: it not in self.chosen)
            if self.chosen_groups is None:
                names = names[:1] + [it for it in names[1:] if self._can_follow(it, names[0])]
            if len(names) > 1:
                groups.append(tuple(names))
        return tuple(groups)

    def _can_follow(self, name: str, lead: str) -> bool:
        """A guess never overrules the user's rule for a column."""
        rule = self[name]
        by_record = rule.rule in (Rule.MOST_RECENT, Rule.PREFERRED_SOURCE)
        same = replace(rule, costs=Costs()) == replace(self[lead], costs=Costs())
        return name not in self.chosen or (by_record and same)

    def with_settings(self, settings: Settings) -> "Rules":
        """The fitted rules under these settings, in place of any earlier ones."""
        chosen = {
            name: self.fitted.get(name, ColumnRule()).overruled(column)
            for name, column in settings.columns.items()
            if column.rule or column.costs
        }
        summed = ColumnRule(Rule.SUM, reason="You asked for its total.")
        chosen = dict.fromkeys(settings.total, summed) | chosen
        chosen |= {
            ours: chosen[theirs]
            for theirs, ours in settings.map.items()
            if theirs in chosen and ours not in chosen
        }
        return replace(self, chosen=chosen, chosen_groups=settings.groups)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Rules":
        if data["version"] > VERSION:
            raise InputError("These canonical rules need a newer release of Entity Curator.")
        fitted, chosen = (
            {name: ColumnRule.from_dict(rule) for name, rule in data[part].items()}
            for part in ("fitted", "chosen")
        )
        own = data.get("chosen_groups")
        return cls(
            fitted,
            chosen,
            dict(data["common_words"]),
            tuple(map(tuple, data.get("guessed_groups", ()))),
            None if own is None else tuple(map(tuple, own)),
            tuple(tuple(map(tuple, slots)) for slots in data.get("guessed_sets", ())),
            data["version"],
        )

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Rules":
        return cls.from_dict(json.loads(text))
