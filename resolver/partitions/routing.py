"""Find the groups of a large table, in two exchanges: entries by key, then links by distance."""

from collections.abc import Callable, Sequence

import numpy as np

from resolver.matching.comparing.encoding import encode
from resolver.partitions.grouping import FARTHEST, LINK, Groups, closest_first, links_among
from resolver.partitions.pieces import Piece, by_place
from resolver.partitions.pools import Pool, Sent
from resolver.partitions.sketching import Sketcher
from resolver.partitions.surveying import Survey
from resolver.tables.profile import ColumnProfile

# The caller joins the links of this many distances at a time.
DISTANCES = 4


def find_groups(
    survey: Survey,
    profiles: Sequence[ColumnProfile],
    most: int,
    pool: Pool,
    advance: Callable[[float], None],
) -> Groups:
    """The groups of rows that are alike in these columns, none with more than `most`."""
    count, sketcher = len(survey.pieces), Sketcher.of(encode(survey.sample, profiles))
    job, tasks = (profiles, sketcher, count), zip(survey.pieces)
    entries = pool.exchange(_by_key, job, tasks, count, lambda it: advance(0.6 * it / count))
    # A share of the links of one distance is about as large as a piece.
    shares = count // 16 + 1
    places = (FARTHEST // DISTANCES + 1) * shares
    links = pool.exchange(
        _by_distance, shares, zip(entries), places, lambda it: advance(0.6 + 0.3 * it / count)
    )
    del entries
    groups = Groups(len(survey.hashes), most)
    for own in pool.map(_in_order, None, zip(links)):
        groups.join(own)
    return groups


def _by_key(job: tuple[Sequence[ColumnProfile], Sketcher, int], pieces: list[Piece]) -> Sent:
    (profiles, sketcher, count), (piece,) = job, pieces
    entries = sketcher.entries(encode(piece.records, profiles), piece.rows)
    places = (entries["key"] % np.uint64(count)).astype(np.int64)
    return ((place, entries.take(own)) for place, own in by_place(places))


def _by_distance(shares: int, entries: list[np.ndarray]) -> Sent:
    if not entries:
        return ()
    links = links_among(np.concatenate(entries))
    share = links["draw"].astype(np.int64) * shares >> 32
    places = links["distance"].astype(np.int64) // DISTANCES * shares + share
    return ((place, links.take(own)) for place, own in by_place(places))


def _in_order(_: None, links: list[np.ndarray]) -> np.ndarray:
    return closest_first(np.concatenate([np.empty(0, LINK), *links]))
