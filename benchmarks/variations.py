"""Changes to a table that say nothing new about its entities, and so should cost nothing."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from string import ascii_uppercase

import numpy as np
import pandas as pd
from faker import Faker
from rapidfuzz.distance import OSA

from resolver.core.arrays import Ints
from resolver.samples.corruptions import typo
from resolver.tables.records import Records

STOCK = (
    "Checked against the paper file",
    "Imported from the old system",
    "Customer asked for no post",
    "Awaiting a second review",
    "No further action needed",
    "Entered by the night shift",
)
Variation = Callable[[Records], Records | None]
"""The changed table, whose first rows are the original ones; None where it does not apply."""


def _with(records: Records, cells: pd.DataFrame) -> Records:
    return replace(records, cells=cells.astype("str"))


def unrelated_notes(records: Records) -> Records:
    """The header gives no hint."""
    faker = Faker()
    faker.seed_instance(0)
    return _with(records, records.cells.assign(extra=[faker.sentence(12) for _ in records.ids]))


def stock_remarks(records: Records) -> Records:
    drawn = np.random.default_rng(0).choice(STOCK, len(records))
    return _with(records, records.cells.assign(extra=drawn))


def every_row_twice(records: Records) -> Records:
    twice = records.take(np.tile(np.arange(len(records)), 2))
    return replace(twice, ids=np.append(records.ids, records.ids + " again"))


def date_joined(records: Records) -> Records | None:
    """Neighbouring columns of years, months and days as one date."""
    names = records.attributes
    numbers = records.cells[names].apply(pd.to_numeric, errors="coerce")
    for at in range(len(names) - 2):
        parts = names[at : at + 3]
        year, month, day = numbers[parts].median()
        if numbers[parts].notna().all(axis=None) and year > 1800 and month <= 12 and day <= 31:
            cells = records.cells[parts].apply(lambda it: it.str.zfill(2))
            joined = cells.agg("-".join, axis=1)
            return _with(records, records.cells.drop(columns=parts).assign(date=joined))
    return None


def split_at_comma(records: Records) -> Records | None:
    """The column with most commas, if a third of its cells have one, cut at the first."""
    commas = records.cells[records.attributes].apply(lambda it: it.str.contains(",").mean())
    if commas.max() < 1 / 3:
        return None
    name = str(commas.idxmax())
    parts = records.cells[name].str.partition(",")
    return _with(records, records.cells.assign(**{name: parts[0], "rest": parts[2].str.strip()}))


def headers_renamed(records: Records) -> Records | None:
    """The largest source's columns under headers that say nothing."""
    if records.sources is None:
        return None
    theirs, cells = records.sources == pd.Series(records.sources).mode()[0], records.cells.copy()
    for number, name in enumerate(records.attributes):
        cells[f"field {number}"] = cells[name].where(theirs, "")
        cells[name] = cells[name].mask(theirs, "")
    return _with(records, cells.loc[:, (cells != "").any()])


def random_letters(records: Records) -> Records:
    """Three columns of codes of six letters."""
    letters = np.random.default_rng(0).choice(list(ascii_uppercase), (3, len(records), 6))
    codes = {f"extra {at}": it.view("U6")[:, 0] for at, it in enumerate(letters)}
    return _with(records, records.cells.assign(**codes))


def timestamps(records: Records) -> Records:
    """Thirty columns of moments in five years."""
    seconds = np.random.default_rng(0).integers(5 * 365 * 86_400, size=(30, len(records)))
    moments = (np.datetime64("2019-01-01T00:00:00") + seconds).astype(str)
    return _with(
        records, records.cells.assign(**{f"extra {at}": it for at, it in enumerate(moments)})
    )


VARIATIONS: dict[str, Variation] = {
    "letters": random_letters,
    "timestamps": timestamps,
    "notes": unrelated_notes,
    "remarks": stock_remarks,
    "twice": every_row_twice,
    "joined": date_joined,
    "split": split_at_comma,
    "renamed": headers_renamed,
}


def with_planted_copies(records: Records) -> tuple[Records, Ints]:
    """2 % of the rows again, each with one typo or one blank cell.

    Also returns rows of (original, copy) for the copies that still fit exactly one row.
    """
    dice, cells = Random(0), records.cells[records.attributes].to_numpy(object)
    originals = dice.sample(range(len(cells)), round(0.02 * len(cells)))
    copies, fitting = cells[originals], []
    for number, (original, row) in enumerate(zip(originals, copies, strict=True)):
        filled = np.flatnonzero(row != "").tolist()
        worded = [it for it in filled if sum(map(str.isalpha, row[it])) >= 3]
        at = dice.choice(worded if worded and number % 2 else filled)
        row[at] = typo(row[at], dice) if worded and number % 2 else ""
        rivals = cells[((cells == row) | (row == "") | (np.arange(len(row)) == at)).all(axis=1), at]
        if sum(not row[at] or OSA.distance(it, row[at]) <= 1 for it in rivals) == 1:
            fitting.append((original, len(cells) + number))
    frame = pd.DataFrame(np.vstack([cells, copies]), columns=records.attributes, dtype="str")
    return Records.from_frame(frame), np.array(fitting, dtype=np.int64).reshape(-1, 2)
