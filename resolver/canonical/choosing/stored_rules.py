"""The chooser for a set of stored rules.

A project stores its rules and not its values, so rules of version 1 need the ties of version 1
until the next run replaces them. Today's would change about 4 cells in 1,000 on opening. No other
code of the engine knows of a version.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import pyarrow as pa

from resolver.canonical.centroid import length_ranks
from resolver.canonical.choosing.chooser import Key
from resolver.canonical.choosing.column_chooser import ColumnChooser, trim, untidiness
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.lazy_forms import LazyForms
from resolver.canonical.choosing.shortening import rare_shares
from resolver.canonical.rules import ColumnRule, Rules
from resolver.core.arrays import Floats, Ints, Strings
from resolver.tables.normalising.forms import form_of
from resolver.tables.texts import TYPE


def chooser_for(entities: Entities, name: str, rules: Rules) -> ColumnChooser:
    """The chooser of one column's values under these rules."""
    kind = _Version1Chooser if rules.version == 1 else ColumnChooser
    return kind(entities, name, rules.common_words.get(name, ""))


class _Version1Chooser(ColumnChooser):
    """It does not look for damaged text, and has fewer ways to break a tie."""

    def forms(self, codes: Ints) -> Strings:
        return self._forms_as_typed(self.index_codes[codes])

    @cached_property
    def _forms_as_typed(self) -> LazyForms:
        return LazyForms(self.column, form_of(self.profile), lambda it: pa.nulls(len(it), TYPE))

    def trimmed(self, codes: Ints) -> Strings:
        values = self.values[codes]
        values[:] = list(map(trim, values))
        return values

    def rarity(self, codes: Ints) -> Floats:
        return rare_shares(pa.array(self.folded(codes), TYPE), self.common_words)

    def _count_keys(self, name: str) -> Iterator[tuple[str, Key]]:
        return (it for it in super()._count_keys(name) if it[0] != "damage")

    def _last_keys(self) -> Iterator[tuple[str, Key]]:
        yield "tidy", self._as_typed(untidiness)
        yield "alphabet", self._per_value(lambda it: length_ranks(self.values[it]))

    def _improvements(self, rule: ColumnRule) -> Iterator[tuple[str, Callable[[Ints], Ints]]]:
        return (it for it in super()._improvements(rule) if it[0] != "repair")
