"""The resolver, step by step. Labels change its weights, never its path."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import logit

from resolver.aliases import Dictionary
from resolver.clustering.agglomerate import BATCHED, Search
from resolver.clustering.cohesion import Cohesion
from resolver.clustering.features import MergeScorer
from resolver.clustering.hypotheses import Priorities, priorities, provisional_rules
from resolver.clustering.spellings import counts_tell
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.constraints.hard_rules import HardRules
from resolver.constraints.sources import check_sources
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links, Merges
from resolver.core.progress import Progress, silent
from resolver.core.threads import both
from resolver.feedback.adaptation import Sample, adapt
from resolver.feedback.level import leaning
from resolver.feedback.questions import choose_questions
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.scoring.scorer import PairScorer
from resolver.model import Model
from resolver.pipeline.clustering import FLOOR, Clusterer, cluster, with_copies, with_counts
from resolver.pipeline.confidence import confidence, shared_with_copies
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.hard_rules import Ruled
from resolver.pipeline.idle_columns import with_idle_columns
from resolver.pipeline.matcher import Matcher
from resolver.pipeline.notes import notes
from resolver.pipeline.preparing import Prepared, in_content_order, prepare
from resolver.pipeline.resolution import Resolution
from resolver.pipeline.scoring import Scored, corrected, odds_of, score_pairs
from resolver.pipeline.sources import exclusive_sources, looks_one_per_source
from resolver.pipeline.stages import Stages
from resolver.pipeline.workers import Workers
from resolver.settings import Settings
from resolver.tables.profile import ColumnProfile, profile
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Matched:
    """A table with its candidate pairs scored, in the engine's order."""

    prepared: Prepared
    fitted: FittedTable
    scorer: PairScorer
    scored: Scored
    ranks: Priorities
    id_rank: Ints | None
    ruled: Ruled

    @property
    def merge_scorer(self) -> MergeScorer:
        return self.fitted.merge_scorer(self.scorer, self.ranks, self.id_rank, self.scored.known)

    def with_model(self, model: Model) -> "Matched":
        return replace(self, fitted=replace(self.fitted, model=model))

    def answered(self, answers: Ints, workers: Workers) -> "Matched":
        """The table after learning from a curator's rows of (left, right, 1 or 0).

        An answer is set against the log-odds at which the pair would have been merged, not
        against the pair's own. A question about two entities shows their most similar records,
        so "different" would otherwise always be a shock.
        """
        if not len(answers) or not self.scorer.names:
            return self
        left, right, _ = answers.T
        agglomerate = Clusterer(
            replace(self.merge_scorer, leaning=0), Constraints(), self.prepared.pairs.exclusive
        )
        joined = agglomerate.joining_odds(
            self.scored.distinct_links(answers[:, :2].ravel())[0], left, right, workers
        )
        apart = np.minimum(odds_of(self.scorer, self.scored, left, right), logit(FLOOR))
        return self.taught(answers, np.maximum(joined, apart), workers)

    def taught(self, labelled: Ints, odds: Floats, workers: Workers) -> "Matched":
        """The table after learning from rows of (left, right, 1 or 0) that had these log-odds."""
        scorer, scored = corrected(self.scorer, self.scored, labelled, odds, workers)
        model = replace(self.fitted.model, correction=scorer.correction)
        return replace(self.with_model(model), scorer=scorer, scored=scored)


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
    settings, stage = settings or Settings(), Stages(progress)
    with workers_at(scheduler) as workers:
        model = model or Model.default()
        model = replace(model, aliases=model.aliases | (aliases or Dictionary()))
        matched = match(records, settings, model, workers, stage, learn_aliases)
        return conclude(matched, constraints or Constraints(), workers, stage, search)


def match(
    records: Records,
    settings: Settings,
    model: Model,
    workers: Workers,
    stage: Stages,
    learn_aliases: bool = True,
) -> Matched:
    """Profile the columns, find candidates, adapt the model to the table, and score the pairs."""
    with stage("profile"):
        settings = settings.for_columns(records.cells.columns)
        check_sources(records, settings)
        exclusive = exclusive_sources(records, settings.one_per_source, settings.reference)
        profiles = profile(records, settings)
        profiles, order, table = evidence(records, profiles, settings)
    with stage("candidates"):
        given = model.aliases.without(settings.rejected_aliases)
        prepared = prepare(order, table, exclusive[order], given, workers)
    with stage("adapt"):
        sample = Sample.of(prepared.comparer, prepared.pairs)
        rejected = settings.rejected_aliases
        adapted, cohesion = both(
            lambda: adapt(sample, model.prior.first, given, rejected, learn_aliases),
            lambda: Cohesion.of(table, prepared.pairs.record_weights),
        )
    with stage("pairs") as advance:
        scorer = PairScorer(adapted.comparer, adapted.rates, model.prior.evidence, model.correction)
        scored = score_pairs(scorer, sample.by_cosine, model.prior.context, workers, advance)
        links = scored.distinct_links(order[:0])[0]
        rules = provisional_rules(records, order, scored.links(), profiles, settings, model.costs)
    fitted = FittedTable(
        profiles,
        replace(model, aliases=adapted.aliases),
        prepared.frequencies,
        adapted.rates,
        cohesion,
        adapted.comparer.aliases,
        settings.one_per_source,
        settings.threshold,
        settings.reference,
        scored.level,
        rules,
        leaning(links, scored.level, bool((exclusive >= 0).any())),
        HardRules.of(settings, profiles),
        counts_tell(table, prepared.pairs.exclusive),
    )
    id_rank = _id_rank(records)[order] if model.system is System.FIRST_MENTION else None
    ranks = {name: it[order] for name, it in priorities(records, profiles, rules).items()}
    ruled = Ruled.of(fitted.hard_rules, records, profiles, table, settings.reference, order)
    return Matched(prepared, fitted, scorer, scored, ranks, id_rank, ruled)


def evidence(
    records: Records, profiles: tuple[ColumnProfile, ...], settings: Settings
) -> tuple[tuple[ColumnProfile, ...], Ints, Encoded]:
    """The profiles once idle columns are set aside, and the records in the engine's order."""
    order, table = in_content_order(records, profiles)
    telling = with_idle_columns(table, profiles, settings)
    if telling != profiles:
        order, table = in_content_order(records, telling)
    return telling, order, table


def conclude(
    matched: Matched,
    constraints: Constraints,
    workers: Workers,
    stage: Stages,
    search: Search = BATCHED,
) -> Resolution:
    """Learn from answers, agglomerate jointly, and go on with the links that entities propose."""
    decided = _renumbered(constraints, matched.prepared.place)
    with stage("answers"):
        matched = matched.answered(decided.answers, workers)
    matched = replace(matched, ruled=matched.ruled.without_match(decided.unlisted))
    scorer, ruled, exclusive = matched.merge_scorer, matched.ruled, matched.prepared.pairs.exclusive
    scored, judge = with_counts(matched.fitted, matched.scored, scorer, matched.prepared.table)
    links, followers = ruled.distinct_links(scored, decided)
    forced = ruled.forced(exclusive, links, decided, followers)
    same = np.vstack([decided.same, np.stack([forced.left, forced.right], axis=1)])
    agglomerate = Clusterer(judge, replace(decided, same=same), exclusive, search, ruled.agree)
    floor = max(min(FLOOR, matched.fitted.threshold), 1e-6)
    links, merges = cluster(scorer, agglomerate, links, floor, workers, stage)
    with stage("finish"):
        return _resolution(matched, links, merges, followers, forced, decided, stage)


def _resolution(
    matched: Matched,
    links: Links,
    distinct: Merges,
    followers: Links,
    forced: Links,
    decided: Constraints,
    stage: Stages,
) -> Resolution:
    """The result, with the records back in the user's order."""
    fitted, prepared = matched.fitted, matched.prepared
    order, place, model = prepared.order, prepared.place, fitted.model
    merges = with_copies(distinct, followers, matched.ruled.binds(followers))
    labels, followers = merges.labels_at(fitted.threshold), merges.take(np.arange(len(followers)))
    moved = merges.renumbered(order)
    # What a hard rule settles is neither in doubt nor worth a question.
    allowed = matched.ruled.allowed(links, labels)
    doubted = distinct.take(distinct.probability < 1) if len(forced) else distinct
    sure, questions = both(
        lambda: confidence(
            model.prior.confidence,
            distinct.labels_at(fitted.threshold),
            Links.join([allowed, forced]) if len(forced) else allowed,
            distinct,
            fitted.level,
        ),
        lambda: choose_questions(matched.scorer, labels, allowed, doubted, decided),
    )
    sure = shared_with_copies(sure, followers, fitted.threshold)
    return Resolution(
        labels=pd.factorize(labels[place])[0],
        confidence=sure[place],
        links=Links.join([links, forced, followers]).renumbered(order),
        merges=Merges(moved.left, moved.right, moved.probability, len(order)),
        questions=order[questions],
        profiles=fitted.profiles,
        model=model,
        aliases=model.aliases,
        suggest_one_per_source=not (fitted.one_per_source or fitted.reference)
        and looks_one_per_source(prepared.table.sources, Links.join([links, followers])),
        seconds=stage.seconds,
        matcher=Matcher.of(fitted, prepared.table, order),
        notes=notes(fitted.profiles, sure),
    )


def _renumbered(constraints: Constraints, place: Ints) -> Constraints:
    answers = constraints.answers
    moved = np.hstack([place[answers[:, :2]], answers[:, 2:]])
    same, different = place[constraints.same], place[constraints.different]
    return Constraints(same, different, moved, place[constraints.unlisted])


def _id_rank(records: Records) -> Ints:
    """Each record's place by id, shorter ids first so that 9 comes before 10."""
    ids = pd.Series(records.ids, dtype="str")
    return np.argsort(np.lexsort((pd.factorize(ids, sort=True)[0], ids.str.len())))
