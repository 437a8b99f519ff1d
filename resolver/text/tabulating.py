"""Turn resolved documents into records, one for each mention."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

import pandas as pd

from resolver.tables.records import Records
from resolver.text import lexicon
from resolver.text.columns import COLUMNS, ID
from resolver.text.document import Document, Sentence
from resolver.text.mentions.attributes import Animacy, Gender
from resolver.text.mentions.mention import Mention
from resolver.text.mining.arguments import event_roles, other_roles
from resolver.text.people.attributes import Attributes, extract_all
from resolver.text.resolving import Resolved
from resolver.text.sieve import Link
from resolver.text.sources import Span

TYPES = {
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("DATE", "TIME"), "date"),
    **dict.fromkeys(("WORK_OF_ART", "LAW"), "work"),
    **{"PERSON": "person", "ORG": "organisation", "NORP": "group"},
    **{"PRODUCT": "product", "EVENT": "event", "LANGUAGE": "language"},
}
_LEADING = {"DT", "PDT", "PRP$", "WP$"}


class Offsets:
    """Where a document's spans lie in the text of their sentences."""

    def __init__(self, label: str, document: Document) -> None:
        self.label = label
        self.texts = ["".join(t.text + t.space for t in one).rstrip() for one in document.sentences]
        self._sentences = document.sentences
        self._starts = [
            [0, *accumulate(len(token.text + token.space) for token in sentence)]
            for sentence in document.sentences
        ]

    def characters(self, span: Span) -> tuple[int, int]:
        starts, last = self._starts[span.sentence], self._sentences[span.sentence][span.end - 1]
        return starts[span.start], starts[span.end - 1] + len(last.text)

    def record_id(self, span: Span) -> str:
        start, end = self.characters(span)
        return f"{self.label}:{span.sentence + 1}:{start}-{end}"


def mention_records(
    documents: Iterable[tuple[str, Resolved]], singletons: bool = True, unnamed: bool = True
) -> Records:
    """The mentions of (label, document) pairs, if wished without lone ones or nameless chains."""
    rows = [row for label, one in documents for row in _rows(label, one, singletons, unnamed)]
    frame = pd.DataFrame(rows, columns=COLUMNS, dtype=str)
    return Records.from_frame(frame, id=ID)


def _rows(
    label: str, resolved: Resolved, singletons: bool, unnamed: bool
) -> Iterator[dict[str, str]]:
    mentions, offsets = resolved.mentions, Offsets(label, resolved.document)
    offices, types = _offices(resolved), _types(resolved)
    kept = [
        chain
        for chain in resolved.chains
        if (singletons or len(chain) > 1)
        and (unnamed or any(mentions[at].is_name and at not in offices for at in chain))
    ]
    chain_of = {at: number for number, chain in enumerate(kept) for at in chain}
    # A chain of nothing but pronouns would be an entity with nothing to call it by.
    nameless = {chain[0] for chain in kept if all(mentions[at].is_pronoun for at in chain)}
    links = _towards_first(resolved)
    people = [at for at in sorted(chain_of) if types[at] == "person"]
    placed = ((resolved.document.sentences[mentions[at].sentence], mentions[at]) for at in people)
    personal = dict(zip(people, extract_all(placed), strict=True))
    roles = [event_roles(sentence) for sentence in resolved.document.sentences]
    others, unlisted = _surroundings(resolved.document, offsets, [mentions[at] for at in chain_of])
    for position, number in sorted(chain_of.items()):
        mention, link = mentions[position], links.get(position)
        name, description = _wording(resolved.document.sentences[mention.sentence], mention)
        if position in offices:
            name, description = "", f"{description} {name}".strip()
        start, end = offsets.characters(mention.span)
        person = personal.get(position, Attributes())
        row = {
            ID: offsets.record_id(mention.span),
            "name": name,
            "description": mention.text if position in nameless else description,
            "type": types[position],
            "gender": "" if mention.gender is Gender.NEUTER else mention.gender.value,
            "number": mention.number.value,
            "title": person.title,
            "first_name": person.first,
            "middle_name": person.middle,
            "last_name": person.last,
            "nationality": person.nationality,
            "mention": mention.text,
            "head": "" if mention.is_pronoun else mention.lemma,
            "document": label,
            "sentence_number": str(mention.sentence + 1),
            "sentence": offsets.texts[mention.sentence],
            "start": str(start),
            "end": str(end),
            "chain": f"{label}#{number + 1}",
            **dict.fromkeys(("antecedent", "link", "evidence"), ""),
            "event_roles": "; ".join(roles[mention.sentence].get(mention.head, ())),
            "other_roles": "; ".join(unlisted.pop(mention.sentence, ())),
            "other_sentences": "\n".join(others.pop(mention.sentence, ())),
        }
        if link:
            antecedent = mentions[link.antecedent]
            row["antecedent"], row["link"] = offsets.record_id(antecedent.span), link.name
            row["evidence"] = (
                f"Linked to “{antecedent.text}” in sentence {antecedent.sentence + 1}: "
                f"{link.reason}."
            )
        yield row


def _surroundings(
    document: Document, offsets: Offsets, mentions: list[Mention]
) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    """The sentences without a mention, and the roles that no mention holds. Each is filed under
    the last sentence up to its own that has a mention."""
    heads: dict[int, set[int]] = defaultdict(set)
    for mention in mentions:
        heads[mention.sentence].add(mention.head)
    lines: dict[int, list[str]] = defaultdict(list)
    roles: dict[int, list[str]] = defaultdict(list)
    holder = min(heads, default=0)
    for number, text in enumerate(offsets.texts):
        if number in heads:
            holder = number
        else:
            lines[holder].append(f"{number + 1}: {' '.join(text.split())}")
        roles[holder] += other_roles(document.sentences[number], heads.get(number, ()))
    return lines, roles


def _towards_first(resolved: Resolved) -> dict[int, Link]:
    """One link for each mention but its chain's first: the one that leads towards the first.

    A pass may link a mention twice, or to one that follows it, so some links are turned round.
    """
    around: dict[int, list[Link]] = defaultdict(list)
    for link in resolved.links:
        around[link.antecedent].append(link)
        around[link.mention].append(link._replace(mention=link.antecedent, antecedent=link.mention))
    links: dict[int, Link] = {}
    for first, *_ in resolved.chains:
        waiting = [first]
        while waiting:
            for link in around[waiting.pop()]:
                if link.mention != first and link.mention not in links:
                    links[link.mention] = link
                    waiting.append(link.mention)
    return links


def _wording(sentence: Sentence, mention: Mention) -> tuple[str, str]:
    """A mention's name and its description: "Senator Ann Lee" has both."""
    if mention.is_pronoun:
        return "", ""
    start, end = mention.start, mention.end - (sentence[mention.end - 1].tag == "POS")
    while start < mention.head and sentence[start].tag in _LEADING:
        start += 1
    if mention.coordinated:
        return "", sentence.text(start, end)
    if not mention.is_name:
        clauses = [
            at for at in sentence.children(mention.head, "relcl", "acl") if at > mention.head
        ]
        end = min([end, *(max(sentence.subtree(at)[0], mention.head + 1) for at in clauses)])
        return "", sentence.text(start, end).rstrip(" ,(") or mention.text
    name_end = mention.name_start + len(mention.name)
    before = sentence[max(mention.name_start - 1, 0)]
    role = mention.entity_type == "PERSON" and before.pos in ("NOUN", "PROPN")
    courtesy = lexicon.plain(before.text) in ("mr", "mrs", "ms", "miss", "mx")
    description = sentence.text(start, mention.name_start) if role and not courtesy else ""
    return sentence.text(mention.name_start, name_end), description


def _offices(resolved: Resolved) -> set[int]:
    """The mentions whose capitals mark an office and no name: "the President", not "Ann King"."""
    mentions, found = resolved.mentions, set()
    family = {it.name[-1] for it in mentions if it.name[1:] and lexicon.is_first_name(it.name[0])}
    for at, mention in enumerate(mentions):
        if mention.is_name and lexicon.is_title(mention.word) and mention.name[-1] not in family:
            entity = resolved.document.sentences[mention.sentence].name_at(mention.head)
            if not (entity and mention.name[1:] and entity.end - entity.start > 1):
                found.add(at)
    return found


def _types(resolved: Resolved) -> list[str]:
    """Each mention's type. Where one name shows a chain to be a person, its parts are people."""
    mentions, sentences = resolved.mentions, resolved.document.sentences
    types = list(map(_type, mentions))
    for chain in resolved.chains:
        named = {at: mentions[at] for at in chain if mentions[at].name}
        sure = (it for it in named.values() if _names_a_person(sentences[it.sentence], it))
        words = {word for it in sure for word in it.name}
        for at, mention in named.items():
            if words.issuperset(mention.name):
                types[at] = "person"
    return types


def _names_a_person(sentence: Sentence, mention: Mention) -> bool:
    """By a title or as a full name, even if the parser mostly takes it for something else."""
    if mention.name_start > mention.start and lexicon.is_title(
        sentence[mention.name_start - 1].text
    ):
        return mention.entity_type in ("PERSON", "ORG")
    here = sentence.entity_type(mention.head) == "PERSON" and lexicon.is_first_name(mention.name[0])
    return len(mention.name) > 1 and (here or mention.entity_type == "PERSON")


def _type(mention: Mention) -> str:
    if mention.entity_type:
        return TYPES.get(mention.entity_type, "")
    human = mention.animacy is Animacy.ANIMATE and (mention.gender or not mention.is_pronoun)
    return "person" if human else ""
