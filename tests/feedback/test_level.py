import numpy as np
import pytest
from scipy.special import expit, logit

from resolver.core.links import Links
from resolver.feedback.level import leaning
from resolver.matching.scoring.context import Level
from resolver.pipeline.notes import notes
from resolver.tables.profile import ColumnProfile


def threshold(chance, matched):
    """The probability from which pairs merge, where this share of records has such a match."""
    links = Links(np.arange(500), np.arange(500) + 500, np.full(500, chance))
    best = np.where(np.arange(101) < 101 * (1 - matched), -10, logit(chance))
    return expit(-leaning(links, Level(best, best, best)))


def test_a_table_of_doubtful_matches_does_not_collapse():
    assert threshold(0.45, matched=1) == pytest.approx(0.45 / 1.45, abs=0.001)


def test_plain_matches_and_a_table_without_duplicates_keep_their_threshold():
    assert threshold(0.99, matched=1) == pytest.approx(0.5, abs=0.005)
    assert threshold(0.45, matched=0.1) == 0.5


def test_a_table_in_doubt_says_so():
    columns = [ColumnProfile("name")]
    assert "about 40% of them may be in the wrong entity" in notes(columns, np.full(50, 0.6))[0]
    assert notes(columns, np.full(50, 0.95)) == ()


def test_linked_sources_lean_sooner_than_a_table_that_may_have_no_duplicates():
    links = Links(np.arange(300), np.arange(300) + 300, np.full(300, 0.4))
    best = np.full(101, logit(0.14))
    assert leaning(links, Level(best, best, best)) == 0
    assert leaning(links, Level(best, best, best), is_linking=True) > 0.5
