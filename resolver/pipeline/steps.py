"""The resolver, step by step. Labels change its weights, never its path."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from resolver.aliases import Dictionary
from resolver.clustering.agglomerate import BATCHED, Search
from resolver.clustering.clusterer import FLOOR, Clusterer
from resolver.clustering.counts import counts_tell
from resolver.clustering.scoring import MergeScorer
from resolver.clustering.system import System
from resolver.constraints import Constraints, Origin
from resolver.constraints.hard_rules import NO_VALUE
from resolver.core.arrays import Floats, Ints, Strings
from resolver.core.links import Links, Merges
from resolver.core.progress import Progress, silent
from resolver.core.threads import both
from resolver.core.workers import Workers
from resolver.feedback import caution
from resolver.feedback.answers import fit_correction
from resolver.feedback.questions import choose_questions
from resolver.matching.comparing.aliases import alias_keys
from resolver.matching.scoring import aliases as table_aliases
from resolver.matching.scoring.scored import Evidence, Scored, odds_of, rescored
from resolver.matching.scoring.scorer import Correction, PairScorer
from resolver.model import Model
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.matcher import Matcher
from resolver.pipeline.notes import notes
from resolver.pipeline.placing import Placed, Placing
from resolver.pipeline.preparing import Prepared, prepare
from resolver.pipeline.resolution import Resolution
from resolver.pipeline.sources import looks_one_per_source
from resolver.pipeline.stages import Stages
from resolver.settings import Settings
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Matched:
    """A table with its candidate pairs scored, in the engine's order."""

    prepared: Prepared
    model: Model
    scorer: PairScorer
    scored: Scored

    @property
    def fitted(self) -> FittedTable:
        prepared, settings = self.prepared, self.prepared.settings
        return FittedTable(
            prepared.profiles,
            self.model,
            prepared.frequencies,
            prepared.rates,
            prepared.cohesion,
            self.scorer.comparer.aliases,
            settings.one_per_source,
            settings.threshold,
            settings.reference,
            self.scored.table,
            prepared.hard_rules,
            prepared.pairs.copies.unit * counts_tell(prepared.table, prepared.pairs.exclusive),
        )

    @property
    def merge_scorer(self) -> MergeScorer:
        by_id = self.model.system is System.FIRST_MENTION
        id_rank = _id_rank(self.prepared.ids)[self.prepared.order] if by_id else None
        return self.fitted.merge_scorer(self.scorer, self.prepared.pairs.exclusive, id_rank)

    def placing(self, decided: Constraints) -> Placing:
        """`decided` names the records in the engine's order."""
        ruled = self.prepared.ruled.without_match(decided.unlisted)
        unknown = np.full(len(self.prepared.order), NO_VALUE)
        return Placing(self.fitted, self.merge_scorer, self.scored, ruled, decided, unknown)

    def answered(self, decided: Constraints, workers: Workers) -> tuple["Matched", Links]:
        """The table after learning from a curator, and the pairs on which the lesson is held back.

        An answer is set against the log-odds at which the pair would have been merged, not
        against the pair's own, since a question about two entities stands for all their records.
        """
        used = caution.teaching(decided.answers[:, 2] > 0, decided.origins)
        answers, pairs = decided.answers[used], self.prepared.pairs
        if not len(answers) or not self.scorer.names:
            return self, Links.join([])
        left, right, same = answers.T
        links = self.scored.distinct_links(answers[:, :2].ravel())[0]
        agglomerate = Clusterer(self.merge_scorer, Constraints(), pairs.exclusive)
        apart = np.minimum(odds_of(self.scorer, self.scored, left, right), logit(FLOOR))
        odds = np.maximum(agglomerate.joining_odds(links, left, right, workers), apart)
        now = self.scored.odds + self.scored.shift
        taught = self.taught(answers, odds - caution.leaning(now, same > 0), workers)

        after = odds + taught.scorer.odds(left, right) - self.scorer.odds(left, right)
        change = taught.scored.shift - self.scored.shift
        tests = caution.in_test_order(pairs.left, pairs.right, (now >= 0) != (now + change >= 0))
        drawn = caution.are_tests(asked := pairs.find(left, right), tests)
        drawn |= decided.origins[used] == Origin.CHECK
        allowed = caution.allowed_share(same > 0, drawn, odds, after)
        share = caution.strength(pairs.left, pairs.right, now, change, pairs.copies.sizes, allowed)
        held = tests[(now[tests] >= 0) == ((now + share * change)[tests] >= 0)]
        held = held[~np.isin(held, asked)]
        untested = Links(pairs.left[held], pairs.right[held], expit(now[held]))
        correction = self.model.correction.towards(taught.model.correction, share)
        scored = replace(taught.scored, shift=self.scored.shift + share * change)
        return self._corrected(correction, scored), untested

    def taught(self, labelled: Ints, odds: Floats, workers: Workers) -> "Matched":
        """The table after learning from rows of (left, right, 1 or 0) that had these log-odds."""
        correction = fit_correction(self.scorer, labelled, odds)
        scorer = replace(self.scorer, correction=correction)
        return self._corrected(correction, rescored(self.scored, scorer, workers))

    def _corrected(self, correction: Correction, scored: Scored) -> "Matched":
        scorer = replace(self.scorer, correction=correction)
        return Matched(self.prepared, replace(self.model, correction=correction), scorer, scored)


def run(
    records: Records,
    settings: Settings | None = None,
    constraints: Constraints | None = None,
    *,
    model: Model | None = None,
    aliases: Dictionary | None = None,
    progress: Progress = silent,
    scheduler: str | None = None,
    learn_aliases: bool = True,
    search: Search = BATCHED,
) -> Resolution:
    """Resolve a table: the same clusters for any order of rows or columns, on any workers."""
    model, stage = model or Model.default(), Stages(progress, len(records))
    model = replace(model, aliases=model.aliases | (aliases or Dictionary()))
    with workers_at(scheduler) as workers:
        prepared = prepare(records, settings or Settings(), model.aliases, workers, stage)
        matched = match(prepared, model, workers, stage, learn_aliases)
        prepared.release()
        return conclude(matched, constraints or Constraints(), workers, stage, search)


def match(
    prepared: Prepared, model: Model, workers: Workers, stage: Stages, learn_aliases: bool = True
) -> Matched:
    """Learn the table's aliases, and score its pairs by their values and then in their context."""
    with stage("pairs") as advance:
        comparer, prior = prepared.comparer, model.prior
        scorer = PairScorer(comparer, prepared.rates, prior.evidence, model.correction)
        learned = Dictionary()
        if learn_aliases:
            learned = table_aliases.learn_aliases(scorer, prepared.by_cosine)
        aliases = (learned | model.aliases).without(prepared.settings.rejected_aliases)
        comparer = replace(comparer, aliases=alias_keys(aliases, comparer.table.profiles))
        scorer = replace(scorer, comparer=comparer)
        evidence = Evidence.of(scorer, prepared.by_cosine, workers, advance)
        scored = evidence.revised(prior.context, workers)
    return Matched(prepared, replace(model, aliases=aliases), scorer, scored)


def conclude(
    matched: Matched,
    constraints: Constraints,
    workers: Workers,
    stage: Stages,
    search: Search = BATCHED,
) -> Resolution:
    """Learn from the answers, place the records, and work out confidence and questions."""
    decided = _renumbered(constraints, matched.prepared.place)
    with stage("answers"):
        matched, untested = matched.answered(decided, workers)
    placing = matched.placing(decided)
    placed = placing.place(workers, stage, search)
    with stage("finish"):
        # What a hard rule or a decision settles is not worth a question.
        doubted = placed.distinct.take(placed.distinct.probability < 1)
        sure, questions = both(
            lambda: placing.confidence(placed),
            lambda: choose_questions(
                matched.scorer, placed.labels, placed.open_links, doubted, decided, untested
            ),
        )
        return _resolution(matched, placed, sure, questions, stage)


def _resolution(
    matched: Matched, placed: Placed, sure: Floats, questions: Ints, stage: Stages
) -> Resolution:
    """The result, with the records back in the user's order."""
    fitted, prepared = matched.fitted, matched.prepared
    order, place, moved = prepared.order, prepared.place, placed.merges.renumbered(prepared.order)
    return Resolution(
        labels=pd.factorize(placed.labels[place])[0],
        confidence=sure[place],
        links=placed.links.renumbered(order),
        merges=Merges(moved.left, moved.right, moved.probability, len(order)),
        questions=order[questions],
        profiles=fitted.profiles,
        model=fitted.model,
        aliases=fitted.model.aliases,
        suggest_one_per_source=not (fitted.one_per_source or fitted.reference)
        and looks_one_per_source(prepared.table.sources, placed.links),
        seconds=stage.seconds,
        matcher=Matcher.of(fitted, prepared.table, order),
        notes=notes(fitted.profiles, sure),
    )


def _renumbered(constraints: Constraints, place: Ints) -> Constraints:
    answers = constraints.answers
    moved = np.hstack([place[answers[:, :2]], answers[:, 2:]])
    same, different, unlisted = (
        place[it] for it in (constraints.same, constraints.different, constraints.unlisted)
    )
    return replace(constraints, same=same, different=different, answers=moved, unlisted=unlisted)


def _id_rank(ids: Strings) -> Ints:
    """Each record's place by id, shorter ids first so that 9 comes before 10."""
    texts = pd.Series(ids, dtype="str")
    return np.argsort(np.lexsort((pd.factorize(texts, sort=True)[0], texts.str.len())))
