"""Guess a column's kind from a sample of its values. The header decides only doubtful cases."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

from resolver.core.kinds import Kind, NamePart
from resolver.tables.normalising.amounts import read_amount
from resolver.tables.normalising.dates import UNIX_TIME, month_of, parse_date
from resolver.tables.normalising.folding import UNSPACED, fold, plain
from resolver.tables.normalising.members import SEPARATOR
from resolver.tables.normalising.names import (
    is_east_asian_name,
    is_family_name,
    is_given_name,
    name_form,
)
from resolver.tables.normalising.numbers import COORDINATE, number_form
from resolver.tables.normalising.phrases import address_form, legal_forms, organisation_form
from resolver.tables.normalising.remnants import has_exponent, is_masked
from resolver.tables.normalising.units import read_quantity
from resolver.tables.normalising.wordlists import lines, words

_EMAIL = re.compile(r"[^\s@]@[\w-]+\.\w")
_URL = re.compile(r"(?:https?://|www\.)\S+|[a-z0-9.-]{3,}\.(?:com|org|net|edu|gov|example)\b\S*")
_PHONE = re.compile(r"(?:tel\W*)?\(?\+?[\d ()./-]{7,24}(?:(?:x|ext\.?) ?\d+)?")
_PHONE_GROUPS = re.compile(r"\(?\+.*|\(\d+\).*|(?:1\W)?\d{3}\W+\d{3}\W+\d{4}.*|0\d{1,4}[ ./-].*")
_NOT_PHONE = re.compile(r"\d{3}-\d\d-\d{4}|\d{5}-\d{4}|-?\d+[.,]\d+|\d-\d+-\d+-\d")
_SEPARATED_DATE = re.compile(r"\d{1,4} ?([-/.]) ?\d\d? ?\1 ?\d{1,4}(?![\d.-])|\d{4} ?[年년]")
_EAST_ASIAN_DATE = re.compile(r"\w{2,6}年\w{1,2}月(?:\w{1,3}日)?")
_YEAR = re.compile(r"\W*(?:1[4-9]|20)\d\d(?:\.0|[a-z])?\W*")
_SHORT_YEAR = re.compile(r"\W*\d\d")
_QUANTITY = re.compile(
    r"[-+(]?(?:[^\w\s#]|usd|eur|gbp|chf)? ?-?[\d.,' :]*\d(?:e[+-]?\d+)?"
    r"(?: ?(?:[^\w\s]|[kcm]?[gml]|lbs?|oz|ft|in|usd|eur|gbp|chf|kr|zl|min|sec))?\)?"
    r"|\d+ ?[hm][a-z]* ?\d+ ?[ms][a-z]*"
)
_INITIAL = re.compile(r"(?<![\w.])[^\W\d]\.")
_FAMILY_AND_INITIAL = re.compile(r"[^\W\d][\w' -]{1,40}, [^\W\d]\b")
_NEXT_MEMBER = re.compile(rf"{SEPARATOR}|(?<=\d{{3}})(?:, | / | or )(?=[+(\d][\d ()-]{{6}})")
# Words that join the parts of a title, and are in no person's name.
_LINKING = re.compile(r" (?:for|the|vs?\.?) [^\W\d]{2}")
_TIGHT_COMMA = re.compile(r"[a-z],[a-z]")
_NAME_SHAPE = re.compile(r"[^\s\d&]+(?: +[^\s\d&]+){1,2}")
_ITEM_BREAK = re.compile(r"[;|]|, | and | & ")
_EAST_ASIAN_ADDRESS = re.compile(r"[市区區県路街].*\d|\d.*[号號丁]|[로길동] ?\d")
_STREET_ENDINGS = ("weg", "gasse", "platz", "allee", "straat", "laan", "gatan", "vej", "veien")
_MOST_CATEGORIES = 60


class Guess(NamedTuple):
    kind: Kind
    reason: str


@dataclass(frozen=True)
class Sample:
    """`values` are `plain` and hold no placeholder; `counts` are the whole column's, descending."""

    values: Sequence[str]
    counts: Sequence[int]
    hint: str
    says_amount: bool = False
    """Whether a word of the header names an amount, be that its hint or not."""

    @cached_property
    def first_members(self) -> "Sample":
        """The sample with each cell cut to the first of its values."""
        return replace(self, values=list(map(_first_member, self.values)))

    def share(self, test: Callable[[str], object]) -> float:
        return sum(n for value, n in self._tally.items() if test(value)) / len(self.values)

    @cached_property
    def _tally(self) -> Counter[str]:
        return Counter(self.values)

    @cached_property
    def words(self) -> float:
        """The usual number of words in a value."""
        return median(len(fold(value).split()) for value in self.values)

    @cached_property
    def digits(self) -> float:
        """The share of values with a digit."""
        return self.share(re.compile(r"\d").search)


def guess_kind(header: str, values: Sequence[str], counts: Sequence[int]) -> Guess:
    """The first kind that fits, from the most particular to the least."""
    if not values:
        return Guess(Kind.TEXT, "It has no values.")
    texts = [plain(it[:300]).strip() for it in values]
    sample = Sample(texts, counts, header_hint(header), "amount" in _hints(header))
    for test in (_email, _date, _phone):
        if guess := test(sample.first_members):
            return guess
    for test in (_figures, _address, _organisation, _people, _list, _category):
        if guess := test(sample):
            return guess
    return Guess(Kind.TEXT, "The values are words of no more particular kind.")


def guess_name_part(header: str, values: Sequence[str]) -> NamePart:
    """Which part of a name a column of names holds."""
    hint = header_hint(header)
    names = [tokens for value in values if (tokens := name_form(value).split())]
    whole = sum(len(it) > 1 or is_east_asian_name(it[0]) for it in names) / max(len(names), 1)
    if hint in ("given", "family") and (whole < 0.9 or len(names) < 10):
        return "given" if hint == "given" else "family"
    if whole >= 0.5 or not names:
        return "full"
    given = sum(is_given_name(it[0]) for it in names)
    return "given" if given > 1.5 * sum(is_family_name(it[-1]) for it in names) else "family"


@lru_cache(maxsize=4096)
def header_hint(header: str) -> str:
    """What a header's words suggest (see words/headers.txt), or ""."""
    return next(iter(_hints(header)), "")


def _hints(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\d+", " ", header)
    padded = f" {fold(spaced)} "
    if " first " in padded and (" last " in padded or " surname " in padded):
        return ["person"]
    if padded in (" first ", " middle ", " last "):
        return ["family" if padded == " last " else "given"]

    def fits(word: str) -> bool:
        return f" {word} " in padded or bool(word[1:] and UNSPACED.match(word) and word in padded)

    return [line[0] for line in lines("headers") if any(map(fits, line))]


def _first_member(value: str) -> str:
    """A cell's first value, if the next one has digits or an @ like it. A line may be wrapped."""
    first, *others = _NEXT_MEMBER.split(value)
    if others and re.search(r"@|\d(?:\D?\d){3}", first) and re.search(r"[@\d]", others[0]):
        return first.strip()
    return " ".join(value.split())


def _email(sample: Sample) -> Guess | None:
    if sample.share(_EMAIL.search) >= (0.3 if sample.hint == "email" else 0.6) and sample.words < 9:
        return Guess(Kind.EMAIL, "The values are email addresses.")
    if sample.share(_URL.fullmatch) >= 0.6:
        return Guess(Kind.CODE, "The values are web addresses.")
    return None


def _is_date(value: str) -> bool:
    if len(value) > 40 or not (date := parse_date(value)) or not date.possible:
        return False
    if value.removesuffix(".0").isdigit():
        return len(value.removesuffix(".0")) in (8, 14) and 1500 < date.year < 2100
    if _EAST_ASIAN_DATE.fullmatch(value):
        return True
    letters = re.findall(r"[^\W\d]{3,}", value)
    if any(map(month_of, letters)):
        return len(letters) <= 2 and (date.day > 0 or bool(re.search(r"\d{4}|[-/']\d\d", value)))
    return bool(_SEPARATED_DATE.match(value) or re.fullmatch(r"\d{4}-\d\d|\d\d?/\d{4}", value))


def _is_date_or_day_number(value: str) -> bool:
    return bool(re.fullmatch(r"\d{5,8}", value)) or _is_date(value)


def _date(sample: Sample) -> Guess | None:
    if sample.digits < 0.5 and sample.share(_EAST_ASIAN_DATE.fullmatch) < 0.5:
        return None
    if sample.hint in ("date", "time") and sample.share(UNIX_TIME.fullmatch) >= 0.9:
        return Guess(Kind.DATE, "The header says time, and the values count it from 1970.")
    hinted = sample.hint in ("date", "year")
    dates, years = sample.share(_is_date), sample.share(_YEAR.fullmatch)
    if dates >= 0.2 and dates + years >= (0.4 if hinted else 0.7):
        return Guess(Kind.DATE, "The values are dates.")
    short = sample.share(_SHORT_YEAR.fullmatch)
    plausible = years >= 0.25 and years + short + dates >= 0.8
    if (plausible and sample.hint not in ("code", "amount")) or (hinted and years >= 0.25):
        return Guess(Kind.DATE, "The values are years.")
    # A spreadsheet turns the dates that it understands into day numbers, and leaves the others.
    if sample.hint == "date" and sample.share(_is_date_or_day_number) >= 0.7:
        return Guess(Kind.DATE, "The header says date, and the values can be read as dates.")
    return None


def _is_phone(value: str) -> bool:
    value = re.sub("[*x•]", "5", value) if is_masked(value) else value
    digits = sum(map(str.isdigit, value))
    return 7 <= digits <= 17 and bool(_PHONE.fullmatch(value))


def _phone(sample: Sample) -> Guess | None:
    possible = sample.share(_is_phone)
    if sample.hint == "phone" and possible >= 0.3:
        return Guess(Kind.PHONE, "The header and the values say phone numbers.")
    if possible < 0.7 or sample.hint in ("code", "amount"):
        return None
    grouped = sample.share(lambda it: _PHONE_GROUPS.fullmatch(it) and not _NOT_PHONE.fullmatch(it))
    local = sample.share(re.compile(r"\d{3}-\d{4}|0[1-9]\d{8,9}").fullmatch)
    if grouped >= 0.2 or local >= 0.7:
        return Guess(Kind.PHONE, "The values are written like phone numbers.")
    return None


def _figures(sample: Sample) -> Guess | None:
    if sample.digits < 0.6 and sample.share(is_masked) < 0.3:
        return None
    if sample.share(_is_number) >= 0.8:
        # "Cost with VAT" is no VAT number.
        measures = sample.says_amount and sample.share(re.compile(r"\d[.,]\d\d").search) >= 0.2
        if not measures and (sample.hint == "code" or _are_labels(sample)):
            return Guess(Kind.CODE, "The values are digits that label rather than measure.")
        return Guess(Kind.NUMBER, "The values are numbers.")
    if sample.share(_is_code) >= (0.5 if sample.hint == "code" else 0.75):
        return Guess(Kind.CODE, "The values are short strings of letters and digits.")
    return None


def _is_number(value: str) -> bool:
    if _QUANTITY.fullmatch(value) or COORDINATE.fullmatch(value) or read_quantity(value):
        return bool(number_form(value))
    # Letters that touch the digits, as in "CR1024", more often make a code.
    return bool(re.search(r"\d[.,]\d\d\b|\d \D|\D \d", value) and read_amount(value))


def _are_labels(sample: Sample) -> bool:
    """Whether whole numbers have the even width or the leading zeros that counts lack."""
    whole = [it for value in sample.values if (it := value.removesuffix(".0")).isdigit()]
    rounded = [it for it in sample.values if has_exponent(it)]
    widths = Counter([*map(len, whole), *(int(re.split(r"e\+?", it)[1]) + 1 for it in rounded)])
    total = widths.total()
    if sample.hint == "amount" or total < 0.9 * len(sample.values):
        return False
    width, count = widths.most_common(1)[0]
    if width < 4 or sum(it.endswith("00") for it in whole) > 0.6 * len(whole):
        return False
    # Running numbers fill their widest widths, while sizes spread over several.
    widest = widths[width] + max(widths[width - 1], widths[width + 1])
    return (
        count >= 0.85 * total
        or (width >= 7 and widest >= 0.9 * total)
        or width >= 10
        or any(it[0] == "0" and len(it) > 3 for it in whole)
    )


def _is_code(value: str) -> bool:
    if is_masked(value):
        return True
    if len(value) > 40 or not value.isascii() or not re.fullmatch(r"[^(,]*\d[^(,]*", value):
        return False
    pieces = value.split()
    return len(pieces) == 1 or (len(pieces) <= 6 and not re.search(r"\b[a-z]{3}|[a-z]{2}\.", value))


def _has_street_word(value: str) -> bool:
    tokens = address_form(value).split()
    return bool(_EAST_ASIAN_ADDRESS.search(value)) or (
        len(tokens) > 1
        and (
            not words("street_types").isdisjoint(
                tokens[1:] if tokens[0] in ("st", "dr") else tokens
            )
            or any(token.endswith(_STREET_ENDINGS) for token in tokens)
        )
    )


def _address(sample: Sample) -> Guess | None:
    if sample.words > 14:
        return None
    streets = sample.share(_has_street_word)
    numbered = sample.share(re.compile(r"\d{1,5}[a-z]?,? +[^\W\d]").match)
    if streets >= 0.5 or (streets >= 0.2 and numbered >= 0.5):
        return Guess(Kind.ADDRESS, "The values have street words.")
    if sample.hint == "address":
        return Guess(Kind.ADDRESS, "The header says address.")
    return None


def _has_organisation_word(value: str) -> bool:
    tokens = organisation_form(value).split()
    return len(tokens) > 1 and (
        tokens[-1] in legal_forms()
        or tokens[0] in ("ооо", "ао", "kk", "주식회사")
        or not words("organisation_words").isdisjoint(tokens)
    )


def _organisation(sample: Sample) -> Guess | None:
    if sample.words > 14 or sample.hint in ("given", "family"):
        return None
    if sample.share(_TIGHT_COMMA.search) >= 0.5:
        return None
    if sample.share(_has_organisation_word) >= (
        0.6 if sample.hint in ("thing", "remark") else 0.25
    ):
        return Guess(Kind.ORGANISATION, "The values have legal forms or words like Institute.")
    if sample.hint == "organisation" and sample.digits < 0.5:
        return Guess(Kind.ORGANISATION, "The header says organisation.")
    return None


def _is_name(value: str) -> bool:
    tokens = name_form(value).split()
    if not tokens:
        return False
    return (
        is_given_name(tokens[0])
        or is_family_name(tokens[-1])
        or is_east_asian_name(tokens[0])
        or (len(tokens) > 1 and is_family_name(tokens[0]) and is_given_name(tokens[1]))
        or (len(tokens) > 1 and len(tokens[-1]) > 2 and bool(_INITIAL.search(value)))
    )


def _has_several_names(value: str) -> bool:
    items = [item for item in _ITEM_BREAK.split(value) if len(fold(item).split()) > 1]
    if len(_FAMILY_AND_INITIAL.findall(value)) > 1:
        return True
    return len(items) > 1 or len(re.findall("[,;/]", value.rstrip(",; "))) > 2


def _lists_people(value: str) -> bool:
    items = _ITEM_BREAK.split(value)
    if len(value.split()) > 6 * len(items):  # Prose may begin with a name, too.
        return False
    return _is_name(items[0]) or _is_name(value) or bool(_FAMILY_AND_INITIAL.match(value))


def _are_titles(sample: Sample) -> bool:
    """Whether the values have linking words, or mostly begin with one word that is no name."""
    distinct = {it for value in set(sample.values) if " " in (it := name_form(value))}
    word, count = next(iter(Counter(it.split()[0] for it in distinct).most_common(1)), ("", 0))
    is_label = not (is_given_name(word) or is_family_name(word))
    alike = is_label and count >= max(0.6 * len(set(sample.values)), 20)
    return alike or sample.share(_LINKING.search) >= 0.3


def _people(sample: Sample) -> Guess | None:
    if sample.digits > 0.25:
        return None
    if sample.hint in ("given", "family") and sample.words <= 4:
        return Guess(Kind.NAME, "The header says that these are people's names.")
    several = sample.share(_has_several_names)
    if several >= 0.2 and sample.hint != "thing" and sample.share(_lists_people) >= 0.4:
        return Guess(Kind.LIST, "The values are lists of people's names.")
    if (sample.hint == "thing" and sample.words == 1) or _are_titles(sample):
        return None
    if several >= 0.2 or sample.words > 5 or (sample.words == 1 and _is_category(sample, 8)):
        return None
    needed = {"person": 0.0, "name": 0.2, "": 0.35 if sample.words > 1 else 0.13}
    if sample.share(_NAME_SHAPE.fullmatch) >= 0.9:
        needed["name"] = 0.0  # The word lists cannot know every people's names.
    if sample.words == 1 and _is_category(sample, _MOST_CATEGORIES):
        needed[""] = 0.5  # White, Green and Brown are also colours.
    if sample.share(_is_name) >= needed.get(sample.hint, 0.7):
        return Guess(Kind.NAME, "Many of the values are known given or family names.")
    return None


def _list(sample: Sample) -> Guess | None:
    def is_list(value: str) -> bool:
        marks = "[;|,/]" if sample.hint == "list" else r"[;|]| ::: |(?<=[a-z]),(?=[a-z])"
        items = re.split(marks, value.strip(";|, "))
        return len(items) > 1 and len(value.split()) <= 4 * len(items)

    if sample.share(is_list) >= (0.1 if sample.hint == "list" else 0.3):
        return Guess(Kind.LIST, "The values are several items with a separator.")
    return None


def _is_category(sample: Sample, most: int) -> bool:
    """Whether a few values, each often repeated, fill nearly all of the column."""
    rows = sum(sample.counts)
    return sum(sample.counts[: min(most, rows // 4)]) >= 0.9 * rows


def _category(sample: Sample) -> Guess | None:
    if sample.words <= 4 and _is_category(sample, _MOST_CATEGORIES):
        return Guess(Kind.CATEGORY, "A few values fill the column.")
    if sample.hint == "code" and sample.words == 1:
        return Guess(Kind.CODE, "The header says code.")
    if len(sample.counts) >= 20 and sample.share(re.compile("[a-z]{2,3}").fullmatch) >= 0.98:
        return Guess(Kind.CODE, "The values are two or three letters each.")
    return None
