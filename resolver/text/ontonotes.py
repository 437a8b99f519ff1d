"""Chains as OntoNotes marks them, for CoNLL files. A curator's chains keep every mention."""

from resolver.text.detection import extent
from resolver.text.resolving import Resolved
from resolver.text.sources import Span


def ontonotes_chains(resolved: Resolved, singletons: bool = False) -> list[list[Span]]:
    """Drop predicates, relative pronouns and singletons; an apposition joins its host's span.

    Mentions that were given keep their spans, and only singletons are dropped.
    """

    def span(position: int) -> Span:
        mention = resolved.mentions[position]
        sentence = resolved.document.sentences[mention.sentence]
        if resolved.given or mention.coordinated or mention.is_pronoun:
            return mention.span
        if not sentence.children(mention.head, "appos", "relcl"):
            return mention.span
        wide = Span(mention.sentence, *extent(sentence, mention.head, "appos"))
        return mention.span if wide in taken else wide

    taken = {mention.span for mention in resolved.mentions}
    dropped = frozenset() if resolved.given else resolved.asides
    chains = ([span(at) for at in chain if at not in dropped] for chain in resolved.chains)
    return [chain for chain in chains if len(chain) > (0 if singletons else 1)]
