"""Score every candidate pair: by its values, then among its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.core.workers import Workers
from resolver.matching.candidates.neighbourhood import NO_RIVAL, Neighbourhoods
from resolver.matching.candidates.pairs import Pairs
from resolver.matching.scoring.context import Context, ContextTrees, Percentiles
from resolver.matching.scoring.scorer import CONTRAST, ODDS, SCORE, SHIFT, PairScorer
from resolver.matching.scoring.screening import Screen, SureMatches

# A pair less probable than this proposes no merge.
PLAUSIBLE = 0.02
# No correction brings a pair back from below these log-odds.
HOPELESS = -9
PAIRS_PER_TASK = 40_000
# Past this many pairs, a sample of them trains a screen. What it leaves out gets its guess, up to
# these log-odds, which are not plausible.
ALL_COMPARED, SAMPLED_PAIRS, UNCOMPARED = 100_000, 20_000, -4.5
# Past this many records, the scores of the surest pairs are estimated too.
ALL_SURE_COMPARED = 20_000
Candidates = tuple[Ints, Ints, Floats]
"""Pairs of rows, and their cosines."""


@dataclass(frozen=True, eq=False)
class Scored:
    """The candidate pairs' log-odds: the pretrained model's, and what a correction adds."""

    pairs: Pairs
    odds: Floats
    shift: Floats
    compared: Bools
    """The pairs that no screen left out."""
    table: Percentiles

    def links(self, least: float = PLAUSIBLE) -> Links:
        """The plausible pairs, between records."""
        links = Links(self.pairs.left, self.pairs.right, expit(self.odds + self.shift))
        return self.pairs.copies.spread(links.take(links.probability >= least))

    def distinct_links(self, decided: Ints, kinds: Ints | None = None) -> tuple[Links, Links]:
        """The plausible pairs with each group of copies as one record, and the links to its copies.

        Copies say nothing new, so they only follow. Those that a decision names, or that their
        source lists as different entities, stand for themselves. A copy follows only one of its
        own kind, if `kinds` are given.
        """
        pairs, linked = self.pairs, self.pairs.exclusive >= 0
        linked[decided] = True
        distinct, leader = pairs.copies.split(linked, kinds)
        links = Links(pairs.left, pairs.right, expit(self.odds + self.shift))
        copies = np.flatnonzero(leader >= 0)
        own = pairs.find(copies, copies)
        followers = Links(leader[copies], copies, np.append(links.probability, 0)[own]).take(
            own >= 0
        )
        return distinct.spread(links.take(links.probability >= PLAUSIBLE)), followers


def _chunks(items: NDArray[Any]) -> list[NDArray[Any]]:
    return np.split(items, range(PAIRS_PER_TASK, len(items), PAIRS_PER_TASK))


def _score(shared: tuple[PairScorer, Ints], pairs: tuple[Ints, Ints]) -> Floats:
    scorer, codes = shared
    return scorer.scores(*pairs, codes)


def score_all(
    scorer: PairScorer,
    codes: Ints,
    left: Ints,
    right: Ints,
    workers: Workers,
    advance: Callable[[float], None] = lambda done: None,
) -> Floats:
    """`scorer.scores`, shared among the workers."""
    tasks = list(zip(_chunks(left), _chunks(right), strict=True))
    parts = []
    for part in workers.map(_score, (scorer, codes), tasks):
        parts.append(part)
        advance(len(parts) / len(tasks))
    return np.vstack(parts)


def _guess(screen: Screen, pairs: Candidates) -> Floats:
    return screen.guess(*pairs)


def screen_and_score(
    scorer: PairScorer,
    codes: Ints,
    pairs: Candidates,
    workers: Workers,
    advance: Callable[[float], None] = lambda done: None,
) -> tuple[Ints, Floats, Floats]:
    """The positions of the pairs worth comparing, their scores, and log-odds for the others."""
    left, right, cosine = pairs
    worth, guess, sure = np.arange(len(left)), np.zeros(len(left), dtype=np.float32), None
    if len(left) > ALL_COMPARED:
        drawn = slice(None, None, len(left) // SAMPLED_PAIRS)
        sample = left[drawn], right[drawn], cosine[drawn]
        scores = scorer.scores(left[drawn], right[drawn], codes)
        odds = scores[:, ODDS] + scores[:, SHIFT]
        linking = scorer.rates.is_linking
        screen = Screen.of(
            codes, *sample, np.maximum(odds, scores[:, CONTRAST]) if linking else odds
        )
        tasks = list(zip(_chunks(left), _chunks(right), _chunks(cosine), strict=True))
        guess = np.concatenate(list(workers.map(_guess, screen, tasks)))
        worth = worth[guess >= screen.least]
        # Between sources, sure pairs are each other's rivals. In one column, counts decide.
        if len(codes) > ALL_SURE_COMPARED and codes.shape[1] > 1 and not linking:
            sure = SureMatches.of(screen, *sample, odds, scores)
    found = np.empty((len(worth), len(SCORE)), dtype=np.float32)
    doubted = guess[worth] < (sure.least if sure else np.inf)
    if sure:
        for places in _chunks(np.flatnonzero(~doubted)):
            found[places] = sure.scores(*(it[worth[places]] for it in pairs))
    own = worth[doubted]
    found[doubted] = score_all(scorer, codes, left[own], right[own], workers, advance)
    return worth, found, np.minimum(guess, UNCOMPARED)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the values alone say about the candidate pairs."""

    context: Context
    odds: Floats
    compared: Ints
    """The positions of the pairs that no screen left out."""
    scores: Floats
    """Their rows of `SCORE`."""

    @staticmethod
    def of(
        scorer: PairScorer,
        by_cosine: Neighbourhoods,
        workers: Workers,
        advance: Callable[[float], None] = lambda done: None,
        table: Percentiles | None = None,
    ) -> "Evidence":
        pairs = by_cosine.pairs
        codes, candidates = scorer.comparer.table.codes, (pairs.left, pairs.right, pairs.cosine)
        compared, scores, odds = screen_and_score(scorer, codes, candidates, workers, advance)
        odds[compared], contrast = scores[:, ODDS], None
        if scorer.rates.is_linking:
            contrast = np.full(len(pairs), NO_RIVAL, np.float32)
            contrast[compared] = scores[:, CONTRAST]
        return Evidence(Context.of(by_cosine, odds, contrast, table), odds, compared, scores)

    def hopeful(self) -> tuple[Ints, Floats]:
        """The positions and scores of the pairs that their context could make plausible."""
        return _hopeful(self.context, self.compared, self.scores)

    def revised(self, trees: ContextTrees, workers: Workers) -> Scored:
        """The scores of the pairs in their context."""
        odds = self.odds.copy()
        tasks = list(zip(_chunks(self.compared), _chunks(self.scores), strict=True))
        for which, revised in workers.map(_revise, (self.context, trees), tasks):
            odds[which] = revised
        # A record's copy is a likelier match than any other record is.
        pairs = self.context.by_odds.pairs
        best, copies = np.full(len(pairs.exclusive), -np.inf, odds.dtype), pairs.left == pairs.right
        for ends in (pairs.left, pairs.right):
            np.maximum.at(best, ends[~copies], odds[~copies] + 0.01)
        odds[copies] = np.maximum(odds[copies], best[pairs.left[copies]])
        shift, compared = np.zeros_like(odds), np.zeros(len(odds), dtype=bool)
        shift[self.compared], compared[self.compared] = self.scores[:, SHIFT], True
        return Scored(pairs, odds, shift, compared, self.context.table)


def _hopeful(context: Context, which: Ints, scores: Floats) -> tuple[Ints, Floats]:
    alive = (scores[:, ODDS] > HOPELESS) | (context.by_contrast is not None)
    return which[alive], scores[alive]


def _revise(shared: tuple[Context, ContextTrees], task: tuple[Ints, Floats]) -> tuple[Ints, Floats]:
    context, trees = shared
    which, scores = _hopeful(context, *task)
    return which, trees(context.features(which, scores))


def odds_of(scorer: PairScorer, scored: Scored, left: Ints, right: Ints) -> Floats:
    """The log-odds of any pairs of records: in context if they are candidates."""
    odds, found = scorer.odds(left, right), scored.pairs.find(left, right)
    odds[found >= 0] = (scored.odds + scored.shift)[found[found >= 0]]
    return odds


def rescored(scored: Scored, scorer: PairScorer, workers: Workers) -> Scored:
    """The scores under this scorer's correction."""
    pairs, alive = scored.pairs, np.flatnonzero(scored.odds > HOPELESS)
    candidates = pairs.left[alive], pairs.right[alive], pairs.cosine[alive]
    worth, found, guess = screen_and_score(scorer, scorer.comparer.table.codes, candidates, workers)
    odds, shift = scored.odds.copy(), np.zeros(len(pairs), dtype=np.float32)
    shift[alive], alive = np.minimum(guess - odds[alive], 0), alive[worth]
    shift[alive] = found[:, SHIFT]
    # A screen's guess may hold an earlier correction, which must not count twice.
    guessed = ~scored.compared[alive]
    odds[alive[guessed]] = np.minimum(odds[alive], found[:, ODDS])[guessed]
    return replace(scored, odds=odds, shift=shift)
