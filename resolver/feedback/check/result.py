"""A result in the form that a check draws from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.settings import Settings
from resolver.tables.lining_up import entity_columns, lined_up
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Result:
    """By record: its entity, its confidence, and its compared cells as one text.

    `exclusive` numbers the sources that are said to list each entity once, and is -1 for others.
    """

    labels: Ints
    confidence: Floats
    links: Links
    texts: Sequence[str]
    exclusive: Ints
    documents: Ints | None = None
    """For mentions, which are in reading order: each one's document."""


def compared_texts(records: Records, profiles: Sequence[ColumnProfile]) -> list[str]:
    cells = lined_up(records, profiles).cells[list(entity_columns(profiles))]
    return [" ".join(it) for it in cells.to_numpy(object).tolist()]


def exclusive_numbers(records: Records, settings: Settings) -> Ints:
    numbers = np.full(len(records), -1)
    if settings.one_per_source and records.sources is not None:
        numbers = pd.factorize(records.sources)[0]
    if settings.reference is not None:
        numbers[records.of_source(settings.reference, required=False)] = len(records)
    return numbers
