"""The ways to write one cell: each of its several values, in its own script and in Latin letters.

Two cells are compared by the spellings that are most alike. Values of one script are compared as
they are, and those of different scripts as romanised.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Floats, Ints, expand, offsets
from resolver.core.compiled import kernel
from resolver.matching.comparing.sketches import SKETCH, overlap, sketch
from resolver.matching.comparing.values import Values, spaced_out
from resolver.tables.normalising.forms import MEMBERS
from resolver.tables.normalising.scripts import romanised
from resolver.tables.texts import TYPE, flags

MOST_MEMBERS = 40
# Where the Unicode blocks of different scripts begin. Japanese and Chinese count as one.
_SCRIPTS = (0x80, 0x370, 0x400, 0x530, 0x590, 0x600, 0x900, 0x1100, 0x1200, 0x2E80, 0xAC00)


class Spellings(NamedTuple):
    """Value `v` has the members `members[first[v]:first[v + 1]]`. A single value is its own."""

    first: Ints
    members: Ints
    romanised: Ints
    script: Ints
    """0 for ASCII."""

    @staticmethod
    def join(columns: Sequence["Spellings | None"], counts: Ints) -> "Spellings | None":
        """The spellings of columns with this many values each, numbered through."""
        if all(it is None for it in columns):
            return None
        parts = [
            Spellings(
                np.arange(count + 1), np.arange(count), np.arange(count), np.zeros(count, np.int8)
            )
            if own is None
            else own
            for own, count in zip(columns, counts, strict=True)
        ]
        moved = list(zip(parts, offsets(counts), strict=False))
        return Spellings(
            offsets(np.concatenate([np.diff(it.first) for it in parts])),
            np.concatenate([it.members + start for it, start in moved], dtype=np.int32),
            np.concatenate([it.romanised + start for it, start in moved], dtype=np.int32),
            np.concatenate([it.script for it in parts]),
        )

    def uses(self, held: Floats) -> Floats:
        """How often each spelling is used, if cells hold each value this often."""
        uses = np.bincount(self.members, np.repeat(held, np.diff(self.first)), len(held))
        return np.asarray(uses + np.bincount(self.romanised, uses * (self.script > 0), len(held)))

    def rows(self, codes: Ints, romanised: bool) -> tuple[Ints, Ints]:
        """Rows of single values that hold every spelling of these rows, after the owner of each."""
        sizes = np.append(np.diff(self.first), 1)[codes]
        owner, place = expand(sizes.max(axis=1, initial=1))
        at = self.first[codes[owner]] + np.minimum(place[:, None], sizes[owner] - 1)
        single = np.where(codes[owner] < 0, -1, self.members.take(at, mode="clip"))
        foreign = (np.append(self.script, 0)[single] > 0).any(axis=1) & romanised
        latin = np.append(self.romanised, -1)[single[foreign]]
        return np.append(owner, owner[foreign]), np.vstack([single, latin], dtype=np.int32)

    def mixes_scripts(self, column: Ints) -> bool:
        """Whether a column, given for each value, is written in more than one script."""
        written = np.ones(len(column), dtype=bool)
        written[self.romanised[self.script > 0]] = False
        used = np.unique(column[written] * (len(_SCRIPTS) + 1) + self.script[written])
        return len(used) > len(np.unique(column))

    def closest(self, values: Values, ours: Ints, theirs: Ints) -> Ints:
        """Two matrices of values, with each pair of cells in its most similar spellings."""
        cells = np.stack([ours.ravel(), theirs.ravel()], dtype=np.int32)
        _choose(self, values, cells, np.zeros((2, SKETCH), np.uint64))
        return cells.reshape(2, *ours.shape)


@kernel
def _choose(of: Spellings, values: Values, cells: Ints, bits: Ints) -> None:
    for cell in range(cells.shape[1]):
        one, other, best = cells[0, cell], cells[1, cell], -1.0
        if min(one, other) < 0:
            for side in range(2):
                if cells[side, cell] >= 0:
                    cells[side, cell] = of.members[of.first[cells[side, cell]]]
            continue
        # The order of the loops decides ties, so it must not depend on the sides.
        swapped = int(one > other)
        one, other = min(one, other), max(one, other)
        ours = of.members[of.first[one] : of.first[one + 1]]
        theirs = of.members[of.first[other] : of.first[other + 1]]
        for left in ours:
            for right in theirs:
                mixed = of.script[left] != of.script[right]
                a, b = (of.romanised[left], of.romanised[right]) if mixed else (left, right)
                alike = 2.0 * (values.value_hash[a] == values.value_hash[b])
                if not alike and len(ours) + len(theirs) > 2:
                    sketch(values, a, bits[0])
                    sketch(values, b, bits[1])
                    alike = overlap(bits[0], bits[1])
                if alike > best:
                    best, cells[swapped, cell], cells[1 - swapped, cell] = alike, a, b


def numbered(forms: pa.Array) -> tuple[Ints, pa.Array]:
    """Each form's place among the distinct ones, or -1 for a blank, and those in order."""
    blank = flags(pc.equal(forms, ""))
    # Ranks count from 1, and the blank comes first.
    places = pc.rank(forms, tiebreaker="dense").to_numpy().astype(np.int32) - 1 - int(blank.any())
    holders = np.empty(places.max(initial=-1) + 1, np.int64)
    holders[places[~blank]] = np.flatnonzero(~blank)
    return places, forms.take(holders)


def with_spellings(cells: Ints, texts: pa.Array) -> tuple[Ints, pa.Array, Spellings | None]:
    """One column's cells and distinct values, numbered again with their spellings among them."""
    if flags(pc.string_is_ascii(texts)).all() and not flags(pc.match_substring(texts, "|")).any():
        return cells, texts, None
    texts = spaced_out(texts.cast(TYPE))
    members = _members(texts).flatten()
    places, every = numbered(pa.concat_arrays([texts, members, romanised(members).cast(TYPE)]))
    own, member, latin = np.split(places, [len(texts), len(texts) + len(members)])
    in_latin = np.arange(len(every))
    in_latin[member] = latin
    highest = [ord(max(it)) for it in every.to_pylist()]
    lists = _members(every)
    spellings = Spellings(
        offsets(pc.list_value_length(lists).to_numpy()),
        pc.index_in(lists.flatten(), every).to_numpy(),
        in_latin,
        np.searchsorted(_SCRIPTS, highest, side="right").astype(np.int8),
    )
    return np.append(own, -1)[cells], every, spellings


def _members(texts: pa.Array) -> pa.Array:
    return pc.list_slice(pc.split_pattern(texts, MEMBERS), 0, MOST_MEMBERS)
