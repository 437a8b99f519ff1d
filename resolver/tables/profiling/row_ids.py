"""Columns that number the rows. Their neighbouring values look alike and mean nothing."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Strings
from resolver.tables.column import Column
from resolver.tables.normalising.folding import fold

_ID_HEADER = re.compile(
    r"(?:(?:row|record|rec|line|unique|source) ?)?(?:id|uid|uuid|guid|key|pk|index|idx)"
    r"|(?:row|record|line)(?: ?(?:no|nr|num|number))?|no|nr|unnamed \d+"
)
_KEY_HEADER = re.compile(r"(\w+[ _-])?(id|key)", re.IGNORECASE)
# "Customer No", "Kundennr", "memberRef", "Numéro client": the number of whatever a row is.
_NUMBER_HEADER = re.compile(
    r"(?:.* )?(?:id|key|no|num|nbr|number|ref|reference|code)|.*(?:nr|nummer|kennung)"
    r"|(?:id|no?|nr|num|numero|code|codigo|codice|ref) .*"
)
# Numbers that an entity has whatever table it is in, and counts. They are evidence.
_OTHER_NUMBER = re.compile(
    r"phone|\btel|mobil|\bcell|\bfax|handy|\bruf|contact n|whatsapp|house|haus|huis|street|\bzip"
    r"|\bpost|\bvat|\btax|steuer|\bust|fiscal|social|sozial|insurance|passport|card\b|\bbar ?code"
    r"|\bof\b"
)
_UUID = re.compile(r"\{?[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\}?", re.IGNORECASE)
_COUNTER = r"^(?P<prefix>(?:.*\D)?)(?P<number>\d{1,15})(?P<suffix>\D*)$"
_MOST_SERIES = 12
# Deleted rows leave gaps: a counter may have run this many times further than there are rows.
_MOST_SPREAD = 3
_GLANCE = 200
_LONGEST_CODE = 40
# Rows that a shared key joins have this much more of their words in common than other rows do.
_MORE_ALIKE = 0.15


def row_id_reason(
    column: Column, sources: Strings | None, may_count: bool, share: float
) -> str | None:
    """Why this column only identifies rows, or None. `may_count`: it holds numbers or codes.

    Its rows are this `share` of the table's.
    """
    rows = int(column.counts.sum())
    if rows < 2 or rows < 0.8 * len(column.codes):
        return None
    filled = column.counts[column.codes] > 0
    if column.counts.max() > 1:
        # Each source may count from 1 on its own.
        if sources is None or column.counts.max() > len(set(sources)):
            return None
        places = pd.DataFrame({"source": sources[filled], "code": column.codes[filled]})
        if places.duplicated().any() or not _counts_from_one_in_each(column, places):
            return None
        return "The values number the rows of each source."
    if _ID_HEADER.fullmatch(fold(column.name)):
        return "The header says id, and no value repeats."
    if all(_UUID.fullmatch(value) for value in column.sample(20)):
        return "The values are random ids, and none repeats."
    if may_count and _is_running(column.values[column.counts > 0], share):
        return "The values are running numbers."
    return None


def _counters(values: Strings) -> pd.DataFrame | None:
    texts = pc.replace_substring_regex(pa.array(values, pa.large_string()), r"\.0$", "")
    parts = pc.extract_regex(texts, _COUNTER)
    if parts.null_count:
        return None
    frame: pd.DataFrame = pa.Table.from_struct_array(parts).to_pandas()
    return frame.assign(number=pc.cast(parts.field("number"), pa.int64()).to_numpy())


def _is_running(values: Strings, share: float = 1) -> bool:
    if (counters := _counters(values)) is None:
        return False
    series = counters.groupby(["prefix", "suffix"])["number"].agg(["min", "max"])
    spread = (series["max"] - series["min"] + 1).sum() / len(values) * share
    if len(values) < 8:  # Too few to tell a counter from ages, unless it starts as one does.
        return bool(len(series) == 1 and spread == 1 and series["min"].iloc[0] % 100 <= 1)
    allowed = _MOST_SPREAD if len(values) >= 30 else 1.3
    return bool(len(series) <= min(_MOST_SERIES, len(values) / 4) and spread <= allowed)


def _counts_from_one_in_each(column: Column, places: pd.DataFrame) -> bool:
    """Whether each source counts from 0 or 1 without gaps, which a shared key would not."""
    known = np.flatnonzero(column.counts)
    if (counters := _counters(column.values[known])) is None:
        return False
    numbers = counters["number"].to_numpy()[np.searchsorted(known, places["code"])]
    runs = places.assign(number=numbers).groupby("source")["number"].agg(["min", "max", "size"])
    return bool(((runs["min"] <= 1) & (runs["max"] - runs["min"] + 1 == runs["size"])).all())


def likely_id(cells: pd.DataFrame, others: Sequence[pd.DataFrame] = ()) -> str | None:
    """The column that names a table's rows: it is called an id or counts them, and never repeats.

    A key that the table shares with one of the `others`, such as a VAT number, is evidence instead.
    """
    for name in sorted(cells.columns, key=lambda it: not _KEY_HEADER.fullmatch(it)):
        values = cells[name]
        if (
            not values.head(_GLANCE).is_unique
            or not values.is_unique
            or values.str.strip().eq("").any()
        ):
            continue
        named = _says_id(name) or (is_called_id(name) and _are_distinct_codes(values))
        counts = len(others) > 0 and counts_rows(values)
        if (named or counts) and not any(_is_shared(cells, name, it) for it in others):
            return str(name)
    return None


def is_called_id(header: str) -> bool:
    """Whether a header names the rows' own id or number.

    >>> [is_called_id(it) for it in ("Customer No", "Kundennr", "Account #", "Phone Number")]
    [True, True, True, False]
    """
    words = fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", header).replace("#", " no"))
    return _says_id(header) or bool(
        _NUMBER_HEADER.fullmatch(words) and not _OTHER_NUMBER.search(words)
    )


def counts_rows(values: "pd.Series[str]") -> bool:
    """Whether these distinct values are running numbers."""
    return _is_running(values.to_numpy(object))


def _says_id(header: str) -> bool:
    return bool(_KEY_HEADER.fullmatch(header) or _ID_HEADER.fullmatch(fold(header)))


def _are_distinct_codes(values: "pd.Series[str]") -> bool:
    """Codes that differ only in how they are typed are one code, and so evidence of a duplicate."""
    bare = values.str.lower().str.replace(r"[\s.,/-]+", "", regex=True).str.lstrip("0")
    return bool(
        bare.is_unique
        and bare.str.len().max() <= _LONGEST_CODE
        and values.str.contains(r"\d").all()
    )


def _is_shared(cells: pd.DataFrame, name: str, other: pd.DataFrame) -> bool:
    """Whether another table has this column's values, in rows that are alike in the rest."""
    keys = pd.Index(cells[name])
    for column in other.columns:
        partner = keys.get_indexer(pd.Index(other[column].head(100 * _GLANCE)))
        rows = np.flatnonzero(partner >= 0)[:_GLANCE]
        if not len(rows):
            continue
        ours = _row_words(cells.drop(columns=name).iloc[partner[rows]])
        theirs = _row_words(other.drop(columns=column).iloc[rows])
        by_chance = _overlap(ours, theirs[1:] + theirs[:1]) if len(rows) > 1 else 0
        if _overlap(ours, theirs) >= by_chance + _MORE_ALIKE:
            return True
    return False


def _row_words(cells: pd.DataFrame) -> list[set[str]]:
    return [set(fold(" ".join(row)[:2000]).split()) for row in cells.to_numpy(object).tolist()]


def _overlap(ours: Sequence[set[str]], theirs: Sequence[set[str]]) -> float:
    pairs = zip(ours, theirs, strict=True)
    return float(np.mean([len(a & b) / max(min(len(a), len(b)), 1) for a, b in pairs]))
