"""People's names: their comparing form, nicknames, and what tells a name from other text."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial

from nicknames import NickNamer

from resolver.core.kinds import NamePart
from resolver.tables.normalising.folding import fold, plain, split
from resolver.tables.normalising.wordlists import lines, words
from resolver.tables.normalising.wordwise import Wordwise

_EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_DOTTED_DEGREE = re.compile(r"\bph\. ?d\b|(?<=, )m\.d\b(?=\.?$)")
_JOINERS = frozenset({"and", "und", "et"})
_JOINER = re.compile(rf"[&+]|\s(?:{'|'.join(sorted(_JOINERS))})\s")
_FAMILY_ENDING = re.compile(
    r"..(?:sson|sen|mann|ski|ska|sky|vich|wicz|enko|escu|oglu|poulos"
    r"|ов|ова|ев|ева|ин|скии|ская|енко|вич|вна|πουλος|ακης)$|^mc..."
)


def name_form(text: str, part: NamePart | None = "full") -> str:
    """Given names first, without titles, and with a standard token for a generation.

    >>> name_form("Sayer, Dr. Edmund, Junior")
    'edmund sayer jr'
    """
    text = plain(text)
    if "." in text:
        text = _DOTTED_DEGREE.sub(" phd", text)
    if _JOINER.search(text) and (couple := _couple_form(text, part)):
        return couple
    tokens = split(text)
    if "," in text or not _affixes().isdisjoint(tokens):
        tokens = _without_affixes(text, part)
    if not text.isascii() and _EAST_ASIAN.fullmatch(joined := "".join(tokens)):
        return joined  # These scripts space a name at will.
    return " ".join(tokens)


def wordwise_names(part: NamePart | None) -> Wordwise:
    def needs_context(word: str) -> bool:
        word = plain(word)
        marked = re.search(r"[,&+]|ph\.", word) or _EAST_ASIAN.search(word)
        return bool(marked) or not vocabulary.isdisjoint(split(word))

    vocabulary = _affixes() | _JOINERS
    return Wordwise(partial(name_form, part=part), needs_context, vocabulary)


@cache
def generations() -> Mapping[str, int]:
    """The tokens that tell a father from his son, and the generation that each states."""
    return {line[0]: int(line[-1]) for line in lines("generations")}


@cache
def nicknames() -> Mapping[str, frozenset[str]]:
    """Each English given name's nicknames and formal names: "bill" and "william", both ways."""
    related: defaultdict[str, set[str]] = defaultdict(set)
    for formal, familiar in NickNamer().nickname_lookup.items():
        for nickname in familiar:
            one, other = (fold(it).replace(" ", "") for it in (formal, nickname))
            if one != other:
                related[one].add(other)
                related[other].add(one)
    return {name: frozenset(others) for name, others in related.items()}


def is_given_name(token: str) -> bool:
    return token in words("given_names") or (len(token) > 2 and token in nicknames())


def is_family_name(token: str) -> bool:
    return token in words("family_names") or bool(_FAMILY_ENDING.search(token))


def is_east_asian_name(token: str) -> bool:
    """Whether a word is a whole Chinese, Japanese or Korean name, the family name first."""
    if not (2 <= len(token) <= 5 and _EAST_ASIAN.fullmatch(token)):
        return False
    family = words("family_names")
    return (len(token) <= 3 and token[0] in family) or (len(token) > 2 and token[:2] in family)


@cache
def _generation_spellings() -> Mapping[str, str]:
    return {spelling: line[0] for line in lines("generations") for spelling in line[:-1]}


@cache
def _affixes() -> frozenset[str]:
    return words("honorifics") | words("degrees").union(_generation_spellings())


def _couple_form(text: str, part: NamePart | None) -> str:
    """Two people's given names as one word that is neither's, then their family names; or "".

    The word is spelled backwards, so that it contains neither name and a typo is still one edit.

    >>> _couple_form("mary & john smith", "full")
    'bothyramnhoj smith'
    """
    family, comma, rest = text.partition(",")
    shared = split(family) if comma and not _JOINER.search(family) else []
    halves = [split(it) for it in _JOINER.split(rest if shared else text)]
    if len(halves) != 2 or part == "family" or not all(0 < len(it) <= 4 for it in halves):
        return ""
    titles, firms = words("honorifics"), words("organisation_words") | words("legal_forms")
    if any(it in firms or it in ("son", "al") for it in halves[1][-1:]) or not any(
        it[0] in titles or len(it[0]) == 1 or is_given_name(it[0]) for it in halves
    ):
        return ""
    if not shared and part != "given":
        if len(halves[1]) < 2:
            return ""
        shared = [halves[1].pop()]
        if len([it for it in halves[0] if it not in titles]) > 1 and len(halves[0][-1]) > 1:
            shared.append(halves[0].pop())
    given = sorted(next((it for it in half if it not in titles), "") for half in halves)
    return " ".join(["both" + "".join(given)[::-1], *sorted(set(shared))])


def _without_affixes(text: str, part: NamePart | None) -> list[str]:
    pieces = [tokens for piece in text.split(",") if (tokens := split(piece))]
    standard = _generation_spellings()
    suffixes = words("degrees").union(standard)
    endings: list[str] = []
    while len(pieces) > 1 and suffixes.issuperset(pieces[-1]):
        endings = pieces.pop() + endings
    for piece in pieces:
        while len(piece) > 1 and piece[-1] in suffixes:
            # "Ann Senior" is a whole name; "Ann Lee Senior" has a suffix.
            if len(piece) == 2 and len(pieces) == 1 and piece[-1] == "senior":
                break
            endings.insert(0, piece.pop())
    if len(pieces) == 3 and suffixes.issuperset(pieces[1]):
        endings += pieces.pop(1)
    if len(pieces) == 2:
        pieces.reverse()
    tokens = [token for piece in pieces for token in piece]
    # The last word stays, since Lord and Judge are family names too.
    while len(tokens) > (part != "given") and tokens[0] in words("honorifics"):
        del tokens[0]
    return tokens + [standard[it] for it in endings if it in standard]
