"""How common each value, word and trigram is in a table, and so how much sharing it says.

Records can be weighted, so that an entity's many records count about once between them:
otherwise the name of a frequent customer would look like a common name.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints, scramble
from resolver.core.kinds import Kind
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.trigrams import count_trigrams, number_trigrams
from resolver.matching.comparing.values import Hashes, Weights, pack
from resolver.tables.normalising.forms import legal_forms

# A small table is a sample of a larger world: a value seen once is rarer than one in its rows.
UNSEEN_RECORDS = 300
# Values longer than this many characters are scaled down to weigh about as much as one this long.
FULL_WEIGHT_LENGTH = 60
# A word that this many entities have recurs as much as any.
OFTEN = 30
# A spelling that this many rows use is as established as any.
MOST_ROWS = 200
SPREAD_SAMPLE = 2000
_NONE = np.empty(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The counts of one table. They can weigh any records that have its columns."""

    records: float
    terms: Counts
    trigrams: Floats
    turns: Counts
    """How often each word is all that tells its value from another, as in "Flat 1" and "Flat 2"."""
    rows: Counts
    """How many rows hold each value, where a table that has every row twice counts each once."""
    spread: Floats
    """For each column, how far apart two different numbers or dates usually are."""

    @staticmethod
    def of(table: Encoded, weights: Floats) -> "Frequencies":
        """The counts that a search needs, of a table whose records have these weights."""
        uses = _uses(table, weights)
        word_uses, none = np.repeat(uses, table.values.word_counts), Counts.of(_NONE, uses[:0])
        keys = np.append(table.value_keys(), table.word_keys())
        terms, trigrams = (
            Counts.of(keys, np.append(uses, word_uses)),
            count_trigrams(table.values, uses),
        )
        return Frequencies(float(weights.sum()), terms, trigrams, none, none, _spreads(table))

    @staticmethod
    def in_full(table: Encoded, weights: Floats, exclusive: Ints, unit: float) -> "Frequencies":
        """All the counts, given the `exclusive` sources and how often the rarest rows repeat."""
        words = table.word_keys()
        turning = _takes_turns(table, words, exclusive)
        turns = np.repeat(_uses(table, weights), table.values.word_counts)[turning]
        return replace(
            Frequencies.of(table, weights),
            turns=Counts.of(words[turning], turns),
            rows=Counts.of(table.value_keys(), _uses(table, None) / unit),
        )

    def information(self, counts: Floats) -> Floats:
        """Minus the log of the chance that a random record outside the pair has the term."""
        others = np.maximum(counts - 2, 0) / max(self.records, 1)
        rate = others + np.clip(counts, 1, 2) / (self.records + UNSEEN_RECORDS)
        return np.asarray(-np.log(np.minimum(rate, 0.9)), dtype=np.float32)

    def weigh(self, table: Encoded) -> Weights:
        """The weights of these records' values."""
        values = table.values
        keys = table.word_keys()
        counts = self.terms[keys]
        word, turns = self.information(counts), np.minimum((self.turns[keys] - 1) / counts, 1)
        firms = np.array([it.kind is Kind.ORGANISATION for it in table.profiles], dtype=bool)
        in_firm = np.repeat(firms[table.column], values.word_counts)
        word[in_firm & np.isin(values.word_hash, _legal_form_hashes())] = 0.1
        bounds, (trigrams, slots) = values.bounds, number_trigrams(values)
        damping = np.minimum(1, FULL_WEIGHT_LENGTH / np.diff(bounds)) ** 0.75
        trigram = self.information(self.trigrams[slots])
        trigram[0] = 0
        holders = self.terms[whole := table.value_keys()]
        return Weights(
            self.information(holders),
            word,
            trigram,
            damping.astype(np.float32),
            trigrams,
            bounds,
            _log_share(counts, OFTEN),
            turns,
            _log_share(holders, OFTEN),
            _log_share(self.rows[whole], MOST_ROWS),
            self.spread,
        )


def _log_share(counts: Floats, most: int) -> Floats:
    return np.asarray(np.log(np.minimum(counts, most)) / np.float32(np.log(most)))


def _uses(table: Encoded, weights: Floats | None) -> Floats:
    held = table.count_values(weights)
    return held if table.spellings is None else table.spellings.uses(held)


def _spreads(table: Encoded) -> Floats:
    """The median gap between the different numbers or dates of random records, by column."""
    drawn = scramble(np.arange(2 * SPREAD_SAMPLE * bool(len(table)))) % np.uint64(
        max(len(table), 1)
    )
    one, other = np.split(np.append(table.number, np.nan)[table.codes[drawn]], 2)
    gaps = [it[it > 0] for it in np.abs(one - other).T]
    return np.array([np.median(it) if len(it) else 1 for it in gaps], dtype=np.float32)


def _takes_turns(table: Encoded, words: Hashes, exclusive: Ints) -> Bools:
    """Which words leave, when taken out, another value or what is left of one.

    Where some sources list an entity once, only their values count, and each source's only among
    themselves: those are known to be different entities.
    """
    counts, source = table.values.word_counts, np.zeros(len(table.texts) + 1, dtype=np.int64)
    if exclusive.max(initial=-1) >= 0:
        source -= 1
        for column in table.codes.T:
            np.maximum.at(source, column, exclusive)
    several = np.repeat((counts > 1) & (source[:-1] >= 0), counts)
    if not several.any():
        return several
    parts = scramble(words)
    wholes = np.add.reduceat(parts, table.values.first_word[:-1]) + scramble(source[:-1])
    frames = (np.repeat(wholes, counts) - parts)[several]
    seen = Counts.of(np.append(frames, wholes), np.ones(len(frames) + len(wholes)))
    several[several] = seen[frames] > 1
    return several


@cache
def _legal_form_hashes() -> Hashes:
    return pack(sorted(legal_forms())).word_hash
