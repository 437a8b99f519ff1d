"""Entities across the documents of ECB+: baselines, the gain from mined pairs, and scaling."""

import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.text import ecb, sieve
from resolver.aliases import Dictionary
from resolver.constraints import Constraints
from resolver.core.arrays import Ints
from resolver.metrics import Scores, score, score_chains
from resolver.tables.records import Records
from resolver.text import joining
from resolver.text.columns import sentences_of
from resolver.text.corpus import TextOptions, resolve_files, tabulate
from resolver.text.entities import resolve_mentions
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.entity_features import EntityNames
from resolver.text.joining.model import JoinModel
from resolver.text.joining.pieces import cut
from resolver.text.joining.scoring import join
from resolver.text.joining.steps import split_aliases
from resolver.text.joining.stories import find_stories
from resolver.text.joining.usage import Usage
from resolver.text.ontonotes import ontonotes_chains
from resolver.text.tabulating import Offsets

BINS = (0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1.0)


def numbered(keys: Sequence[Hashable]) -> Ints:
    return pd.factorize(pd.Series(list(keys), dtype=object))[0]


def entities(records: Records, joint: bool, mine: bool = True) -> Ints:
    """Each mention's entity by a variant of the product. `records` are in reading order.

    Unless `joint`, no chain is cut, and no entity feature or use of a name in the corpus is seen.
    """
    usage = Usage(records.cells, Dictionary()) if joint else None
    pieces = cut(records, Constraints(), usage).labels
    chains = ChainTable(records.cells, pieces, split_aliases(Dictionary())[0], Dictionary(), mine)
    model = JoinModel.shipped() if mine else JoinModel.load(ecb.WITHOUT_MINING)
    names = None if usage is None else EntityNames(usage, pieces)
    joins = join(chains, model, Constraints(), Dictionary(), names)
    return joins.merges.labels_at(0.5)[pieces]


def figures(labels: Ints, gold: Ints) -> str:
    def without_singletons(numbers: Ints) -> list[list[int]]:
        chains = pd.Series(numbers).groupby(numbers).indices.values()
        return [list(chain) for chain in chains if len(chain) > 1]

    scores = score(labels, gold).to_dict()
    linked = score_chains(without_singletons(labels), without_singletons(gold)).to_dict()
    values = [scores[metric]["f1"] for metric in ("muc", "bcubed", "ceaf_e", "conll")]
    return "".join(f"{100 * value:9.2f}" for value in [*values, linked["conll"]["f1"]])


def mining_gain(split: ecb.Split, mined: Ints, unmined: Ints) -> str:
    """Topics are resampled, not documents, since an entity spans the documents of its topic."""
    known = split.gold >= 0
    topics = numbered(split.story.str.split("_").str[0].tolist())

    def by_topic(labels: Ints) -> list[Scores]:
        own = (known & (topics == it) for it in np.unique(topics[known]))
        return [
            score(numbered(labels[it].tolist()), numbered(split.gold[it].tolist())) for it in own
        ]

    ours = by_topic(mined)
    gain = sieve.gain(ours, by_topic(unmined))
    return f"Gain from mined pairs, scored within each of {len(ours)} topics: {gain}"


def report_across(data: Path, cache: Path | None, name: str = "test") -> None:
    for given in (True, False):
        split = ecb.load(data, cache, name, given)
        known = split.gold >= 0
        which = "marked entity mentions" if given else "found mentions with a marked head"
        print(f"ECB+ {name}: {len(split.entries)} documents as one corpus, {known.sum():,} {which}")
        _report(split, np.flatnonzero(known))


def _report(split: ecb.Split, rows: Ints) -> None:
    cells, gold = split.records.cells, split.gold[rows]
    chain_of = numbered(cells["chain"].tolist())
    documents = cells.groupby("document")
    stories = find_stories([" ".join(sentences_of(own).values()) for _, own in documents]).labels
    lemmas = cells["head"].where(cells["head"] != "", cells["mention"].str.lower()).tolist()
    in_story = list(zip(stories[documents.ngroup()], lemmas, strict=True))
    found = joining.run(split.records)
    systems = {
        "same head lemma": numbered(lemmas),
        "same head lemma, within a found story": numbered(in_story),
        "chains, not joined": chain_of,
        "joined, fitted without mined pairs": entities(split.records, joint=True, mine=False),
        "joined": found.labels,
    }
    print(f"  {'F1':40}      MUC   B-cubed  CEAF-e    CoNLL  CoNLL without singletons")
    for name, labels in systems.items():
        print(f"  {name:40}{figures(numbered(labels[rows].tolist()), gold)}")
    print(f"  {mining_gain(split, found.labels, systems['joined, fitted without mined pairs'])}")

    links = found.merges.take(chain_of[found.merges.left] != chain_of[found.merges.right])
    links = links.take((split.gold[links.left] >= 0) & (split.gold[links.right] >= 0))
    right = pd.Series(split.gold[links.left] == split.gold[links.right])
    print("  Joins by probability: how many, and the share whose two mentions corefer")
    for interval, own in right.groupby(
        pd.cut(pd.Series(links.probability), list(BINS)), observed=True
    ):
        print(f"    {interval!s:14}{len(own):6}{own.mean():7.0%}")


def report_unrelated(data: Path, cache: Path | None) -> None:
    """What joining does to each document's chains when the documents tell different stories."""
    files = sorted((data / "text" / "ontogum").glob("dev/*.conll"))
    print(f"OntoGUM dev, {len(files)} documents joined as one corpus: CoNLL F1 within documents")
    for given in (True, False):
        options = TextOptions(gold_mentions=given, cache=cache, processes=None)
        entries = resolve_files(files, options)
        records = tabulate(entries, options)
        entity = dict(zip(records.ids, joining.run(records).labels.tolist(), strict=True))
        before, after = [], []
        for _, label, source, resolved in entries:
            offsets = Offsets(label, resolved.document)
            joined: dict[int, list[int]] = defaultdict(list)
            for at, mention in enumerate(resolved.mentions):
                joined[entity[offsets.record_id(mention.span)]].append(at)
            regrouped = replace(resolved, chains=list(joined.values()))
            before.append(score_chains(ontonotes_chains(resolved, given), source.chains))
            after.append(score_chains(ontonotes_chains(regrouped, given), source.chains))
        which = "gold" if given else "found"
        print(sieve.row(f"{which} mentions, chains", before))
        print(sieve.row(f"{which} mentions, entities", after), sieve.gain(after, before))


def report_scaling(data: Path, cache: Path | None) -> None:
    """From parsed documents to entities: ten times the stories, then one story ten times over."""
    articles = [{key: it[key] for key in ("doc", "sentences")} for it in ecb.articles(data)]
    options = TextOptions(cache=cache, processes=None)

    def seconds(documents: list[dict[str, object]]) -> float:
        start = time.process_time()
        resolve_mentions(tabulate(resolve_files([ecb.as_file(documents)], options), options))
        return time.process_time() - start

    resolve_files([ecb.as_file(articles[:500])], options)
    seconds(articles[:50])
    for title, few, many in (
        (
            "50 documents, then 500",
            np.mean([seconds(articles[at : at + 50]) for at in (0, 200, 400)]),
            articles[:500],
        ),
        ("One story of 18 documents, ten times over", seconds(articles[:18]), articles[:18] * 10),
    ):
        spent = seconds(many)
        print(f"{title}: {few:.1f} s and {spent:.1f} s of CPU time, {spent / few:.1f} times")
