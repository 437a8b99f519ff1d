"""Find the columns of different sources that hold the same thing under different headers.

Rows of two sources that share rare words are probably one entity. Two columns pair when they
agree in such rows. A column that its values leave open pairs by its header or its kind.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import add

import numpy as np
import pandas as pd
from rapidfuzz.fuzz import token_set_ratio
from scipy.sparse import csr_array

from resolver.core.arrays import Bools, Ints, ranks
from resolver.core.kinds import Kind
from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.folding import fold
from resolver.tables.profiling.guessing import guess_kind, guess_name_part, header_hint
from resolver.tables.profiling.other_names import says_other_names
from resolver.tables.profiling.partners import rare_words, unit, word_matrices
from resolver.tables.records import Records
from resolver.tables.references.columns import is_tag

MOST_SOURCES, MOST_COLUMNS, MOST_ROWS, MOST_QUERIES = 40, 80, 60_000, 1000
# How far two columns must agree in partner rows, from 0 (as random rows do) to 1.
AGREEING = 0.35
# How far, if they are of one kind and other columns are too.
SOMEWHAT = 0.1
# Short of that, how alike their vocabularies must be, with a like header or without.
LIKE_VOCABULARY, LIKE_VOCABULARY_ALONE = 0.2, 0.45


def paired_columns(records: Records, settings: Settings) -> dict[str, str]:
    """Their header, and ours for the same column: as the user maps them, or else as guessed."""
    if records.sources is None:
        if settings.map:
            raise InputError(
                "Pairing columns needs sources: give several files, or a source column."
            )
        return {}
    sources, names = pd.factorize(records.sources, sort=True)
    held = _held(records, sources)
    groups = {name: [name] for name in held}

    def clash(one: str, other: str) -> Bools:
        ours, theirs = (np.any([held[it] for it in groups[name]], axis=0) for name in (one, other))
        return np.asarray(ours & theirs)

    def join(one: str, other: str) -> None:
        members = groups[one] + groups[other]
        groups.update(dict.fromkeys(members, members))

    for theirs, ours in settings.map.items():
        for name in {theirs, ours} - set(held):
            raise InputError(
                f"Column {quoted(name)} is the id or the source, and cannot be paired."
            )
        if groups[theirs] is not groups[ours]:
            # A source whose header changed between two files has both, but no row has.
            left, right = (records.cells[groups[it]].ne("").any(axis=1) for it in (theirs, ours))
            if len(both := np.flatnonzero(left & right)):
                raise InputError(
                    f"{quoted(theirs)} cannot be paired with {quoted(ours)}: the source "
                    f"{quoted(names[sources[both[0]]])} would have two columns of that name."
                )
            join(theirs, ours)
    free = [it for it in held if held[it].any() and not held[it].all() and it not in settings.map]
    free = [it for it in free if it not in settings.ignore and not is_tag(it)]
    possible = [pair for pair in combinations(free, 2) if not clash(*pair).any()]
    # A column of aliases agrees with another source's names, but so does the name beside it.
    chosen = settings.other_names
    others = set(filter(says_other_names, free) if chosen is None else chosen)
    possible = [it for it in possible if (it[0] in others) == (it[1] in others)]
    if len(parts := {it for it in free if header_hint(it) in ("given", "family")}) > 1:
        # A full name agrees with each of its parts, and is compared with them together.
        full = {it for it in free if it not in parts and _has_full_names(records, it)}
        possible = [it for it in possible if full.isdisjoint(it) or parts.isdisjoint(it)]
    if possible and len(names) <= MOST_SOURCES and len(free) <= MOST_COLUMNS:
        for one, other in _guesses(records, sources, possible, lambda *it: not clash(*it).any()):
            if not clash(one, other).any():
                join(one, other)
    place = np.argsort(np.argsort(-np.bincount(sources), kind="stable"))
    rank = {name: int(place[it].min(initial=len(place))) for name, it in held.items()}
    leader = {name: _ours(members, records, settings, rank) for name, members in groups.items()}
    return {name: ours for name, ours in leader.items() if name != ours}


def open_pairs(
    records: Records, profiles: Sequence[ColumnProfile], reference: str | None
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """For a user to line up: the columns that each of their columns could be, and the present pair.

    Ours are the headers of the reference, or else of the source that leads most pairs.
    """
    if records.sources is None or not len(records):
        return {}, {}
    sources = pd.factorize(records.sources)[0]
    held = {
        name: it for name, it in _held(records, sources).items() if it.any() and not is_tag(name)
    }
    leader = {it.name: it.paired_with or it.name for it in profiles}
    leading = [held[it.paired_with] for it in profiles if it.paired_with in held]
    base = int(np.sum([np.zeros(sources.max() + 1), *leading], axis=0).argmax())
    if reference is not None and (listed := records.of_source(reference, required=False)).any():
        base = int(sources[listed.argmax()])
    names = sorted(held, key=lambda it: (not held[it][base], records.attributes.index(it)))
    choices, now = {}, {}
    for place, name in enumerate(names):
        free = [it for it in names[:place] if not (held[it] & held[name]).any()]
        if free:
            choices[name] = free
            if paired := [it for it in free if leader.get(it, it) == leader.get(name)]:
                now[name] = paired[0]
    return choices, now


def _held(records: Records, sources: Ints) -> dict[str, Bools]:
    """For each attribute, which of the sources fill it."""
    columns = map(records.distinct, sorted(records.attributes))
    count = int(sources.max(initial=-1)) + 1
    return {it.name: np.bincount(sources, it.counts[it.codes] > 0, count) > 0 for it in columns}


def joined(records: Records, pairs: Mapping[str, str]) -> pd.DataFrame:
    """The cells with each of their columns moved into ours."""
    cells = records.cells.drop(columns=list(pairs))
    for theirs, ours in pairs.items():
        cells[ours] = cells[ours].mask(cells[ours] == "", records.cells[theirs])
    return cells


def _ours(members: list[str], records: Records, settings: Settings, rank: Mapping[str, int]) -> str:
    """The header that the user chose, the reference's, one that means something, or that of the
    largest source. `rank` is the place by size of each column's largest source."""
    if len(members) == 1:
        return members[0]
    listed = records.of_source(settings.reference) if settings.reference else slice(0)

    def preference(name: str) -> tuple[bool, bool, bool, bool, int, str]:
        return (
            settings.map.get(name, name) != name,
            name not in settings.map.values(),
            not (records.cells[name][listed] != "").any(),
            not header_hint(name),
            rank[name],
            name,
        )

    return min(members, key=preference)


def _guesses(
    records: Records,
    sources: Ints,
    possible: list[tuple[str, str]],
    is_open: Callable[[str, str], bool],
) -> Iterator[tuple[str, str]]:
    """Pairs of columns, the surest first. `is_open` knows which of them were taken up."""
    words = _Words.of(records, sources)
    agreement = {pair: words.agreement(*pair) for pair in possible}
    sure = [pair for pair in possible if agreement[pair] >= AGREEING]
    yield from sorted(sure, key=lambda it: -agreement[it])
    rest = [pair for pair in possible if is_open(*pair)]
    kinds = {name: _kind(records, name) for name in {name for pair in rest for name in pair}}
    alike = [pair for pair in rest if kinds[pair[0]] == kinds[pair[1]]]
    uses = pd.Series([name for pair in alike for name in pair], dtype=object).value_counts()
    for one, other in sorted(rest, key=lambda it: -agreement[it]):
        named = token_set_ratio(fold(one), fold(other)) >= 85
        telling = kinds[one] != Kind.CATEGORY and agreement[one, other] >= SOMEWHAT
        only = (one, other) in alike and (uses[one] == uses[other] == 1 or telling)
        least = LIKE_VOCABULARY if named else LIKE_VOCABULARY_ALONE
        if (named or (only and agreement[one, other] > 0)) and words.overlap(one, other) >= least:
            yield one, other


def _has_full_names(records: Records, name: str) -> bool:
    return guess_name_part(name, records.distinct(name).sample(200)) == "full"


def _kind(records: Records, name: str) -> str:
    column = records.distinct(name)
    return guess_kind("", column.sample(200), column.counts[column.by_frequency].tolist()).kind


@dataclass(frozen=True, eq=False)
class _Words:
    """The words of each column, row by row, and the rows that are probably one entity."""

    columns: Mapping[str, csr_array]
    partners: Ints

    @staticmethod
    def of(records: Records, sources: Ints) -> "_Words":
        distinct = [records.distinct(name) for name in sorted(records.attributes)]
        hashes = np.sum([it.hashes[it.codes] for it in distinct], axis=0, dtype=np.uint64)
        rows = np.lexsort((sources, hashes))[:MOST_ROWS]
        columns = word_matrices(distinct, rows)
        return _Words(columns, _partners(reduce(add, columns.values()).sign(), sources[rows]))

    def agreement(self, one: str, other: str) -> float:
        """How much more the two columns agree in partner rows than in rows paired at random."""
        ours, theirs = self.columns[one], self.columns[other]
        left, right = np.hstack([self.partners, self.partners[::-1]])
        filled = (np.diff(ours.indptr)[left] > 0) & (np.diff(theirs.indptr)[right] > 0)
        left, right = left[filled], right[filled]
        if not len(left):
            return 0.0
        ours, theirs = unit(ours[left]), unit(theirs[right])
        alike = float(ours.multiply(theirs).sum())
        by_chance = (ours.sum(axis=0) @ theirs.sum(axis=0) - alike) / max(len(left) - 1, 1)
        return float((alike - by_chance) / (len(left) - by_chance + 0.5))

    def overlap(self, one: str, other: str) -> float:
        """The Bhattacharyya coefficient of the two columns' word counts."""
        ours, theirs = (self.columns[name].sum(axis=0) for name in (one, other))
        return float(np.sqrt(ours * theirs).sum() / np.sqrt(max(ours.sum() * theirs.sum(), 1)))


def _partners(words: csr_array, sources: Ints) -> Ints:
    """Two rows of positions: the surer half of some rows, and their likest in another source."""
    rare = rare_words(words, words.sum(axis=0))
    # Each source asks for as many rows, so that a small one is heard.
    place = ranks(sources, np.zeros(len(sources)))
    asked = np.argsort(place, kind="stable")[:MOST_QUERIES]
    found = (rare[asked] @ rare.T).tocoo()
    across = sources[asked[found.row]] != sources[found.col]
    left, right, cosine = asked[found.row[across]], found.col[across], found.data[across]
    best = np.flatnonzero(ranks(left, cosine) == 0)
    best = best[np.argsort(-cosine[best], kind="stable")][: max(len(best) // 2, 10)]
    return np.stack([left[best], right[best]])
