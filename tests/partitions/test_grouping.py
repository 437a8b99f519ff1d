import numpy as np

from resolver.partitions.grouping import CLOSE, LINK, SMALL, Groups, closest_first, links_among
from resolver.partitions.sketching import BITS, ENTRY
from tests.pipeline.tables import partition


def chain(rows, distance):
    return np.array([(it, it + 1, 0, distance) for it in rows[:-1]], LINK)


def grouped(count, most, *links):
    groups = Groups(count, most)
    for own in links:
        groups.join(own)
    return np.bincount(groups.lots(np.arange(count, dtype=np.uint64), 1)).tolist(), groups.is_cut


def test_holders_of_a_key_are_linked_unless_their_sketches_are_far_apart():
    entries = np.zeros(5, ENTRY)
    entries["key"], entries["row"] = np.array([1, 1, 1, 2, 1]) << 40, range(5)
    entries["sketch"][1, 0], entries["sketch"][2], entries["sketch"][4, 0] = 0b1, 2**64 - 1, 0b111
    links = closest_first(np.tile(links_among(entries), 2))
    assert links[["left", "right", "distance"]].tolist() == [(0, 1, 1), (1, 4, 2)]
    assert links["distance"].max() < BITS


def test_a_weak_link_joins_a_small_group_but_not_two_large_ones():
    size = SMALL + 1
    large = chain(range(size), 0), chain(range(size, 2 * size), 0)
    links = chain(range(size - 1, size + 1), CLOSE + 1), np.array([(0, 2 * size, 0, 99)], LINK)
    assert grouped(2 * size + 1, 10**6, *large, *links) == ([size + 1, size], False)
    assert grouped(2 * size, 10**6, *large, chain([size - 1, size], CLOSE)) == ([2 * size], False)


def test_one_huge_component_is_cut_and_says_so():
    assert grouped(25, 10, chain(range(25), 0)) == ([10, 10, 5], True)


def test_lots_hold_whole_groups():
    groups = Groups(12, 12)
    groups.join(np.array([(it, it + 6, 0, 0) for it in range(6)], LINK))
    lots = groups.lots(np.arange(12, dtype=np.uint64), 4)
    assert partition(lots) == {frozenset({it, it + 1, it + 6, it + 7}) for it in (0, 2, 4)}
