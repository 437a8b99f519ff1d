"""Fit the model to documents with known chains: edit costs first, then the weights (section 5)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from resolver.canonical.centroid import centroids
from resolver.canonical.search import GRID
from resolver.clustering.proposals import Edges, Proposals
from resolver.clustering.sampling import sample_proposals, true_share
from resolver.clustering.system import System
from resolver.core.arrays import Floats, Ints, offsets
from resolver.core.links import Links, components
from resolver.core.logistic import fit_logistic
from resolver.core.progress import Progress, silent
from resolver.errors import InputError
from resolver.settings import Costs
from resolver.text.detection import given_mentions
from resolver.text.document import Document
from resolver.text.people.antecedents import Antecedents, fit_antecedents, rank
from resolver.text.people.cluster_features import cluster_features
from resolver.text.people.entities import canonical_records
from resolver.text.people.model import PeopleModel
from resolver.text.people.pair_features import Candidates, candidates
from resolver.text.people.scoring import canonical_features
from resolver.text.people.selection import about_people
from resolver.text.people.table import Column, People
from resolver.text.sources import Source

FOLDS = 3
PENALTY = 100.0
MOST_EXAMPLES = 60_000
KEPT_LINKS = (0.7, 2.0)
SURE_LINKS = (0.95, 0.7, 0.5)
_PERSON_TYPES = {"person", "per"}


class Labelled(NamedTuple):
    """A document's mentions of people, with the number of each one's chain."""

    people: People
    gold: Ints


def labelled(source: Source, document: Document) -> Labelled:
    """The chains that the file types as people or, if it has no types, that read as people."""
    marked = {annotation.span: annotation for annotation in reversed(source.annotations)}
    mentions = given_mentions(document, marked)
    if any(annotation.type for annotation in source.annotations):
        mentions = [one for one in mentions if marked[one.span].type.lower() in _PERSON_TYPES]
    else:
        chains: dict[str, list[int]] = {}
        for position, mention in enumerate(mentions):
            chains.setdefault(marked[mention.span].chain, []).append(position)
        mentions = [mentions[one] for one in about_people(mentions, chains.values())]
    gold = Column.of(f"#{marked[mention.span].chain}" for mention in mentions).codes
    return Labelled(People(document, mentions), gold)


def train(
    sources: Sequence[Source],
    documents: Sequence[Document],
    system: System = System.JOINT,
    progress: Progress = silent,
) -> PeopleModel:
    """Fit all three systems to the sources' chains. `documents` are their parses."""
    examples = []
    for done, (source, document) in enumerate(zip(sources, documents, strict=True)):
        progress("Reading the chains", 0.1 * done / len(sources))
        examples.append(labelled(source, document))
    return fit(examples, lambda stage, done: progress(stage, 0.1 + 0.9 * done)).with_system(system)


def fit(examples: Sequence[Labelled], progress: Progress = silent) -> PeopleModel:
    examples = [example for example in examples if len(example.gold) > 1]
    if not any(len(set(gold)) < len(gold) for _, gold in examples):
        raise InputError(
            "There is nothing to learn from: no chain holds two mentions of a person. "
            "Give CoNLL-U, CoNLL-2012 or JSON lines files that mark chains."
        )
    progress("Learning edit costs", 0)
    costs = learn_costs(examples)
    offices = _offices(examples, costs)
    progress("Comparing mentions", 0.05)
    pairs = [(candidates(people), gold) for people, gold in examples]
    progress("Learning to score pairs", 0.2)
    antecedent_weights = fit_antecedents(pairs)
    progress("Learning to score pairs", 0.3)
    ranked = _ranked_unseen(pairs, antecedent_weights)
    progress("Learning to score merges", 0.5)
    merge_weights = _fit_merges(examples, ranked, costs, offices)
    progress("Learning to score merges", 1)
    return PeopleModel(System.JOINT, costs, offices, merge_weights, antecedent_weights)


def learn_costs(examples: Sequence[Labelled]) -> Costs:
    """The costs under which most chains have their first mention's text as their centroid."""
    starts = offsets(np.array([gold.max() + 1 for _, gold in examples]))
    chains = np.concatenate(
        [gold + start for (_, gold), start in zip(examples, starts, strict=False)]
    )
    codes, values = Column.of(one.text.lower() for people, _ in examples for one in people.mentions)
    firsts = codes[np.unique(chains, return_index=True)[1]]
    ones = np.ones(len(codes), int)

    def hits(costs: Costs) -> int:
        return int((centroids(chains, codes, ones, values, costs, len(firsts)) == firsts).sum())

    return max(GRID, key=hits)


def _offices(examples: Iterable[Labelled], costs: Costs) -> frozenset[tuple[str, str]]:
    """The titles and nationalities that one entity holds, in two documents or more."""
    seen: Counter[tuple[str, str]] = Counter()
    for people, gold in examples:
        entities = canonical_records(people, gold, costs)
        seen.update({(one.title.lower(), one.nationality.lower()) for one in entities})
    return frozenset(office for office, count in seen.items() if all(office) and count > 1)


def _ranked_unseen(
    pairs: Sequence[tuple[Candidates, Ints]], weights: dict[str, float]
) -> list[Antecedents]:
    """Score each document with weights fitted on others, so that the merges learn how far pair
    scores can be trusted on new text."""
    if len(pairs) < FOLDS:
        return [rank(found, weights) for found, _ in pairs]
    by_fold = [
        fit_antecedents([pair for number, pair in enumerate(pairs) if number % FOLDS != fold])
        for fold in range(FOLDS)
    ]
    return [rank(found, by_fold[number % FOLDS]) for number, (found, _) in enumerate(pairs)]


def _fit_merges(
    examples: Sequence[Labelled],
    ranked: Sequence[Antecedents],
    costs: Costs,
    offices: frozenset[tuple[str, str]],
) -> dict[System, dict[str, float]]:
    random = np.random.default_rng(0)
    share = MOST_EXAMPLES / sum(len(gold) for _, gold in examples) / len(KEPT_LINKS + SURE_LINKS)
    shared: list[dict[str, Floats]] = []
    own: dict[System, list[dict[str, Floats]]] = {system: [] for system in System}
    truth = []
    for (people, gold), antecedents in zip(examples, ranked, strict=True):
        most = int(share * len(gold)) + 1
        for proposals in filter(len, _proposals(antecedents.links, gold, most, random)):
            truth.append(true_share(proposals, gold))
            shared.append(cluster_features(people, antecedents, proposals))
            for system, batches in own.items():
                batches.append(canonical_features(people, proposals, system, costs, offices))
    return {
        system: _fit_weights([a | b for a, b in zip(shared, batches, strict=True)], truth)
        for system, batches in own.items()
    }


def _proposals(
    links: Links, gold: Ints, most: int, random: np.random.Generator
) -> Iterator[Proposals]:
    """Merges of incomplete entities: pieces of gold chains, and pieces with the pair scores' own
    mistakes in them, as the search will meet them."""
    for kept in KEPT_LINKS:
        yield sample_proposals(links, gold, kept, most, random)
    for least in SURE_LINKS:
        sure = links.take(links.probability >= least)
        pieces = components(len(gold), sure.left, sure.right)
        edges = Edges.of(links).contracted(pieces)
        yield Proposals.of(pieces, edges.take(np.sort(random.permutation(len(edges))[:most])))


def _fit_weights(batches: Sequence[dict[str, Floats]], truth: Sequence[Floats]) -> dict[str, float]:
    features = np.vstack([np.array(list(batch.values()), np.float32).T for batch in batches])
    weights = fit_logistic(features, np.concatenate(truth), penalty=PENALTY).round(3).tolist()
    return {name: weight for name, weight in zip(batches[0], weights, strict=True) if weight}
