"""Find records by any part of any cell, whatever the case and accents.

Each record is stored once more as one folded line. Arrow scans a million of those in a fraction of
a second, so there is no index to build, and parts of words are found in every script.
"""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Ints
from resolver.project.store import parts
from resolver.project.store.content import content_of
from resolver.project.store.keys import Key
from resolver.project.store.parts import Part
from resolver.project.store.state import State, Step
from resolver.tables.records import Records

_CHUNK = 100_000
_LINE = pa.large_string()


def add(step: Step, records: Records, positions: Ints | None = None) -> None:
    """Make records searchable: new ones, or with `positions`, any in place of earlier lines."""
    hidden = content_of(records.cells.columns).unsearched
    names = [name for name in records.cells.columns if name not in hidden]
    lines = []
    for start in range(0, len(records), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        columns = [pa.array(records.cells[name].iloc[chunk], _LINE) for name in names]
        joined = pc.binary_join_element_wise(*columns, pa.scalar(" ", _LINE))
        lines += pa.chunked_array(_fold(joined)).chunks
    where = {} if positions is None else {"position": positions.astype(np.int32)}
    step.put(Key.SEARCH, parts.pack(line=pa.chunked_array(lines, _LINE), **where))


def rows_with(state: State, word: str, among: Ints | None = None) -> Ints:
    """The records that hold a folded word: all of them, or those `among` some rows."""
    # As a quoted regular expression the word goes to RE2, which scans fastest.
    pattern = "".join(f"\\x{{{ord(character):x}}}" for character in word)
    if among is None:
        return rows_matching(state, pattern)
    lines, positions = _lines(tuple(state.series(Key.SEARCH)))
    chosen = np.isin(positions, state.roster.positions_of(among))
    found = pc.match_substring_regex(lines.filter(chosen), pattern).to_numpy()
    return state.roster.rows_of(positions[chosen][found])


def rows_matching(state: State, pattern: str) -> Ints:
    """The records in whose folded cells RE2 finds a pattern."""
    rows = state.roster.rows_of(_positions_with(tuple(state.series(Key.SEARCH)), pattern))
    return rows[rows >= 0]


@lru_cache(maxsize=16)
def _positions_with(stored: tuple[Part, ...], pattern: str) -> Ints:
    lines, positions = _lines(stored)
    found = positions[pc.match_substring_regex(lines, pattern).to_numpy()]
    return np.asarray(found[found >= 0])


@lru_cache(maxsize=2)
def _lines(stored: tuple[Part, ...]) -> tuple[pa.ChunkedArray, Ints]:
    """All the lines, and the position of each; -1 where a later line has replaced it."""
    tables, each, end = [part.table() for part in stored], list[Ints](), 0
    for table in tables:
        named = "position" in table.column_names
        each.append(table["position"].to_numpy() if named else end + np.arange(len(table)))
        end = max(end, int(each[-1].max(initial=-1)) + 1)
    positions, latest = np.concatenate(each), np.zeros(end, dtype=np.int64)
    np.maximum.at(latest, positions, np.arange(len(positions)))
    lines = pa.concat_tables([table.select(["line"]) for table in tables])["line"]
    return lines, np.where(latest[positions] == np.arange(len(positions)), positions, -1)


def _fold(lines: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(lines)).as_py():
        return pc.ascii_lower(lines)
    bare = pc.replace_substring_regex(pc.utf8_normalize(lines, "NFKD"), r"\p{Mn}+", "")
    # Through upper case, so that a final sigma meets the other one.
    return pc.replace_substring(pc.utf8_lower(pc.utf8_upper(bare)), "ß", "ss")


def fold_text(text: str) -> str:
    return str(_fold(pa.array([text], _LINE))[0].as_py())
