"""Columns that name an entity again: aliases, former names, other scripts, or a name in parts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from resolver.core.arrays import Bools
from resolver.core.kinds import Kind
from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.column import Column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.wordlists import lines
from resolver.tables.numbered import header_words
from resolver.tables.profiling.guessing import header_hint

OTHER_NAMES = "other names"
"""The column that is added to a list with a row for each name, for all names but an id's first."""
NAMING = (Kind.NAME, Kind.ORGANISATION, Kind.TEXT, Kind.CATEGORY, Kind.LIST)
_NAME_WORDS = frozenset({"name", "names", "title", "titles", "nom", "noms", "nombre", "nombres"})
_NAME_HINTS = ("name", "person", "organisation")
_PART_HEADERS = {"nickname": "given", "preferred": "given", "maiden": "family"}
# Given and family names are compared as one only if this share of the rows has another full name.
_LEAST_FILLED = 0.2
# A full name and its parts are alternatives if at most this share of either's rows has both.
_MOST_BOTH = 0.1


def says_other_names(header: str) -> bool:
    """Whether a header says that its column holds other names, whatever the other headers are."""
    outright, beside, _, about = lines("other_names")
    own = header_words(header)
    padded = f" {' '.join(own)} "
    named = not _NAME_WORDS.isdisjoint(own) and not set(beside).isdisjoint(own)
    return set(about).isdisjoint(own) and (named or any(f" {it} " in padded for it in outright))


def name_rank(header: str) -> int:
    """0 for a header that says only "name", 1 for one that names a party, and 2 for others."""
    if _NAME_WORDS.issuperset(header_words(header)):
        return 0
    return 1 if header_hint(header) in _NAME_HINTS else 2


def with_other_names(
    profiles: Sequence[ColumnProfile], columns: Sequence[Column], settings: Settings
) -> tuple[ColumnProfile, ...]:
    """The profiles, with each column of other names tied to the column of names."""
    cells = {it.name: it for it in columns}
    found = {it.name: it for it in profiles} | _joined_parts(profiles, cells)
    # The user names the columns of their own file, which does not have the added one.
    chosen = settings.other_names and (*settings.other_names, OTHER_NAMES)
    names = [
        it
        for it in found.values()
        if it.evidence and it.kind in NAMING and not it.same_as
        if not (says_other_names(it.name) if chosen is None else it.name in chosen)
    ]
    names.sort(key=lambda it: (name_rank(it.name), -cells[it.name].counts.sum(), it.name))
    for it in sorted(profiles, key=lambda it: it.name):
        if not it.evidence or (it.kind not in NAMING if chosen is None else it.name not in chosen):
            continue
        others = [name for name in names if name.name != it.name]
        main = _named_again(it, names)
        if not main and (chosen or says_other_names(it.name)):
            main = _main_name(it, others, bool(chosen))
            if not main and (parts := _parts(others)) and (chosen or _often(cells[it.name])):
                main = parts[-1]
                found |= _as_one(parts[:-1], main)
        if main:
            found[it.name] = _other_name(found[it.name], main, bool(chosen))
            names = others
        elif chosen:
            raise InputError(
                f"Column {quoted(it.name)} cannot hold other names: no column of names is compared."
            )
    return tuple(found.values())


def _other_name(column: ColumnProfile, main: ColumnProfile, chosen: bool) -> ColumnProfile:
    said = "Set by you to hold" if chosen else "The header says that it holds"
    return replace(
        column,
        kind=main.kind,
        name_part=main.name_part,
        other_name_of=main.name,
        same_as=None,
        real_words=main.real_words,
        reason=f"{said} other names for {quoted(main.name)}.",
    )


def _words(header: str) -> set[str]:
    own = (it for it in header_words(header) if not it.isdigit())
    return {it.removesuffix("s") if it in _NAME_WORDS else it for it in own}


def _stem(header: str) -> set[str]:
    """A header's words without those that say which of several names it is."""
    return _words(header).difference(*lines("other_names")[:3])


def _named_again(column: ColumnProfile, ranked: Sequence[ColumnProfile]) -> ColumnProfile | None:
    """The column whose header this one repeats, as "name_ru" and "former company" do.

    Of "name_en" and "name_ru", the one that ranks first is the name.
    """
    own, stem = _words(column.name), _stem(column.name)
    part = next((it for word, it in _PART_HEADERS.items() if word in own), None)
    for place, other in enumerate(ranked):
        theirs = _words(other.name)
        if part and other.name_part == part and not _is_extra_part(other.name):
            return other
        is_name = name_rank(other.name) < 2 or other.kind is Kind.NAME
        repeats = stem and stem == _stem(other.name) and own - theirs
        leads = theirs < own or column not in ranked[:place]
        if repeats and leads and (is_name or says_other_names(column.name)):
            return other
    return None


def _main_name(
    column: ColumnProfile, ranked: Sequence[ColumnProfile], chosen: bool
) -> ColumnProfile | None:
    """The column that names the entity in full."""
    own = _stem(column.name) - _NAME_WORDS
    if any(own & _stem(it.name) for it in ranked):
        return next(it for it in ranked if own & _stem(it.name))
    # "Previous employer name" is no other name of a person.
    if not chosen and header_hint(" ".join(sorted(own))):
        return None
    whole = [it for it in ranked if it.name_part not in ("given", "family")]
    if _parts(ranked):
        whole = [it for it in whole if it.kind is Kind.NAME and name_rank(it.name) < 2]
    named = [it for it in whole if name_rank(it.name) < 2 or it.kind in NAMING[:2]]
    return next(iter(named or (whole if chosen or len(whole) == 1 else [])), None)


def _parts(profiles: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """A column of given names and one of family names, if there are both."""
    ranked = sorted(profiles, key=lambda it: (_is_extra_part(it.name), len(it.name), it.name))
    parts = [
        next((it for it in ranked if it.name_part == part), None) for part in ("given", "family")
    ]
    return [it for it in parts if it] if all(parts) else []


def _is_extra_part(header: str) -> bool:
    return not {"middle", *_PART_HEADERS}.isdisjoint(header_words(header))


def _as_one(parts: Sequence[ColumnProfile], main: ColumnProfile) -> dict[str, ColumnProfile]:
    reason = f"Compared as a part of {quoted(main.name)}."
    return {it.name: replace(it, same_as=main.name, reason=reason) for it in parts}


def _joined_parts(
    profiles: Sequence[ColumnProfile], cells: Mapping[str, Column]
) -> dict[str, ColumnProfile]:
    """Given and family names as one with the full name, where a row has either but not both."""
    names = [it for it in profiles if it.evidence and it.kind is Kind.NAME and not it.same_as]
    if not (parts := _parts(names)):
        return {}
    in_parts = _filled(cells[parts[0].name]) | _filled(cells[parts[1].name])
    for full in sorted(names, key=lambda it: (name_rank(it.name), it.name)):
        if full.name_part == "full" and not says_other_names(full.name):
            in_full = _filled(cells[full.name])
            if (in_full & in_parts).sum() <= _MOST_BOTH * min(in_full.sum(), in_parts.sum()):
                return _as_one(parts, full)
    return {}


def _filled(column: Column) -> Bools:
    return np.asarray(column.counts[column.codes] > 0)


def _often(column: Column) -> bool:
    return bool(_filled(column).mean() >= _LEAST_FILLED)
