"""The features of a proposed merge that need no canonical entity."""

import numpy as np
from scipy.special import logit

from resolver.clustering import aggregate
from resolver.clustering.proposals import Proposals
from resolver.core.arrays import Floats, Ints, expand
from resolver.text.people.antecedents import Antecedents
from resolver.text.people.attributes import FIELDS
from resolver.text.people.comparisons import compare, domains
from resolver.text.people.table import People

MOST_PAIRS = 32
DISTANCE_BINS = (1, 2, 4, 8)
_FILTERED = ("same gender", "same number", "same last", "same head", "same pronoun")


def cluster_features(
    people: People, antecedents: Antecedents, proposals: Proposals
) -> dict[str, Floats]:
    return (
        {"bias": np.ones(len(proposals))}
        | _aggregated(people, antecedents, proposals)
        | _summaries(people, proposals)
        | _of_links(antecedents, proposals)
    )


def _aggregated(
    people: People, antecedents: Antecedents, proposals: Proposals
) -> dict[str, Floats]:
    """Comparisons across the two clusters, quantified over all pairs and within each filter."""
    count = len(proposals)
    run, left, right = proposals.cross_pairs(MOST_PAIRS)
    # A sample of the pairs may lack the one that edges the clusters most closely.
    cut = np.flatnonzero(
        proposals.sizes[proposals.left] * proposals.sizes[proposals.right] > MOST_PAIRS
    )
    best = antecedents.links.take(proposals.edges.link[cut])
    order = np.argsort(run := np.concatenate([run, cut]), kind="stable")
    ends = np.concatenate([[left, right], [best.left, best.right]], axis=1)[:, order]
    run, earlier, later = run[order], ends.min(axis=0), ends.max(axis=0)

    compared = compare(people, earlier, later)
    for domain, holds in domains(people, earlier, later).items():
        for name in _FILTERED:
            compared[f"{name}, {domain}"] = np.where(holds, compared[name], np.float32(np.nan))
    booleans = aggregate.booleans(run, np.column_stack(list(compared.values())), count)
    apart = (people.sentence[later] - people.sentence[earlier]).clip(max=DISTANCE_BINS[-1] * 2)
    reals = aggregate.reals(run, apart[:, None].astype(np.float32), count, DISTANCE_BINS)
    names = aggregate.boolean_names(list(compared))
    names += aggregate.real_names(["sentences apart"], DISTANCE_BINS)
    return dict(zip(names, np.hstack([booleans, reals]).T, strict=True))


def _summaries(people: People, proposals: Proposals) -> dict[str, Floats]:
    """What the merged cluster holds, and what each side does."""
    flags = {"pronouns": people.is_pronoun, "names": people.is_name}
    flags |= {"descriptions": ~people.is_pronoun & ~people.is_name}
    flags |= {f"a {field}": people.fields[field].codes >= 0 for field in FIELDS[1:-1]}
    earlier, later = _in_order(proposals)
    sizes = proposals.sizes
    features: dict[str, Floats] = {}
    for name, flag in flags.items():
        counts = np.add.reduceat(flag[proposals.members].astype(float), proposals.starts[:-1])
        total = counts[earlier] + counts[later]
        features[f"holds {name}"] = np.sign(total)
        features[f"share with {name}"] = total / (sizes[earlier] + sizes[later])
        features[f"earlier holds {name}"] = np.sign(counts[earlier])
        features[f"later holds {name}"] = np.sign(counts[later])
        features[f"later opens with {name}"] = flag[_firsts(proposals)[later]].astype(float)
    for name, side in (("earlier", earlier), ("later", later)):
        features[f"{name} size"] = np.log(sizes[side])
        features[f"{name} is one mention"] = (sizes[side] == 1).astype(float)
    return features


def _of_links(antecedents: Antecedents, proposals: Proposals) -> dict[str, Floats]:
    """The pair scores across the clusters. Above all, the later cluster's first mention must
    have its antecedent in the earlier one."""
    links, edges = antecedents.links, proposals.edges
    earlier, later = _in_order(proposals)
    opener = _firsts(proposals)[later]
    cluster = np.full(len(antecedents.new), -1)
    cluster[proposals.members] = np.repeat(np.arange(len(proposals.sizes)), proposals.sizes)
    begin = np.searchsorted(links.right, opener)
    run, place = expand(np.searchsorted(links.right, opener, side="right") - begin)
    own = links.take(begin[run] + place)
    inward = np.bincount(run, own.probability * (cluster[own.left] == earlier[run]), len(opener))
    chances = {
        "opener's antecedent is across": inward,
        "opener is new": antecedents.new[opener],
        "pair score: max": edges.best,
        "pair score: min": edges.worst,
        "pair score: average": edges.total / edges.count,
    }
    features: dict[str, Floats] = {"pair score: sum": np.log1p(edges.total)}
    for name, chance in chances.items():
        features[name] = chance.astype(np.float64)
        features[f"{name}, as log-odds"] = logit(np.clip(chance, 0.005, 0.995))
    return features


def _firsts(proposals: Proposals) -> Ints:
    return proposals.members[proposals.starts[:-1]]


def _in_order(proposals: Proposals) -> tuple[Ints, Ints]:
    """Each proposal's cluster that begins earlier in the text, and its other one."""
    firsts = _firsts(proposals)
    swapped = firsts[proposals.left] > firsts[proposals.right]
    return (
        np.where(swapped, proposals.right, proposals.left),
        np.where(swapped, proposals.left, proposals.right),
    )
