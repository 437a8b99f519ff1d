"""Comparing forms of values made of words: free text, lists, organisations and addresses."""

import re
from collections.abc import Callable, Set
from dataclasses import replace
from functools import cache

from resolver.core.kinds import Kind
from resolver.tables.normalising.folding import UNSPACED, plain, split
from resolver.tables.normalising.units import unit_words, with_quantities
from resolver.tables.normalising.wordlists import Spellings, lines, spellings, words
from resolver.tables.normalising.wordwise import Wordwise

_TAG = re.compile(r"</?(?:a|b|i|p|u|br|em|li|ul|div|sub|sup|span|strong)(?: [^<>]*)?/?>")
_DOTTED = re.compile(r"(?<![\w.])(?:[^\W\d_]\.)+[^\W\d_]\b")
_COMPOUND = re.compile(r"(?<![a-z0-9])[a-z0-9]+(?:[-/.][a-z0-9]+)+")
_DECIMAL = re.compile(r"(?<=\d)(?:\.0+(?!\d)|\.(?=\d)|,(?=\d{3}\b))")
_PLUS = re.compile(r"(?<=\w)\++(?!\w)")
_DIGIT = re.compile(r"\d")
_ORDINAL = re.compile(r"(\d{1,4})(?:st|nd|rd|th)")
_SPLIT_ORDINAL = re.compile(r"(?<=\d) (?=th\b)")
_JOINED_STREET = re.compile(r"(?<=[a-z]{3})(?=str(?:asse)?\b)")
_UNITS = "first second third fourth fifth sixth seventh eighth ninth"
_TEENS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth"
_ORDINALS = {
    word: number
    for number, word in enumerate(f"{_UNITS} {_TEENS} eighteenth nineteenth".split(), 1)
}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70}
_TENS |= {"eighty": 80, "ninety": 90}
_ORDINALS |= {f"{word[:-1]}ieth": number for word, number in _TENS.items()}
_NUMBERED = re.compile(r"\b0\d|\d(?:st|nd|rd|th)\b")
_LONGEST_CODE_PART = 4
# What may be part of a tag, or the end of an ordinal that a space has split.
_UNFINISHED = re.compile(r"<|^t\W*h\b")
_PACKAGES = frozenset({"box", "set", "case"})
# A sign of multiplication, a mark of inches or of speech, thousands, or white space beyond ASCII.
_QUANTITY_PART = re.compile(r'[×*"\s]|^x\d|x$|^000|\d(?:er|fl)')
_ORGANISATION_LISTS = ("legal_forms", "organisation_spellings")
# Short legal forms, which are none without their brackets.
_GLUED = {"(株)": "kk", "(有)": "yk", "(同)": "gk", "(주)": "주식회사", "(유)": "유한회사"}
_ADDRESS_LISTS = ("street_types", "address_spellings")


def text_form(text: str) -> str:
    """Words, with each product code, acronym, number and quantity as one token.

    >>> text_form("Panasonic KX-TS108W, 2nd ed. (U.S.A.)")
    'panasonic kxts108w 2nd ed usa'
    """
    text = " ".join(plain(text).split())
    if "<" in text:
        text = _TAG.sub(" ", text)
    if "(" in text:
        text = text.replace("(r)", " ").replace("(tm)", " ")
    if "+" in text:
        text = _PLUS.sub(" plus ", text)
    if _DIGIT.search(text):
        text = _COMPOUND.sub(_squash_code, _DECIMAL.sub("", with_quantities(text)))
    return " ".join(_words(text))


def list_form(text: str) -> str:
    """The words of all items, without the words that only join them."""
    joined = f" {' '.join(split(plain(text)))} ".replace(" et al ", " ")
    return " ".join(token for token in joined.split() if token != "and") or joined.strip()


def organisation_form(text: str) -> str:
    """Words, with one spelling for each legal form and usual abbreviation.

    A legal form that is written before the name goes to its end.

    >>> organisation_form("The Tidewell Freight Company, Limited")
    'tidewell freight co ltd'
    """
    tokens = _organisation_words(text)
    if len(tokens) > 1 and "the" in (tokens[0], tokens[-1]):
        del tokens[0 if tokens[0] == "the" else -1]
    tokens = spellings(*_ORGANISATION_LISTS)(tokens)
    if tokens and tokens[0] in words("leading_forms"):
        tokens.append(tokens.pop(0))
    return " ".join(tokens)


@cache
def legal_forms() -> frozenset[str]:
    """The tokens of `organisation_form` that say nothing about which organisation it is."""
    return frozenset(line[0] for line in lines("legal_forms"))


def address_form(text: str) -> str:
    """Words, with short street words and directions, and ordinals in digits.

    >>> address_form("12 West Fifty-Third Street")
    '12 w 53rd st'
    """
    return " ".join(spellings(*_ADDRESS_LISTS)(_address_words(text)))


def wordwise(kind: Kind) -> Wordwise:
    """The form of an organisation, an address, a list or any other text, word by word."""
    if kind is Kind.ORGANISATION:
        standard = spellings(*_ORGANISATION_LISTS)
        moved = {word for word, it in standard.words.items() if it in words("leading_forms")}
        return _wordwise(organisation_form, _organisation_words, standard, {"the", *moved})
    if kind is Kind.ADDRESS:
        standard = spellings(*_ADDRESS_LISTS)
        return replace(_wordwise(address_form, _address_words, standard), stem="str")
    if kind is Kind.LIST:
        joining = {"and", "et"}
        return Wordwise(list_form, lambda word: not joining.isdisjoint(split(plain(word))), joining)
    text = _wordwise(text_form, lambda word: text_form(word).split(), Spellings([]))
    return replace(
        text,
        needs_context=lambda word: text.needs_context(word) or _may_continue_quantity(word),
        vocabulary={*text.vocabulary, *unit_words() - {"in"}, *_PACKAGES},
    )


def _may_continue_quantity(word: str) -> bool:
    word = plain(word)
    tokens = split(UNSPACED.sub(r" \g<0> ", word))
    return bool(_QUANTITY_PART.search(word)) or any(
        it in _PACKAGES or (it in unit_words() and word != "in") or UNSPACED.match(it)
        for it in tokens
    )


def _wordwise(
    form: Callable[[str], str],
    tokens_of: Callable[[str], list[str]],
    standard: Spellings,
    dropped: Set[str] = frozenset(),
) -> Wordwise:
    """The `Wordwise` of a form that splits by `_words`, drops `dropped` and respells the rest."""
    cues = {"th", *_TENS, *standard.cues, *dropped}

    def needs_context(word: str) -> bool:
        tokens = tokens_of(word)
        return (
            not cues.isdisjoint(tokens)
            or bool(_UNFINISHED.search(plain(word)))
            # Once `_words` rewrites one number, it rewrites the value's other numbers too.
            or _standard_numbers(tokens) != tokens
        )

    return Wordwise(form, needs_context, {*cues, *_ORDINALS, *standard.words})


def _organisation_words(text: str) -> list[str]:
    text = plain(text).replace("+", "&")
    if not text.isascii():
        text = _glued_forms().sub(lambda found: f" {_GLUED.get(found[0], found[0])} ", text)
    return _words(text)


@cache
def _glued_forms() -> re.Pattern[str]:
    """The legal forms that Chinese, Japanese, Korean and Thai join to a name without a space."""
    glued = [it for it in words("legal_forms") if UNSPACED.fullmatch(it) or "가" <= it[0] <= "힣"]
    ordered = sorted([*glued, *_GLUED], key=lambda it: (-len(it), it))
    return re.compile("|".join(map(re.escape, ordered)))


def _address_words(text: str) -> list[str]:
    text = plain(text)
    return _words(_JOINED_STREET.sub(" ", text) if "str" in text else text)


def _words(text: str) -> list[str]:
    if "." in text:
        text = _DOTTED.sub(lambda found: found[0].replace(".", ""), text)
    if not text.isascii():
        text = UNSPACED.sub(r" \g<0> ", text)
    if " th" in text:
        text = _SPLIT_ORDINAL.sub("", text)
    tokens = split(text.replace("&", " and "))
    if _NUMBERED.search(text) or not _ORDINALS.keys().isdisjoint(tokens):
        return _standard_numbers(tokens)
    return tokens


def _standard_numbers(tokens: list[str]) -> list[str]:
    standard: list[str] = []
    for token in tokens:
        if number := _ORDINALS.get(token):
            if number < 10 and standard and standard[-1] in _TENS:
                number += _TENS[standard.pop()]
            token = _ordinal(number)
        elif token.isdigit():
            token = token.lstrip("0") or "0"
        elif found := _ORDINAL.fullmatch(token):
            token = _ordinal(int(found[1]))
        standard.append(token)
    return standard


def _ordinal(number: int) -> str:
    last = 0 if 10 < number % 100 < 14 else number % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")


def _squash_code(compound: re.Match[str]) -> str:
    """Join the parts of "kx-ts108w", but not those of "183-189", "2-way" or "windows-95"."""
    parts = re.split("[-/.]", compound[0])
    if (
        all(part.isalpha() for part in parts)
        or all(part.isdigit() for part in parts)
        or (len(parts) == 2 and parts[0].isdigit() and parts[1].isalpha() and len(parts[1]) > 1)
    ):
        return compound[0]
    return "".join(
        f" {part} " if part.isalpha() and len(part) > _LONGEST_CODE_PART else part for part in parts
    )
