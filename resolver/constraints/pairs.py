"""Decisions in the form that the engine takes: pairs of rows."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from resolver.core.arrays import Floats, Ints


class Origin(IntEnum):
    """How a pair came to be judged, which limits what it says about other pairs."""

    QUESTION = 0
    """The engine asked, because it was in doubt."""
    EDIT = 1
    """A curator picked it, to merge, split, move or confirm. It may be an exception."""
    CHECK = 2
    """One record was drawn at random, and the other is of its entity or among its nearest."""


def _no_pairs() -> Ints:
    return np.empty((0, 2), dtype=np.int64)


def _no_answers() -> Ints:
    return np.empty((0, 3), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Constraints:
    """Pairs of rows that must share an entity, and pairs that must not.

    `answers` holds (left, right, 1 or 0) for the pairs that a curator really judged. The engine
    learns from those alone: the other pairs repeat one judgement many times. `unlisted`
    are the rows that must share an entity with no row of the reference.

    `origins` has each answer's `Origin`, by default a question. `weights` is 1 for each answer,
    except that those of a check are weighed back: a record that was half as likely to be drawn
    as the average one has the weight 2.
    """

    same: Ints = field(default_factory=_no_pairs)
    different: Ints = field(default_factory=_no_pairs)
    answers: Ints = field(default_factory=_no_answers)
    unlisted: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    origins: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    weights: Floats = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        for name, width in (("same", 2), ("different", 2), ("answers", 3)):
            pairs = np.asarray(getattr(self, name), dtype=np.int64).reshape(-1, width)
            object.__setattr__(self, name, pairs)
        object.__setattr__(self, "unlisted", np.asarray(self.unlisted, dtype=np.int64))
        for name, usual, kind in (("origins", Origin.QUESTION, np.int64), ("weights", 1, float)):
            given = getattr(self, name)
            values = given if len(given) else np.full(len(self.answers), usual)
            object.__setattr__(self, name, np.asarray(values, dtype=kind))
