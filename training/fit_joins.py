"""Fit the joins across documents on ECB+'s training split.

    python -m training.fit_joins DATA [--cache FOLDER] [--validate]

Examples come from the marked mentions and from those that the product finds. The networks are
fitted first and see no entity feature, so that alone they are the mention-only baseline.
`--validate` writes nothing, and scores each quarter of the training topics with a model fitted on
the others.
"""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.text import across, ecb
from resolver.aliases import Dictionary
from resolver.clustering.agglomerate import agglomerate
from resolver.clustering.proposals import Proposals
from resolver.clustering.sampling import true_share
from resolver.constraints import Constraints
from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.text.joining.candidates import candidates
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.entity_features import SIGNS, EntityNames
from resolver.text.joining.features import Comparer
from resolver.text.joining.model import SHIPPED, JoinModel, Network
from resolver.text.joining.names import Likeness, name_links
from resolver.text.joining.scoring import (
    FLOOR,
    LEAST_PROBABILITY,
    join,
    merge_features,
    pair_features,
)
from resolver.text.joining.steps import split_aliases
from resolver.text.joining.usage import Usage
from resolver.text.mining import MiningOptions, mine_parsed

NETWORKS, UNITS, EPOCHS = 3, 16, 10
PAIR_PENALTY, MERGE_PENALTY = 1.5, 1.0
FOLDS = 4

Features = Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Chains with their gold entity (-1: unknown or held out) and their topic's number."""

    split: ecb.Split
    labels: Ints
    chains: ChainTable
    names: EntityNames
    gold: Ints
    topic: Ints


def _corpus(split: ecb.Split, listed: Dictionary, mine: bool) -> Corpus:
    labels = pd.factorize(split.records.cells["chain"])[0]
    chains = ChainTable(split.records.cells, labels, listed, Dictionary(), mine)
    gold, topic = np.full((2, chains.count), -1)
    known = split.gold >= 0
    commonest = pd.Series(split.gold[known]).groupby(labels[known]).agg(lambda it: it.mode()[0])
    gold[commonest.index] = commonest
    topic[labels] = pd.factorize(split.story.str.split("_").str[0], sort=True)[0]
    names = EntityNames(Usage(split.records.cells, Dictionary()), labels)
    return Corpus(split, labels, chains, names, gold, topic)


def _unseen_dictionary(split: ecb.Split) -> Dictionary:
    """The shipped dictionary was mined from these articles too, so their pairs are taken out."""
    story_of = dict(zip(split.records.cells["document"], split.story, strict=True))
    stories = [
        [it.resolved.document for it in split.entries if story_of.get(it.label) == story]
        for story in sorted(set(story_of.values()))
    ]
    own = mine_parsed(stories, MiningOptions()).dictionary.level(1)
    return split_aliases(Dictionary())[0].without((it.left, it.right) for it in own)


def fit(given: Sequence[Corpus]) -> JoinModel:
    comparers = [Comparer(corpus.chains) for corpus in given]
    pairs = []
    for corpus in given:
        left, right = candidates(corpus.chains)
        known = (corpus.gold[left] >= 0) & (corpus.gold[right] >= 0)
        pairs.append(Links(left, right, corpus.gold[left] == corpus.gold[right]).take(known))
    features = _stacked(
        [pair_features(c, it.left, it.right) for c, it in zip(comparers, pairs, strict=True)]
    )
    truth = np.concatenate([it.probability for it in pairs])
    weights = np.concatenate([_weights(it) for it in pairs])
    half = np.concatenate([c.topic[it.left] % 2 == 0 for c, it in zip(given, pairs, strict=True)])

    # Merges learn from pair scores of topics that the pairs' network has not seen.
    unseen = np.empty(len(truth))
    for part in (half, ~half):
        network = _network(_rows(features, ~part), truth[~part], PAIR_PENALTY, weights[~part])
        unseen[part] = expit(network(_rows(features, part)))
    chances = np.split(unseen, np.cumsum([len(it) for it in pairs])[:-1])
    links = [
        replace(it, probability=chance).take(chance >= LEAST_PROBABILITY)
        for it, chance in zip(pairs, chances, strict=True)
    ]
    merges = _fit_merges(given, comparers, links)
    return JoinModel(
        _network(features, truth, PAIR_PENALTY, weights),
        merges,
        _fit_entities(given, comparers, links, merges),
        _name_rate(given, Likeness.SAME),
        _name_rate(given, Likeness.SIMILAR),
    )


def _weights(pairs: Links) -> Floats:
    """A pair counts for less where both chains have many, so that large entities do not rule."""
    degree = np.bincount(np.concatenate([pairs.left, pairs.right]))
    weights = 1 / np.sqrt(np.minimum(degree[pairs.left], degree[pairs.right]))
    return np.asarray(weights / weights.mean())


def _fit_merges(
    given: Sequence[Corpus], comparers: Sequence[Comparer], links: Sequence[Links]
) -> Network:
    """Learn from the merges that average linkage proposes, then also from the network's own."""
    seen: list[Features] = []
    truth: list[Floats] = []

    def collect(network: Network | None) -> Network:
        for corpus, comparer, own in zip(given, comparers, links, strict=True):

            def scorer(
                proposals: Proposals,
                gold: Ints = corpus.gold,
                comparer: Comparer = comparer,
                own: Links = own,
            ) -> Floats:
                seen.append(merge_features(comparer, own, proposals))
                truth.append(true_share(proposals, gold))
                return network(seen[-1]) if network else seen[-1]["average pair"]

            agglomerate(corpus.chains.count, own, scorer, floor=FLOOR)
        return _network(_stacked(seen), np.concatenate(truth) >= 0.5, MERGE_PENALTY)

    return collect(collect(None))


def _fit_entities(
    given: Sequence[Corpus], comparers: Sequence[Comparer], links: Sequence[Links], merges: Network
) -> dict[str, float]:
    """What each entity feature adds to the finished network's log-odds, within its sign."""
    seen: list[Floats] = []

    def scorer(corpus: Corpus, comparer: Comparer, own: Links, proposals: Proposals) -> Floats:
        odds = merges(merge_features(comparer, own, proposals))
        features, different = corpus.names.compare(proposals)
        truth = true_share(proposals, corpus.gold)
        seen.append(np.column_stack([truth, odds, *features.values()])[~different])
        return np.where(different, -np.inf, odds)

    for corpus, comparer, own in zip(given, comparers, links, strict=True):
        agglomerate(corpus.chains.count, own, partial(scorer, corpus, comparer, own), floor=FLOOR)
    rows = np.vstack(seen)
    truth, offset, features = rows[:, 0], rows[:, 1], rows[:, 2:]

    def loss(weights: Floats) -> float:
        odds = offset + features @ weights
        return float(np.sum(np.logaddexp(0, odds) - truth * odds) + weights @ weights / 2)

    bounds = [(0, None) if sign > 0 else (None, 0) for sign in SIGNS.values()]
    best = minimize(loss, np.zeros(len(SIGNS)), bounds=bounds)
    return dict(zip(SIGNS, best.x.round(3).tolist(), strict=True))


def _name_rate(given: Sequence[Corpus], likeness: Likeness) -> float:
    """How often such names are one entity. ECB+ marks no chain across topics, so only within."""
    same = [
        corpus.gold[left] == corpus.gold[right]
        for corpus in given
        for left, right, found in name_links(corpus.chains, Dictionary())
        if found is likeness
        and min(corpus.gold[[left, right]]) >= 0
        and corpus.topic[left] == corpus.topic[right]
    ]
    return round((int(sum(same)) + 1) / (len(same) + 2), 3)


def _network(
    features: Features, truth: Floats | Bools, penalty: float, weights: Floats | None = None
) -> Network:
    """Several networks from different seeds, laid side by side so that their log-odds average."""
    columns = np.array(list(features.values()), np.float32).T
    mean, spread = columns.mean(axis=0), columns.std(axis=0) + 0.2
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = [
            MLPClassifier(
                (UNITS,),
                alpha=penalty,
                batch_size=256,
                learning_rate_init=0.002,
                max_iter=EPOCHS,
                random_state=seed,
            ).fit((columns - mean) / spread, truth, sample_weight=weights)
            for seed in range(NETWORKS)
        ]
    first = np.hstack([it.coefs_[0] for it in fitted]) / spread[:, None]
    return Network(
        list(features),
        first,
        np.hstack([it.intercepts_[0] for it in fitted]) - mean @ first,
        np.hstack([it.coefs_[1][:, 0] for it in fitted]) / NETWORKS,
        float(np.mean([it.intercepts_[1] for it in fitted])),
    )


def _stacked(batches: Sequence[Features]) -> Features:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _rows(features: Features, which: Bools) -> Features:
    return {name: values[which] for name, values in features.items()}


def to_json(model: JoinModel) -> str:
    def plain(value: object) -> object:
        return (
            value.astype(float).round(4).tolist() if isinstance(value, np.ndarray) else vars(value)
        )

    return json.dumps(vars(model), default=plain, separators=(",", ":")) + "\n"


def cross_validated(given: Sequence[Corpus], threshold: float = 0.5) -> Ints:
    """Each marked mention's entity, by a model that was fitted without its topic."""
    marked = given[0]
    entities = np.empty(marked.chains.count, np.int64)
    for fold in range(FOLDS):
        held = [it.topic // 2 % FOLDS == fold for it in given]
        model = fit(
            [
                replace(it, gold=np.where(out, -1, it.gold))
                for it, out in zip(given, held, strict=True)
            ]
        )
        joins = join(marked.chains, model, Constraints(), Dictionary(), marked.names)
        labels = joins.merges.labels_at(threshold)
        entities[held[0]] = labels[held[0]] * FOLDS + fold
    return pd.factorize(entities[marked.labels])[0]


def main(data: Path, cache: Path | None = None, validate: bool = False) -> None:
    splits = [ecb.load(data, cache, "train", given) for given in (True, False)]
    listed = _unseen_dictionary(splits[0])
    held_out = []
    for mine, path in ((True, SHIPPED), (False, ecb.WITHOUT_MINING)):
        given = [_corpus(split, listed, mine) for split in splits]
        if validate:
            held_out.append(cross_validated(given))
            print(f"Held-out topics, {mine=}:{across.figures(held_out[-1], splits[0].gold)}")
        else:
            path.write_text(to_json(fit(given)), encoding="utf-8")
            print(f"Wrote {path}", flush=True)
    if validate:
        print(across.mining_gain(splits[0], *held_out))


if __name__ == "__main__":
    typer.run(main)
