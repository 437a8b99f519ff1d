"""Gold, cluster and canonical files, read as any other table and matched to the records."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.headers import find_column, match_column
from resolver.core.wording import counted, listed, quoted
from resolver.errors import InputError
from resolver.tables.cells import TEXT
from resolver.tables.normalising.placeholders import key
from resolver.tables.normalising.wordlists import words
from resolver.tables.reading import File, Note, ReadOptions, Table, read_table
from resolver.tables.writing.outputs import output_names

_GUESS = ReadOptions()


def read_gold(
    file: File, options: ReadOptions = _GUESS, note: Note | None = None
) -> "pd.Series[str]":
    """Entity ids indexed by record id, from the columns `record_id` and `entity_id`.

    A record whose entity is blank is unknown, and is left out. The series has the file's name.
    """
    return entities_by_record(_read(file, options, note))


def entities_by_record(table: Table, id_column: str | None = None) -> "pd.Series[str]":
    """As `read_gold`, for a table. Without a column `record_id`, its ids may be in `id_column`."""
    own = (match_column(table.frame.columns, it) for it in ("record_id", id_column) if it)
    ids = next(filter(None, own), "record_id")
    records, entities = (_column(table, name) for name in (ids, "entity_id"))
    pairs = pd.DataFrame({"record": records, "entity": entities.str.strip()})
    pairs = pairs[pairs["entity"] != ""].drop_duplicates()
    blank = pairs.index[pairs["record"].str.strip() == ""]
    if len(blank):
        raise InputError(f"{table.at(blank.to_numpy())}: the record id is blank.")
    repeats = pairs["record"][pairs["record"].duplicated()]
    if len(repeats):
        where = table.at(pairs.index[pairs["record"] == repeats.iloc[0]].to_numpy())
        raise InputError(f"{where}: record {quoted(repeats.iloc[0])} is in more than one entity.")
    if pairs.empty:
        raise InputError(f"{table.name} names no record with an entity.")
    index = pd.Index(pairs["record"], name="record_id")
    return pd.Series(pairs["entity"].array, index=index, name=table.name)


def gold_entities(
    gold: "pd.Series[str]", record_ids: Strings, name: str | None = None, note: Note | None = None
) -> Strings:
    """Each record's entity id in `gold`, or "" where it has none."""
    name = name or str(gold.name or "The gold")
    named = gold.index.astype(TEXT)
    rows = _positions(pd.Index(record_ids, dtype=TEXT), named)
    found = rows >= 0
    if not found.any():
        raise InputError(
            f"{name} names no record of the input: it has ids like {_examples(named[:2])}, and the "
            f"input has {_examples(record_ids[:2])}. Check the id column."
        )
    if note is not None and not found.all():
        unknown = named[~found]
        if warning := mismatch_warning(len(named), int(found.sum()), name):
            note(warning)
        note(
            f"{name}: {counted(len(unknown), 'record')} not in the input, so left out: "
            f"{_examples(unknown[:3])}{', ...' * (len(unknown) > 3)}."
        )
    entities = np.full(len(record_ids), "", dtype=object)
    entities[rows[found]] = gold.to_numpy(dtype=object)[found]
    return entities


def gold_labels(
    gold: "pd.Series[str]", record_ids: Strings, name: str | None = None, note: Note | None = None
) -> Ints:
    """Each record's entity in `gold` as a number from 0, or -1 where it has none."""
    return number_entities(without_unknown(gold_entities(gold, record_ids, name, note), note))[0]


def mismatch_warning(named: int, found: int, name: str = "The gold") -> str:
    """What to say if most of the records that a file names are not in the input; else ""."""
    if 2 * found >= named:
        return ""
    return (
        f"{name} names {counted(named, 'record')}, and only {found:,} of those ids are in the "
        "input. Check that both use the same id column."
    )


def without_unknown(entities: Strings, note: Note | None = None) -> Strings:
    """Gold entity ids, with "" in place of those that say "unknown".

    >>> without_unknown(np.array(["7", "N/A", "?", "null", "8"], dtype=object)).tolist()
    ['7', '', '', '', '8']
    """
    codes, names = pd.factorize(entities)
    sizes = np.bincount(codes, minlength=len(names))
    unknown = _say_unknown(names, sizes)
    if note is not None and (typed := unknown & (names != "")).any():
        note(
            f"The gold says {listed([quoted(it) for it in names[typed]])} for "
            f"{counted(int(sizes[typed].sum()), 'record')}, which is read as unknown."
        )
    found: Strings = np.where(unknown, "", names).astype(object)[codes]
    return found


def _say_unknown(ids: Strings, sizes: Ints) -> Bools:
    """Which distinct ids are placeholders. `sizes` are their numbers of records.

    A word among codes of its own length and case is a code: NA among countries. Elsewhere NA, null
    and the like are ids too, unless the others are numbers or all have far fewer records.
    """
    keys = [key(it) for it in ids]
    doubtful = np.fromiter(map(words("doubtful").__contains__, keys), bool, len(ids))
    certain = np.fromiter(map((words("placeholders") | {""}).__contains__, keys), bool, len(ids))
    unknown: Bools = doubtful | certain
    if unknown.all() or not unknown.any():
        return unknown
    others = ids[~unknown]
    if not all(it.replace(".", "").lstrip("-").isdigit() for it in others):
        unknown &= certain | (sizes > 2 * sizes[~unknown].max())
    shapes = set(map(_shape, others))
    if len(shapes) == 1:
        unknown[unknown] = [not it.isalpha() or _shape(it) not in shapes for it in ids[unknown]]
    return unknown


def _shape(code: str) -> tuple[int, bool, bool]:
    return len(code), code.isalpha(), code.isupper()


def number_entities(entities: Strings) -> tuple[Ints, Strings]:
    """A label for each entity id, with -1 for "", and the id of each label in sorted order."""
    ids = pd.Series(entities, dtype=TEXT)
    labels, names = pd.factorize(ids.mask(ids == ""), sort=True)
    return labels, names.to_numpy(dtype=object)


def read_canonical(
    file: File, attributes: Sequence[str], options: ReadOptions = _GUESS, note: Note | None = None
) -> pd.DataFrame:
    """True values indexed by entity id, in those of `attributes` that the file has."""
    table = _read(file, options, note)
    entities = _column(table, "entity_id").str.strip()
    values = {
        attribute: table.frame[column]
        for attribute, name in output_names(attributes).items()
        if (column := match_column(table.frame.columns, name)) is not None
    }
    if not values:
        wanted = listed([quoted(attribute) for attribute in attributes], most=20)
        raise InputError(f"{table.name} has none of the input's columns, which are {wanted}.")
    repeats = entities[entities.duplicated()]
    if len(repeats):
        where = table.at(np.flatnonzero(entities == repeats.iloc[0]))
        raise InputError(f"{where}: entity {quoted(repeats.iloc[0])} has more than one row.")
    return pd.DataFrame(values).set_axis(pd.Index(entities, name="entity_id"))


def _read(file: File, options: ReadOptions, note: Note | None) -> Table:
    table = read_table(file, options)
    if note is not None:
        for text in table.notes:
            note(text)
    return table


def _column(table: Table, name: str) -> "pd.Series[str]":
    return table.frame[find_column(table.frame.columns, name, table.name)]


def _positions(ids: "pd.Index[str]", named: "pd.Index[str]") -> Ints:
    """Where each named id is among `ids`, or -1.

    An id with no exact match may differ by spaces around it, or by the formula guard's apostrophe.
    """
    rows = ids.get_indexer(named)
    missing = np.flatnonzero(rows < 0)
    if len(missing):
        free = np.setdiff1d(np.arange(len(ids)), rows)
        keys = _loose(ids[free])
        unique = ~keys.duplicated(keep=False)
        found = keys[unique].get_indexer(_loose(named[missing]))
        rows[missing[found >= 0]] = free[unique][found[found >= 0]]
    return rows


def _loose(ids: "pd.Index[str]") -> "pd.Index[str]":
    return ids.str.removeprefix("'").str.strip()


def _examples(ids: "Strings | pd.Index[str]") -> str:
    return ", ".join(quoted(value) for value in ids)
