"""From mentions to entities: cut the chains, describe them, and join them across documents."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from resolver.aliases import Alias, Dictionary
from resolver.clustering.agglomerate import SUREST
from resolver.constraints import Constraints
from resolver.core.arrays import Bools, Floats, Ints, ranks
from resolver.core.links import Links, Merges
from resolver.core.progress import Progress, silent
from resolver.model import Model
from resolver.pipeline import Resolution
from resolver.settings import Settings
from resolver.tables.profile import profile
from resolver.tables.records import Records
from resolver.text.columns import OPTIONAL, SETTINGS, reading_order
from resolver.text.joining import reasons
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.entity_features import EntityNames
from resolver.text.joining.matcher import Join, Matcher
from resolver.text.joining.model import JoinModel
from resolver.text.joining.pieces import Pieces, cut
from resolver.text.joining.scoring import Joins, join
from resolver.text.joining.usage import Usage
from resolver.text.mining import MinedDictionary
from resolver.text.mining.keys import scope

UNCHALLENGED = 0.9
"""The confidence of a mention that no link or merge puts in doubt."""
MOST_LINKS = 3
"""How many of each chain's scored pairs are kept, beside its merges."""
MOST_QUESTIONS = 500


def run(
    records: Records,
    settings: Settings | None = None,
    constraints: Constraints | None = None,
    *,
    model: Model | None = None,
    aliases: Dictionary | None = None,
    progress: Progress = silent,
    scheduler: str | None = None,
) -> Resolution:
    """As `resolver.pipeline.run`, for mentions. A chain holds together at any threshold below 1.

    Aliases in the scope of a dictionary's first level replace the shipped dictionary's; the others
    link names. A model of tables and a scheduler play no part.
    """
    started, settings = perf_counter(), settings or SETTINGS
    lacking = set(OPTIONAL) - set(records.cells.columns)
    ignored = tuple(it for it in dict.fromkeys((*settings.ignore, *OPTIONAL)) if it not in lacking)
    settings = replace(settings, ignore=ignored)
    progress("Finding the stories and mining them", 0)
    order = reading_order(records.cells)
    place, mentions = np.argsort(order), records.take(order)
    constraints = _renumbered(constraints or Constraints(), place)
    rejected = Dictionary(Alias(*pair) for pair in settings.rejected_aliases)
    listed, own = split_aliases((aliases or Dictionary()).without(settings.rejected_aliases))
    usage = Usage(mentions.cells, own)
    pieces = cut(mentions, constraints, usage)
    chains = ChainTable(mentions.cells, pieces.labels, listed, rejected)

    progress("Joining across documents", 0.4)
    names = EntityNames(usage, pieces.labels)
    joins = join(chains, JoinModel.shipped(), _renumbered(constraints, pieces.labels), own, names)
    across, threshold = joins.merges.renumbered(pieces.firsts), min(settings.threshold, SUREST)
    rows = np.arange(len(records))
    within = Links(pieces.firsts[pieces.labels], rows, np.full(len(rows), SUREST))
    merges = Links.join([within.take(within.left != within.right), across]).renumbered(order)
    merges = Merges(merges.left, merges.right, merges.probability, len(records))
    labels = merges.labels_at(threshold)

    progress("Giving the reasons", 0.9)
    confidence = _confidence(pieces, across, labels[order])
    kept = _strongest(joins.links)
    ids = mentions.ids[pieces.firsts].tolist()
    automatic = joins.merges.take(np.flatnonzero(joins.merges.probability < 1))
    made: Bools = automatic.probability >= threshold
    matcher = Matcher(
        dict(
            zip(
                mentions.ids.tolist(),
                zip(pieces.labels.tolist(), confidence.round(3).tolist(), strict=True),
                strict=True,
            )
        ),
        _described(automatic.take(made), ids, chains, joins),
        _described(kept, ids, None, joins) + _described(automatic.take(~made), ids, chains, joins),
        {mentions.ids[row]: reason for row, reason in pieces.parted.items()},
    )
    links = Links.join([pieces.links, across, kept.renumbered(pieces.firsts)])
    return Resolution(
        labels=labels,
        confidence=confidence[place],
        links=_distinct(links).renumbered(order),
        merges=merges,
        questions=order[_questions(Links.join([across, pieces.links]))],
        profiles=profile(records, settings),
        model=model or Model.default(),
        aliases=reasons.pairs_in_use(chains, Links.join([automatic, kept])),
        suggest_one_per_source=False,
        seconds={"joining": perf_counter() - started},
        matcher=matcher,  # type: ignore[arg-type]  # It explains, but places no new records.
    )


def split_aliases(aliases: Dictionary) -> tuple[Dictionary, Dictionary]:
    """The dictionary of heads, without a scope, and the aliases of names."""
    heads = [it for it in aliases if it.scope == scope(1)] or MinedDictionary.shipped().level(1)
    names = Dictionary(it for it in aliases if it.scope in ("", "name", "description"))
    return Dictionary(replace(it, scope="") for it in heads), names


def _strongest(links: Links) -> Links:
    """The links that are among the most probable few of either chain."""
    places = ranks(np.concatenate([links.left, links.right]), np.tile(links.probability, 2))
    return links.take(np.flatnonzero(places.reshape(2, -1).min(axis=0) < MOST_LINKS))


def _described(links: Links, ids: list[str], chains: ChainTable | None, joins: Joins) -> list[Join]:
    """Links by id. Without `chains` only names give a reason, which saves time."""
    described = []
    for left, right, chance in zip(
        links.left.tolist(), links.right.tolist(), links.probability.tolist(), strict=True
    ):
        reason = str(joins.named.get((left, right), ""))
        if chains and not reason:
            reason = reasons.reason(chains, left, right)
        described.append((ids[left], ids[right], round(chance, 3), reason))
    return described


def _renumbered(constraints: Constraints, numbers: Ints) -> Constraints:
    """The constraints that remain when row `i` becomes `numbers[i]` or, at -1, goes."""

    def moved(pairs: Ints) -> Ints:
        ends = numbers[pairs[:, :2]]
        kept = (ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])
        return np.unique(np.hstack([ends, pairs[:, 2:]])[kept], axis=0)

    same, different, answers = constraints.same, constraints.different, constraints.answers
    return Constraints(moved(same), moved(different), moved(answers))


def _confidence(pieces: Pieces, across: Links, labels: Ints) -> Floats:
    """The weaker of a mention's hold on its chain and its chain's hold on its entity."""
    held, drawn = np.zeros((2, len(pieces.firsts)))
    inside = labels[across.left] == labels[across.right]
    for ends in (pieces.labels[across.left], pieces.labels[across.right]):
        np.maximum.at(held, ends[inside], across.probability[inside])
        np.maximum.at(drawn, ends[~inside], across.probability[~inside])
    chain = np.minimum(np.where(held > 0, held, UNCHALLENGED), 1 - drawn)
    return np.asarray(np.minimum(pieces.confidence, chain[pieces.labels]))


def _distinct(links: Links) -> Links:
    """The first link of each pair."""
    pairs = np.sort(np.stack([links.left, links.right], axis=1), axis=1)
    return links.take(np.sort(np.unique(pairs, axis=0, return_index=True)[1]))


def _questions(links: Links) -> Ints:
    """The most doubtful of these merges and links."""
    doubt = np.abs(links.probability - 0.5)
    order = np.argsort(doubt, kind="stable")
    asked = links.take(order[doubt[order] < 0.3][:MOST_QUESTIONS])
    return np.sort(np.stack([asked.left, asked.right], axis=1), axis=1)
