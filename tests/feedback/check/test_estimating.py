import numpy as np
import pytest
from scipy.stats import beta

from benchmarks import check
from resolver.core.links import Links
from resolver.feedback.check import Drawn, Estimate, Outcome, Result, estimate


def item(size=2, rate=1.0, next_time=1e-9):
    return Drawn(0, (1,), 1 if size > 1 else None, size, rate, next_time)


def test_equal_chances_give_jeffreys_interval():
    judged = {place: Outcome(place >= 3, False) for place in range(30)}
    found = estimate([item()] * 30, judged, 10**9, 10**9)
    rightly, missed = found.rightly_merged, found.missed
    assert rightly.value == pytest.approx(0.9)
    assert [rightly.low, rightly.high] == pytest.approx(beta.interval(0.9, 27.5, 3.5))
    assert (missed.value, missed.low) == (0, 0)


def test_a_record_that_was_likelier_to_be_drawn_counts_less():
    judged = {0: Outcome(False, True), 1: Outcome(True, False)}
    found = estimate([item(rate=3), item()], judged, 1000, 1000)
    assert (found.rightly_merged.value, found.missed.value) == pytest.approx((0.75, 0.25))


def test_judging_every_pair_leaves_no_doubt():
    drawn = [item(), item(), item(1), item(1, next_time=None)]
    judged = dict(enumerate(Outcome(it.size > 1, it.size == 1) for it in drawn))
    found = estimate(drawn, judged, 4, 2)
    assert (found.rightly_merged, found.missed) == (
        Estimate(1, 1, 1, 2),
        Estimate(0.5, 0.5, 0.5, 4),
    )


def test_merges_that_were_not_judged_are_unknown():
    found = estimate([item(1)], {0: Outcome(False, False)}, 100, 10).rightly_merged
    assert (found.low, found.high, found.judged) == (0, 1, 0)


def test_the_figures_are_weighed_back_to_the_truth():
    """Of 500 merged pairs 100 are wrong, and 100 true pairs are apart. Most faults are doubted."""
    rows = np.arange(3000)
    labels = np.where(rows < 1000, rows // 2, rows)
    gold = np.where((rows >= 200) & (rows < 1200), rows // 2, rows + 1000)
    gold = np.unique(gold, return_inverse=True)[1]
    confidence = np.where((rows < 150) | ((rows >= 1000) & (rows < 1150)), 0.5, 0.99)
    links = Links(rows[1000:1200:2], rows[1001:1200:2], np.full(100, 0.05))
    result = Result(labels, confidence, links, [""] * 3000, np.full(3000, -1))
    assert check.truth(labels, gold) == pytest.approx((0.8, 200 / 3000))
    trials = list(check.trials(result, gold))
    assert np.mean([it["held"] for it in trials]) >= 0.8
    assert np.mean([it["estimated"] for it in trials]) == pytest.approx(200 / 3000, abs=0.015)
