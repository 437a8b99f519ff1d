"""A stored index from words to rows, in pages, so that a few new rows read only a few pages.

In a table of one or two compared columns, a typo may leave no word to go by, and a name may be a
part of many others. So there each trigram, and each whole record, counts as a word too.
"""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from resolver.core.arrays import Ints, expand, ranks, scramble
from resolver.matching.candidates.postings import terms
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.values import Hashes

Blobs = Callable[[str], bytes | None]
# An entry is one number: the top bits of a word's hash, then a row.
ROW_MASK = np.uint64((1 << 28) - 1)
ENTRIES_PER_PAGE = 4096
MOST_HOLDERS = 1500
NEIGHBOURS = 5
NARROW_COLUMNS, NARROW_NEIGHBOURS = 2, 30
# Trigrams are kept for this many copies of a record, the shortest records first, up to this many.
COPIES_SPELLED, MOST_TRIGRAMS = 3, 3_000_000
TRIGRAM_WORTH = 0.3
QUERIES_PER_CHUNK = 500
BOUNDS = "index bounds"


class WordIndex(NamedTuple):
    """The pages of a run, and what has happened to the table since."""

    get: Blobs
    rows: Ints | None = None
    """What each row that the pages name is called now, or -1 if it no longer counts."""
    added: Hashes = np.empty(0, np.uint64)
    """The entries of later records, sorted."""


def _is_narrow(table: Encoded) -> bool:
    return len(table.profiles) <= NARROW_COLUMNS


def _packed(rows: Ints, keys: Hashes) -> Hashes:
    entries = keys & ~ROW_MASK | rows.astype(np.uint64)
    entries.sort()
    return np.asarray(entries[np.diff(entries, prepend=~entries[:1]) != 0])


def _wholes(table: Encoded) -> tuple[Ints, Hashes]:
    own = np.flatnonzero((table.codes >= 0).any(axis=1))
    return own, table.record_keys()[own]


def _trigrams(table: Encoded, chosen: Ints) -> tuple[Ints, Hashes]:
    own, values = table.take(chosen).cells()
    bounds = table.values.bounds
    run, place = expand((np.diff(bounds) - 1)[values])
    first, second, third = (
        table.values.chars[bounds[values][run] + place + it].astype(np.int64) for it in range(3)
    )
    return chosen[own[run]], scramble(first << 42 | second << 21 | third)


def _entries(table: Encoded, rows: Ints) -> Hashes:
    owner, table = table.spelled_out()
    rows = rows[owner]
    found = [terms(table)]
    if _is_narrow(table):
        copy = np.unique(table.record_keys(), return_inverse=True)[1]
        chosen = np.flatnonzero(ranks(copy, scramble(rows).astype(np.float32)) < COPIES_SPELLED)
        lengths = np.append(np.diff(table.values.bounds), 0)[table.codes[chosen]].sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        chosen = chosen[order[np.cumsum(lengths[order]) <= MOST_TRIGRAMS]]
        found += [_wholes(table), _trigrams(table, chosen)]
    own, keys = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
    return _packed(rows[own], keys)


def _read(get: Blobs, name: str) -> Hashes:
    return np.frombuffer(get(name) or b"", dtype="<u8")


def build(table: Encoded, rows: Ints) -> dict[str, bytes]:
    """The pages for records that stand at these rows. A common word keeps only some holders."""
    entries = _entries(table, rows)
    starts = np.flatnonzero(np.diff(entries & ~ROW_MASK, prepend=ROW_MASK) != 0)
    return _pages(entries[expand(np.diff(starts, append=len(entries)))[1] < MOST_HOLDERS])


def _pages(entries: Hashes) -> dict[str, bytes]:
    bounds = np.unique(entries[ENTRIES_PER_PAGE::ENTRIES_PER_PAGE] & ~ROW_MASK)
    pages = np.split(entries.astype("<u8"), np.searchsorted(entries, bounds))
    blobs = {f"index {number}": page.tobytes() for number, page in enumerate(pages)}
    return blobs | {BOUNDS: bounds.astype("<u8").tobytes()}


def entries_of(table: Encoded, rows: Ints) -> bytes:
    """What to store so that the index also finds these records, at these rows."""
    return _entries(table, rows).astype("<u8").tobytes()


def rows_in(stored: bytes) -> Ints:
    """The distinct rows that stored entries name."""
    return np.unique(np.frombuffer(stored, dtype="<u8") & ROW_MASK).astype(np.int64)


def renumbered(stored: bytes, rows: Callable[[Ints], Ints]) -> Hashes:
    """Stored entries with their rows called otherwise, and without those that are now -1."""
    entries = np.frombuffer(stored, dtype="<u8")
    now = rows((entries & ROW_MASK).astype(np.int64))
    return np.asarray(entries[now >= 0] & ~ROW_MASK | now[now >= 0].astype(np.uint64))


def purged(index: WordIndex) -> dict[str, bytes]:
    """The pages without the entries that no longer count, and without their words as bounds."""
    numbers = range(len(_read(index.get, BOUNDS)) + 1)
    entries = np.concatenate([_read(index.get, f"index {it}") for it in numbers])
    if index.rows is not None:
        entries = entries[index.rows[(entries & ROW_MASK).astype(np.int64)] >= 0]
    return _pages(entries)


def _holders(index: WordIndex, words: Hashes) -> tuple[Ints, Ints]:
    """The entries of these sorted words, as the word's position and the present row or -1."""
    page = np.searchsorted(_read(index.get, BOUNDS), words, side="right")
    parts = [words[:0]]
    for number, own in groupby(zip(page.tolist(), words, strict=True), itemgetter(0)):
        entries = _read(index.get, f"index {number}")
        for _, word in own:
            begin, end = entries.searchsorted(word), entries.searchsorted(word | ROW_MASK, "right")
            parts.append(entries[begin : min(end, begin + MOST_HOLDERS)])
    held = np.repeat(np.arange(len(words)), np.array([len(it) for it in parts[1:]], np.int64))
    rows = (np.concatenate(parts) & ROW_MASK).view(np.int64)
    begin = np.searchsorted(index.added, words)
    sizes = np.searchsorted(index.added, words | ROW_MASK, side="right") - begin
    run, place = expand(np.minimum(sizes, MOST_HOLDERS))
    later = (index.added[begin[run] + place] & ROW_MASK).view(np.int64)
    return np.append(held, run), np.append(rows if index.rows is None else index.rows[rows], later)


def nearest(
    index: WordIndex, table: Encoded, records: float, without: Ints | None = None
) -> tuple[Ints, Ints]:
    """Each of these records with the few indexed rows that share most with it, as two arrays.

    `records` are indexed in all, and the rows `without` are passed over. What a record finds does
    not depend on the others.
    """
    asker, table = table.spelled_out()
    narrow, own = _is_narrow(table), _packed(*terms(table))
    wholes, spelled = own[:0], own[:0]
    if narrow:
        wholes, spelled = (
            _packed(*_wholes(table)),
            _packed(*_trigrams(table, np.arange(len(table)))),
        )
    asked = np.concatenate([own, wholes, spelled])
    words, word = np.unique(asked & ~ROW_MASK, return_inverse=True)
    held, rows = _holders(index, words)
    counts = (rows >= 0) if without is None else (rows >= 0) & ~np.isin(rows, without)
    held, rows, width = held[counts], rows[counts], int(rows.max(initial=0)) + 1
    worth = np.log1p(max(records, 2) / np.maximum(np.bincount(held, minlength=len(words)), 1))
    worth[word[len(own) + len(wholes) :]] *= TRIGRAM_WORTH
    postings = csr_array((worth[held], (held, rows)), shape=(len(words), width))
    owner = (asked & ROW_MASK).astype(np.int64)
    queries = csr_array((np.ones(len(word)), (owner, word)), shape=(len(table), len(words)))
    # Every copy is found, as copies may be in several entities.
    copies = postings[word[len(own) : len(own) + len(wholes)]].tocoo()
    asking, best = [owner[len(own) + copies.row]], [copies.col]
    most = NARROW_NEIGHBOURS if narrow else NEIGHBOURS
    for start in range(0, len(table), QUERIES_PER_CHUNK):
        scores = (queries[start : start + QUERIES_PER_CHUNK] @ postings).tocoo()
        top = np.zeros(scores.shape[0])
        np.maximum.at(top, scores.row, scores.data)
        near = np.flatnonzero(scores.data >= 0.35 * top[scores.row])
        near = near[ranks(scores.row[near], scores.data[near]) < most]
        asking.append(start + scores.row[near])
        best.append(scores.col[near])
    found = np.unique(asker[np.concatenate(asking)] * width + np.concatenate(best))
    return found // width, found % width
