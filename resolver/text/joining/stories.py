"""Group documents into stories: reports of one event. "The suspect" is one person only there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import logit
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.neighbors import NearestNeighbors

from resolver.clustering.agglomerate import Search, agglomerate
from resolver.clustering.proposals import Proposals
from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.text.joining.sparse import dots, summing, unit_rows

SAME_STORY = 0.13
"""The least average similarity between two groups of documents that are one story."""
ONE_EVENT, LONG = 0.25, 800
"""The least similarity at which two documents of so many words or more share their descriptions.
Shorter ones share fewer words by chance, so it falls with the square root of their length."""
CLOSE = 0.22
NEIGHBOURS = 8
UNSEEN_DOCUMENTS = 20
"""Added to the count of documents, so that the words of a lone story still have some weight."""


@dataclass(frozen=True, eq=False)
class Stories:
    labels: Ints
    """Each document's story."""
    close: Ints
    """A finer grouping, which mostly separates two events of one kind."""
    vectors: csr_array
    lengths: Ints
    """Each document's number of words."""
    nearest: Floats
    """Each document's similarity to the nearest other."""

    def similarity(self, left: Ints, right: Ints) -> Floats:
        """The cosine of each pair of documents."""
        count = len(self.labels)
        pairs, which = np.unique(left * count + right, return_inverse=True)
        return dots(self.vectors, self.vectors, pairs // count, pairs % count)[0][which]

    def tell_one_event(self, left: Ints, right: Ints) -> Bools:
        """Which pairs of documents are more alike than a subject or a style makes them.

        A document that is paired with itself stands for its nearest neighbour.
        """
        similarity = np.where(left == right, self.nearest[left], self.similarity(left, right))
        length = np.sqrt(self.lengths[left] * self.lengths[right])
        return np.asarray(similarity >= ONE_EVENT * np.sqrt(np.minimum(length / LONG, 1)))


def find_stories(texts: Sequence[str]) -> Stories:
    """Average linkage on tf-idf, in which names and numbers weigh as much as all words."""
    count = len(texts)
    words = [re.findall(r"\w\w+", it) for it in texts]
    # A capital at the start of a sentence marks no name.
    capitalised = {word for it in texts for word in re.findall(r"(?<=[\w,] )[A-Z]\w+", it)}
    names = [[it for it in own if it in capitalised or it[0].isdigit()] for own in words]
    vectors = unit_rows(hstack([_tf_idf(words), _tf_idf(names)], format="csr"))
    lengths = np.array(list(map(len, words)), np.int64)
    if count < 2:
        return Stories(np.arange(count), np.arange(count), vectors, lengths, np.zeros(count))
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, count - 1), metric="cosine")
    distances, nearest = search.fit(vectors).kneighbors()
    own, place = np.nonzero(1 - distances >= SAME_STORY)

    def average(proposals: Proposals) -> Floats:
        sizes = proposals.sizes
        clusters, members = proposals.records(np.arange(len(sizes)))
        sums = (summing(clusters, members, (len(sizes), count)) @ vectors).sorted_indices()
        total, _ = dots(sums, sums, proposals.left, proposals.right)
        return np.asarray(
            logit(np.minimum(total / sizes[proposals.left] / sizes[proposals.right], 0.99))
        )

    links = Links(own, nearest[own, place], 1 - distances[own, place])
    merges = agglomerate(count, links, average, floor=SAME_STORY, search=Search(shortlist=None))
    return Stories(
        merges.labels_at(0), merges.labels_at(CLOSE), vectors, lengths, 1 - distances[:, 0]
    )


def _tf_idf(texts: Sequence[list[str]]) -> csr_array:
    def terms(words: list[str]) -> list[str]:
        return [it for it in map(str.lower, words) if it not in ENGLISH_STOP_WORDS]

    if not any(map(terms, texts)):
        return csr_array((len(texts), 1), dtype=np.float32)
    counts = csr_array(CountVectorizer(analyzer=terms, dtype=np.float32).fit_transform(texts))
    rarity = 1 + np.log((len(texts) + UNSEEN_DOCUMENTS + 1) / (np.bincount(counts.indices) + 1))
    counts.data = ((1 + np.log(counts.data)) * rarity[counts.indices]).astype(np.float32)
    return unit_rows(counts)
