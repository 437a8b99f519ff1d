"""Chains as OntoNotes marks them, for CoNLL files. A curator's chains keep every mention."""

from collections.abc import Iterable, Sequence

from resolver.text.detection import extent
from resolver.text.document import Document
from resolver.text.mentions import Mention
from resolver.text.sieve.chains import Link
from resolver.text.sieve.constructs import APPOSITION, PREDICATE, RELATIVE, ROLE
from resolver.text.sources import Span


def ontonotes_chains(
    document: Document,
    mentions: Sequence[Mention],
    chains: Iterable[Sequence[int]],
    links: Iterable[Link],
) -> list[list[Span]]:
    """Drop singletons, predicates and relative pronouns; an apposition joins its host's span."""
    dropped = {
        one.mention for one in links if one.reason in (APPOSITION, PREDICATE, RELATIVE, ROLE)
    }

    def widened(mention: Mention) -> Span:
        sentence = document.sentences[mention.sentence]
        if mention.coordinated or not sentence.children(mention.head, "appos"):
            return mention.span
        return Span(mention.sentence, *extent(sentence, mention.head, "appos"))

    kept = ([widened(mentions[at]) for at in chain if at not in dropped] for chain in chains)
    return [spans for spans in kept if len(spans) > 1]
