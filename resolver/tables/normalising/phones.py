"""Phone numbers by their numbering plans.

A number of the column's own region is compared as its national number, and any other with its
calling code in front. The usual spellings are read by patterns that Arrow can apply to a whole
column; `phonenumbers` reads the rest, and supplies the plans.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from string import digits as ascii_digits

import phonenumbers
import pyarrow as pa
import pyarrow.compute as pc
from phonenumbers import PhoneMetadata, PhoneNumber

from resolver.tables.normalising.folding import plain
from resolver.tables.normalising.remnants import whole
from resolver.tables.texts import TYPE, flags, matches, only, replaced

Regions = tuple[str, ...]
"""Where a column's national numbers are from, the usual region first. Empty if nothing says."""

_ELSEWHERE = phonenumbers.UNKNOWN_REGION
_AFTER_NUMBER = re.compile(r"(?<=[0-9]) ?(?:[,;#]|x|ext|or\b|/ ?(?=[0-9 ()+-]{10})|\.0$)")
INTERNATIONAL = r"[^0-9+]*(?:\+|00[1-9])"
"""How a number with a calling code begins, for Python and for Arrow."""
# Without a plan, what comes before this many digits is taken for a prefix.
_NATIONAL_DIGITS = 10
_LEAST_FITTING, _LEAST_FURTHER, _MOST_REGIONS = 0.3, 0.05, 6


def phone_form(text: str, regions: Regions = ()) -> str:
    """The digits of a number, without trunk prefix, extension or the home region's calling code.

    >>> [phone_form(it, ("GB",)) for it in ("+44 (0)20 7946 0123 ext. 12", "+1 207 946 0123")]
    ['2079460123', '12079460123']
    """
    dialled = _dialled(text)
    for code, pattern in _usual_spellings(regions):
        if found := re.fullmatch(pattern, dialled):
            return code + found["form"].lstrip("0")
    if number := _parsed(dialled, regions):
        national = str(number.national_number)
        if not regions:
            return national[-_NATIONAL_DIGITS:].lstrip("0")
        at_home = number.country_code == phonenumbers.country_code_for_region(regions[0])
        return national if at_home else f"{number.country_code}{national}"
    return dialled.lstrip("+0") if regions else dialled[-_NATIONAL_DIGITS:].lstrip("+0")


def phone_forms(values: pa.Array, regions: Regions) -> pa.Array:
    """`phone_form` of each value in a usual spelling, and null for the others."""
    left = matches(values, r"\+?[\d ().-]*") & ~flags(pc.ends_with(values, ".0"))
    dialled, forms = only(values, f"+{ascii_digits}"), pa.nulls(len(values), TYPE)
    for code, pattern in _usual_spellings(regions):
        found = pc.struct_field(pc.extract_regex(dialled.filter(left), f"^{pattern}$"), "form")
        found = pc.utf8_replace_slice(pc.ascii_ltrim(found, "0"), 0, 0, code)
        forms = replaced(forms, left, found)
        left[left] = flags(found.is_null())
    return forms


def regions_of(values: Sequence[str]) -> Regions:
    """The regions, among those of the international numbers, that explain the national ones."""
    dialled = [it for it in map(_dialled, values) if len(it) > 8]
    abroad = filter(None, map(_international, dialled))
    named = Counter(
        phonenumbers.region_code_for_country_code(it.country_code or 0) for it in abroad
    )
    candidates = sorted(filter(_plan, named), key=lambda it: (-named[it], it))[:_MOST_REGIONS]
    national = {it for it in dialled if not re.match(INTERNATIONAL, it)}
    if not candidates or not national:
        return tuple(candidates[:1])
    valid = {region: {it for it in national if _is_valid(it, region)} for region in candidates}
    # Some plans allow nearly any digits, and a mistyped calling code may name one of them.
    share = {region: named[region] / named.total() for region in candidates}
    regions: list[str] = []
    left = set(national)
    for region in sorted(candidates, key=lambda it: -len(valid[it]) / len(national) - share[it]):
        if regions:
            explained = len(valid[region] & left)
            fits = explained > 1 and min(explained / len(national), share[region]) >= _LEAST_FURTHER
        else:
            possible = sum(_is_possible(it, region) for it in national)
            fits = possible >= _LEAST_FITTING * len(national)
        if fits:
            regions.append(region)
            left -= valid[region]
    return tuple(regions) or (_ELSEWHERE,)


def _dialled(text: str) -> str:
    """The digits of a text's first number, after a plus if it has one."""
    text = plain(whole(text))
    if sum(map(str.isdigit, text)) > 7 and (end := _AFTER_NUMBER.search(text, 7)):
        text = text[: end.start()]
    dialled = re.sub(r"[^0-9+]", "", text)
    return dialled[:1] + dialled[1:].replace("+", "")


def _plan(region: str) -> PhoneMetadata | None:
    return PhoneMetadata.metadata_for_region(region)


def _parsed(dialled: str, regions: Regions) -> PhoneNumber | None:
    """The number in the first region where it is valid, or else as it reads in the usual one."""
    readings = []
    for region in regions or (_ELSEWHERE,):
        for spelling in dict.fromkeys((re.sub("^00", "+", dialled), dialled)):
            with suppress(phonenumbers.NumberParseException):
                readings.append(phonenumbers.parse(spelling, region))
    if len(readings) > 1:
        readings.sort(key=lambda it: not phonenumbers.is_valid_number(it))
    return readings[0] if readings else None


def _international(dialled: str) -> PhoneNumber | None:
    """A number with a calling code. Two zeros in front of a short number are more often a typo."""
    is_marked = dialled.startswith("+") or (dialled.startswith("00") and len(dialled) > 11)
    number = _parsed(dialled, ()) if is_marked else None
    return number if number and phonenumbers.is_possible_number(number) else None


def _is_possible(dialled: str, region: str) -> bool:
    """Whether a national number has a length of the region's, and a zero if that dials one."""
    number, plan = _parsed(dialled, (region,)), _plan(region)
    trunk = plan and plan.national_prefix
    if not number or (trunk and dialled.startswith("0") and not trunk.startswith("0")):
        return False
    return phonenumbers.is_possible_number(number)


def _is_valid(dialled: str, region: str) -> bool:
    """Whether a national number is valid in a region, and has the prefix that is written there."""
    number = _parsed(dialled, (region,))
    if not number or not phonenumbers.is_valid_number(number):
        return False
    written = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return dialled.endswith(phonenumbers.normalize_digits_only(written))


@cache
def _usual_spellings(regions: Regions) -> tuple[tuple[str, str], ...]:
    """Patterns of a dialled number, each after the calling code that its group `form` lacks."""
    plus, plan = r"(?:\+|00)", _plan(regions[0]) if regions else None
    home = plan.country_code if plan else 0
    codes = "|".join(str(it) for it in phonenumbers.COUNTRY_CODE_TO_REGION_CODE if it != home)
    short = f"[0-9]{{0,{_NATIONAL_DIGITS - 1}}}"
    # 0011 is Australia's way to dial abroad, and no number of North America begins with 1.
    abroad = f"{plus}(?P<form>(?:{codes})[2-9][0-9]{{5,12}})"
    if not regions:
        abroad = f"{plus}(?:{codes})0?(?P<form>[2-9][0-9]{{5,{_NATIONAL_DIGITS - 1}}})"
    if not plan or not plan.general_desc:
        usual = [f"0?(?P<form>[1-9]{short})", abroad, r"[1-9](?P<form>[1-9][0-9]{9})"]
        return tuple(("", it) for it in usual)
    trunk, longest = plan.national_prefix or "0", max(plan.general_desc.possible_length)
    number = f"(?P<form>[^+0{trunk[0]}][0-9]{{3,{longest - 1}}})"
    usual = [
        f"(?:{trunk})?(?P<form>[^+0{trunk[0]}]{short})",
        f"{plus}{home}(?:{trunk})?{number}",
        abroad,
        f"{trunk}{number}",
        # A long number that begins as the calling code does may have lost its plus.
        number.replace("[^+", f"[^+{str(home)[0]}"),
    ]
    plans = [it for it in map(_plan, regions) if it] if regions[1:] else []
    valid = [("" if it is plan else str(it.country_code), _valid_numbers(it)) for it in plans]
    return (*valid, *(("", it) for it in usual))


def _valid_numbers(plan: PhoneMetadata) -> str:
    """A pattern of a plan's fixed and mobile numbers, as they are dialled at home."""
    kinds = (it.national_number_pattern for it in (plan.fixed_line, plan.mobile) if it)
    return f"(?:{plan.national_prefix or ''})?(?P<form>{'|'.join(filter(None, kinds))})"
