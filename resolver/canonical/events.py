"""What the events of an entity have in common or come to: their dates, and lines that repeat."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from resolver.canonical.choosing.entities import Entities
from resolver.core.arrays import Ints, Strings
from resolver.core.kinds import Kind
from resolver.tables.column import Column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.dates import YEARS, Date, parse_date
from resolver.tables.numbered import header_words

# A new import numbers the lines afresh, but another invoice number means another invoice.
_LINE_WORDS = {"id", "record", "row", "line", "index", "no", "nr", "number", "column", "1"}
_TIME = r"[ T]\d\d?:\d\d(:\d\d([.,]\d+)?)?"


def iso_dates(column: Column, profile: ColumnProfile) -> tuple[Ints, Strings]:
    """Each record's place in a list of ascending ISO dates. The first, "", stands for none."""
    days = pc.replace_substring_regex(column.texts, _TIME, " 0:00").dictionary_encode()
    texts = [
        ""
        if profile.is_placeholder(it)
        else _iso(parse_date(it, profile.day_first, profile.last_year))
        for it in days.dictionary.to_pylist()
    ]
    places, dates = pd.factorize(np.array([*texts, ""], object), sort=True)
    return places[np.asarray(days.indices, np.int64)][column.codes], dates


def first_and_last(entities: Entities, name: str) -> tuple[Strings, Strings]:
    """Each entity's earliest and latest date, or ""."""
    places, dates = iso_dates(entities.records.distinct(name), entities.profiles[name])
    first, last = np.full(entities.count, len(dates)), np.zeros(entities.count, np.int64)
    np.minimum.at(first, entities.labels[places > 0], places[places > 0])
    np.maximum.at(last, entities.labels, places)
    return dates[first % len(dates)], dates[last]


def repeated_lines(entities: Entities) -> tuple[Ints, Ints]:
    """The rows that equal another of their entity in every cell but an id, and that other row.

    Of equal rows, the first by id counts as the original.
    """
    rows, keys = entities.by_id
    for name, profile in entities.profiles.items():
        if profile.kind is not Kind.ROW_ID or not _LINE_WORDS.issuperset(header_words(name)):
            column = entities.records.distinct(name)
            keys = pd.factorize(keys * len(column.values) + column.codes[rows])[0]
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    originals = rows[first[group]]
    return rows[rows != originals], originals[rows != originals]


def _iso(date: Date | None) -> str:
    if date is None or date.year not in YEARS:
        return ""
    return date.form.replace(" ", "-") if date.possible else str(date.year)
