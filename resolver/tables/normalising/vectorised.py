"""Comparing forms of the usual spellings of each kind, for a whole column at once.

`forms.form_of` defines each form, one value at a time. A function here gives the same form, or null
for a value that it cannot handle.
"""

from collections.abc import Callable
from functools import partial
from string import ascii_lowercase, digits

import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.kinds import Kind
from resolver.tables.normalising import names, phrases
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.identifiers import LONGEST_EMAIL
from resolver.tables.normalising.members import SEPARATOR
from resolver.tables.normalising.phones import phone_forms
from resolver.tables.texts import TYPE, flags, matches, only, replaced, spaced

VectorisedForm = Callable[[pa.Array], pa.Array]

_YEAR = r"(?P<year>\d{4})"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_DAY = r"(?P<day>0?[1-9]|[12]\d|3[01])"
_TIME = (
    r"(?:[T ](?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
    r"(?:Z|[+-]\d\d:\d\d)?)?"
)
# Also what may be several codes, a masked one or a rounded one.
_UNUSUAL_CODE = r"[^ -~]|[&;|,*#]|:::|\.0 *$|^ *(?:http|www\.)|x[ ().-]*x|^ *\d(?:\.\d+e|e\+)"


def vectorised_form_of(profile: ColumnProfile) -> VectorisedForm:
    """`form_of(profile)` for an array of values."""
    kind = profile.kind
    if kind is Kind.NAME:
        return partial(_unless_several, names.wordwise_names(profile.name_part))
    if kind is Kind.ORGANISATION or (profile.other_name_of and kind in (Kind.TEXT, Kind.CATEGORY)):
        return partial(_unless_several, phrases.wordwise(kind))
    if profile.other_name_of:
        return lambda values: pa.nulls(len(values), TYPE)
    if kind is Kind.PHONE:
        return partial(phone_forms, regions=profile.phone_regions)
    if kind is Kind.DATE:
        return partial(_dates, profile)
    plain = {Kind.NUMBER: _numbers, Kind.EMAIL: _emails}
    return _codes if kind in (Kind.CODE, Kind.ROW_ID) else plain.get(kind) or phrases.wordwise(kind)


def _unless_several(form: VectorisedForm, values: pa.Array) -> pa.Array:
    return pc.if_else(pc.match_substring_regex(values, SEPARATOR), None, form(values))


def _dates(profile: ColumnProfile, values: pa.Array) -> pa.Array:
    year_last = (_DAY, _MONTH, _YEAR) if profile.day_first else (_MONTH, _DAY, _YEAR)
    readings = []
    for order in ((_YEAR, _MONTH, _DAY), year_last):
        found = pc.extract_regex(values, f"^{'[-/.]'.join(order)}{_TIME}$")
        parts = (pc.struct_field(found, name) for name in ("year", "month", "day"))
        days = spaced(*(pc.ascii_lpad(part, 2, "0") for part in parts))
        clock = (pc.struct_field(found, name) for name in ("hour", "minute", "second"))
        times = pc.ascii_rpad(pc.binary_join_element_wise(*clock, pa.scalar("", TYPE)), 6, "0")
        readings.append(pc.if_else(pc.equal(times, "000000"), days, spaced(days, times)))
    forms = pc.coalesce(*readings)
    # 1 January may stand for its year.
    return pc.if_else(pc.ends_with(forms, " 01 01"), None, forms)


def _numbers(values: pa.Array) -> pa.Array:
    # Three digits after a point may be thousands.
    usual = matches(values, r"-?[1-9]\d{0,19}(?:\.(?:\d\d?|\d{4,20}))?|0\.\d{1,20}")
    trimmed = pc.ascii_rtrim(pc.ascii_rtrim(values, "0"), ".")
    return pc.if_else(usual, pc.if_else(pc.match_substring(values, "."), trimmed, values), None)


def _codes(values: pa.Array) -> pa.Array:
    texts = pc.ascii_lower(values)
    unusual = pc.match_substring_regex(texts, _UNUSUAL_CODE)
    codes = only(texts, ascii_lowercase + digits)
    numbers = pc.ascii_lpad(pc.ascii_ltrim(codes, "0"), 1, "0")
    return pc.if_else(unusual, None, pc.if_else(pc.ascii_is_decimal(codes), numbers, codes))


def _emails(values: pa.Array) -> pa.Array:
    texts = pc.ascii_lower(values)
    usual = matches(texts, r"[a-z\d]+(?:[._-][a-z\d]+)*@[a-z\d][a-z\d.-]*")
    usual &= ~flags(pc.match_substring_regex(texts, "x[.-]*x"))  # It may be masked.
    usual &= pc.binary_length(texts).to_numpy() <= LONGEST_EMAIL
    halves = pc.split_pattern(texts.filter(usual), "@")
    mailboxes, domains = pc.list_element(halves, 0), pc.list_element(halves, 1)
    for mark in "._-":
        mailboxes = pc.replace_substring(mailboxes, mark, " ")
    forms = spaced(mailboxes, only(domains, ascii_lowercase + digits))
    return replaced(pa.nulls(len(values), TYPE), usual, forms)
