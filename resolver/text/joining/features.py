"""The features of a proposed merge of two clusters of chains. None depends on their order."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from resolver.clustering.proposals import Edges
from resolver.core.arrays import Floats, Ints
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.sparse import dots, unit_rows

COMPARED = (
    *("head", "string", "word", "modifier", "capitalised", "name", "name word", "digits", "day"),
    *("type", "gender", "number", "category", "document"),
)
"""Fields with a cosine, a conflict (both have terms and share none) and a containment."""
COSINES = ("trigram", "near", "sentence", "role", "relation", "close", "names nearby", "hypernym")
CROSSED = (
    ("head word", "word"),
    ("acronym", "initials"),
    ("synonym", "noun"),
    ("hypernym", "noun"),
    ("listed", "head"),
    ("mined", "head"),
    ("signature", "names nearby"),
    ("head word", "near"),
    ("head word", "sentence"),
)
"""One side's terms of the first field are sought in the other side's second field."""
FLAGS = (
    *(("form", it) for it in ("name", "description", "pronoun", "list", "indefinite")),
    ("form", "after a preposition"),
    *(("type", it) for it in ("person", "organisation", "place", "date")),
    *(("category", it) for it in ("group", "location", "artifact")),
    *(("relation", it) for it in ("subject", "object")),
    ("number", "plural"),
)


class Comparer:
    """Compares clusters of one table's chains."""

    def __init__(self, chains: ChainTable) -> None:
        self.chains = chains
        self._flags = np.column_stack([chains.has(*flag) for flag in FLAGS])
        story_size = np.bincount(chains.stories.labels)[chains.story]
        heads = chains.bags["head"].tocoo()
        _, head, holders = np.unique(chains.in_stories(heads), False, True, True)
        self._head_share = np.zeros(chains.count)
        np.maximum.at(self._head_share, heads.row, holders[head] / story_size[heads.row])

    def features(
        self, members: csr_array, left: Ints, right: Ints, ends: tuple[Ints, Ints]
    ) -> dict[str, Floats]:
        """`members` has a row for each cluster; `ends` is a pair of chains for each merge."""
        chains = self.chains
        fields = {*COMPARED, *COSINES, *(field for pair in CROSSED for field in pair)}
        bags = {field: unit_rows(members @ chains.bags[field]) for field in fields}
        features: dict[str, Floats] = {}

        def both(name: str, ours: Floats, theirs: Floats) -> None:
            features[f"{name}: less"] = np.minimum(ours, theirs)
            features[f"{name}: more"] = np.maximum(ours, theirs)

        for field in (*COMPARED, *COSINES):
            features[f"{field}: cosine"], shared = dots(bags[field], bags[field], left, right)
            if field in COMPARED:
                sizes = np.diff(bags[field].indptr)
                fewer = np.minimum(sizes[left], sizes[right])
                features[f"{field}: conflict"] = (fewer > 0) & (shared == 0)
                features[f"{field}: contained"] = shared / np.maximum(fewer, 1)
        # Between different heads, a shared role counts only as a mined pair, which can be rejected.
        features["role: cosine"] *= features["head: cosine"] > 0
        for sought, held in CROSSED:
            ways = (
                dots(bags[sought], bags[held], *way)[0] for way in ((left, right), (right, left))
            )
            both(f"{sought} in {held}", *ways)
        count = members.sum(axis=1)
        mined = (members @ chains.bags["mined"]).sorted_indices()
        both(
            "mined in head, strength",
            *(
                np.log1p(dots(mined, bags["head"], a, b)[0] / count[a])
                for a, b in ((left, right), (right, left))
            ),
        )
        shares = members @ self._flags / count[:, None]
        own = {f"{field} is {term}": it for (field, term), it in zip(FLAGS, shares.T, strict=True)}
        own |= {
            "chains": np.log(count),
            "mentions a chain": np.log(members @ chains.size / count),
            "sentence number": members @ np.log(chains.first_sentence.clip(1, 30)) / count,
            "head's share of the story": np.minimum(members @ self._head_share / count, 2),
            "words": np.log1p(np.diff(bags["word"].indptr)),
        }
        for name, values in own.items():
            both(name, values[left], values[right])
        features["documents' cosine"] = chains.stories.similarity(
            *(chains.document[it] for it in ends)
        )
        return features


def edge_features(edges: Edges) -> dict[str, Floats]:
    """What the scored pairs of chains between two clusters say."""
    chances = {"best": edges.best, "worst": edges.worst, "average": edges.total / edges.count}
    features = {f"{name} pair": logit(np.clip(it, 0.01, 0.99)) for name, it in chances.items()}
    return features | {"scored pairs": np.log(edges.count)}
