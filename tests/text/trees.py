"""Parsed sentences written by hand, so that tests need no language model."""

from itertools import groupby

from resolver.text.document import Document, Name, Sentence, Token

POS = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "DT": "DET",
    "PRP": "PRON", "WP": "PRON", "WDT": "PRON", "IN": "ADP", "RP": "ADP", "CD": "NUM",
    "CC": "CCONJ", "POS": "PART", "TO": "PART",
}  # fmt: skip


def sentence(words, **details):
    """Each word is `text[=lemma]/tag/head/dep[/entity type]`; heads count from 0, the root's is -1.

    The lemma defaults to the text, in lower case unless the word is a proper noun.
    """
    tokens, types = [], []
    for word in words.split():
        form, tag, head, dep, *entity = word.split("/")
        text, _, lemma = form.partition("=")
        pos = next((pos for prefix, pos in POS.items() if tag.startswith(prefix)), "PUNCT")
        lemma = lemma or (text if pos == "PROPN" else text.lower())
        if tokens and (tag in (".", ",", "POS")):
            tokens[-1] = tokens[-1]._replace(space="")
        tokens.append(Token(text, lemma, pos, tag, int(head), dep))
        types.append(entity[0] if entity else "")
    names, start = [], 0
    for entity, run in groupby(types):
        end = start + len(list(run))
        if entity:
            names.append(Name(start, end, entity))
        start = end
    return Sentence(tuple(tokens), tuple(names), **details)


def document(*sentences, name="test"):
    """A document of sentences, each given as `sentence` takes it or already built."""
    return Document(name, tuple(sentence(s) if isinstance(s, str) else s for s in sentences))
