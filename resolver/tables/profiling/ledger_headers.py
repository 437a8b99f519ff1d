"""What a header says in a table of events. The words are in words/ledger_headers.txt."""

from collections.abc import Iterable
from functools import cache, lru_cache

from resolver.core.kinds import Kind
from resolver.tables.header_parts import part_of
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.wordlists import lines
from resolver.tables.numbered import header_words

WORDED = (Kind.NAME, Kind.ORGANISATION, Kind.TEXT, Kind.CATEGORY, Kind.LIST)
# A word of this length also counts at either end of a longer one: "Rechnungsbetrag", "VENDORNAME".
_COMPOUNDING = 6
_UNSPACED = "\u2e80"
"""Scripts from this character on are written without spaces."""


@lru_cache(maxsize=4096)
def senses(header: str) -> frozenset[str]:
    """The lines of the word list that have a word of this header.

    >>> sorted(senses("VendorName")), sorted(senses("Rechnungsbetrag"))
    (['name', 'role'], ['payment'])
    """
    words = header_words(header)
    padded = f" {' '.join(words)} "
    exact = {sense for entry, sense in _entries() if f" {entry} " in padded}
    known = {entry for entry, _ in _entries()}
    unknown = [it for it in words if it not in known]
    within = {sense for entry, sense in _entries() if any(_is_part(entry, it) for it in unknown)}
    return frozenset(exact | within)


def party_noun(header: str) -> str | None:
    """The word of a header that says what the party is: "store" in "store_name"."""
    nouns = {entry for entry, sense in _entries() if sense in ("role", "named")}
    return next((it for it in header_words(header) if it in nouns), None)


def name_columns(profiles: Iterable[ColumnProfile]) -> list[str]:
    """The compared columns that name an entity: one, or the parts of a person's name."""
    compared = [it for it in profiles if it.evidence and not it.paired_with]
    worded = [it for it in compared if it.kind in WORDED and not is_address(it.name)]
    if given := [it.name for it in worded if it.name_part == "given"]:
        parts = (it.name for it in worded if it.name_part == "family" or "name" in senses(it.name))
        return list(dict.fromkeys([*given, *parts]))
    by_header = [it for it in worded if senses(it.name) & {"role", "named", "name"}]
    return [it.name for it in (by_header or worded or compared)[:1]]


def is_address(header: str) -> bool:
    """Whether a header names a part of an address."""
    return (part := part_of(header)) is not None and part.whole == "address"


def _is_part(entry: str, word: str) -> bool:
    if entry[0] >= _UNSPACED:
        return entry in word
    # A remainder of one or two letters makes another word: "contractor", "credited".
    fits = len(entry) >= _COMPOUNDING and (len(word) >= len(entry) + 3 or word == f"{entry}s")
    return fits and (word.startswith(entry) or word.endswith(entry))


@cache
def _entries() -> tuple[tuple[str, str], ...]:
    return tuple((fold(word), sense) for sense, *own in lines("ledger_headers") for word in own)
