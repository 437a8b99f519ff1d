"""Each entity's distinct values in a column, best first, with spellings counted as one."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.canonical.centroid import not_alone, renumbered
from resolver.canonical.choosing.column_chooser import ColumnChooser
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.shortening import TEXTUAL, are_variants
from resolver.canonical.choosing.value_index import ValueIndex
from resolver.canonical.rules import ColumnRule
from resolver.core.arrays import Floats, Ints, Strings, expand, stable_order
from resolver.core.kinds import Kind
from resolver.tables.normalising.amounts import read_amount
from resolver.tables.normalising.units import units
from resolver.tables.texts import matches

# A value is looked for among the variants of this many of its entity's best values.
_COMPARED = 6
_MAILBOX = re.compile(r"[^\s<>:;,@()]+@[^\s<>;,@()]+")
_NOT_DIGITS = re.compile(r"\D")
# The usual values, whose identity is just their form. An email's never is.
_NOTHING_LEFT_OUT = {
    Kind.PHONE: r"[+(]*(?:\d[ ().-]{0,2}){1,13}",
    Kind.NUMBER: r"[\d.,-]*",
    Kind.EMAIL: "",
}


@dataclass(frozen=True, eq=False)
class DistinctValues:
    """Values sorted by entity, the best first. `rows[i]` holds the value `value_of_row[i]`."""

    labels: Ints
    counts: Floats
    rows: Ints
    value_of_row: Ints

    @classmethod
    def of(
        cls,
        entities: Entities,
        name: str,
        index: ValueIndex | None = None,
        *,
        variants: bool = False,
        position: Ints | None = None,
    ) -> "DistinctValues":
        """The most frequent value is best; then the one whose rows have the lowest `position`.

        With `variants`, a typo or a shortening of a better value counts as that value.
        """
        index = index or entities.value_index(name)
        held, kind = index.values, entities.profiles[name].kind
        keys = np.full(len(held.codes), "", object)
        several = not_alone(held.groups)
        keys[several] = identities(entities, name, held.codes[several])
        codes, texts = pd.factorize(pd.Series(keys, dtype="str"), sort=True)
        width = max(len(texts), 1)
        pairs, value = np.unique(held.groups.astype(np.int64) * width + codes, return_inverse=True)
        labels, forms = pairs // width, np.asarray(texts, object)[pairs % width]
        value = np.repeat(value, np.diff(index.bounds))
        counts = np.bincount(value, minlength=len(labels))
        ranking: list[Floats] = [-np.fromiter(map(len, forms), np.float64, len(forms))]
        if position is not None:
            ranking.append(np.bincount(value, position[index.rows], len(labels)) / counts)
        order = np.lexsort((*ranking, -counts, labels))
        labels, value = labels[order], np.argsort(order)[value]
        if variants and (kind in TEXTUAL or kind in (Kind.CATEGORY, Kind.DATE)):
            kept, merged = renumbered(_originals(labels, forms[order], kind))
            labels, value = labels[kept], merged[value].astype(np.int64)
        return cls(labels, np.bincount(value, minlength=len(labels)) * 1.0, index.rows, value)

    @property
    def ranks(self) -> Ints:
        """Each value's place in its entity, from 0."""
        return expand(np.bincount(self.labels))[1]

    def best_rows(self, entities: Entities, name: str, common_words: str = "") -> Ints:
        """Per value, a row that has its best spelling."""
        order = stable_order(self.value_of_row)
        rows = self.rows[order]
        index = ValueIndex.of(rows, self.value_of_row[order], entities.codes(name, rows))
        chooser = ColumnChooser(entities, name, common_words, index)
        return chooser.source_rows(ColumnRule(), len(self.labels))


def identities(entities: Entities, name: str, codes: Ints) -> Strings:
    """`identity` of each of a column's values."""
    distinct, local = renumbered(codes)
    values, forms = entities.records.distinct(name).values[distinct], entities.forms(name)(distinct)
    kind = entities.profiles[name].kind
    if kind in _NOTHING_LEFT_OUT:
        texts = entities.records.distinct(name).texts.take(distinct)
        at = np.flatnonzero(~matches(texts, _NOTHING_LEFT_OUT[kind]))
        forms[at] = [identity(*it, kind) for it in zip(values[at], forms[at], strict=True)]
    found: Strings = np.where(forms == "", values, forms)[local]
    return found


def identity(value: str, form: str, kind: Kind) -> str:
    """What two spellings of one value share.

    It is the comparing form, with what that leaves out because it is little evidence: a mailbox's
    punctuation and tag, an extension, a currency.
    """
    if kind is Kind.EMAIL:
        return " ".join(_MAILBOX.findall(value.casefold())) or form or value
    if kind is Kind.PHONE and form:
        digits = _NOT_DIGITS.sub("", value.removesuffix(".0"))
        return f"{form} {digits.partition(form)[2]}".rstrip()
    if kind is Kind.NUMBER and not value.isdigit() and (amount := read_amount(value)):
        currency = "" if amount.unit in units() else amount.unit
        return f"{form} {currency}".rstrip() if form else value
    return form or value


def _originals(labels: Ints, forms: Strings, kind: Kind) -> Ints:
    """Per value, the first better value of its entity that it is a variant of, or itself."""
    original, ranks = np.arange(len(labels)), expand(np.bincount(labels))[1]
    for rank in range(_COMPARED):
        later = np.flatnonzero((ranks > rank) & (original == np.arange(len(labels))))
        better = later - ranks[later] + rank
        later, better = (it[original[better] == better] for it in (later, better))
        same = are_variants(forms[later], forms[better], kind)
        original[later[same]] = better[same]
    return original
