"""Comparing forms. They serve only for matching: what is stored and exported stays as typed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.kinds import Kind
from resolver.tables.column import Column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.damage import are_damaged, repaired
from resolver.tables.normalising.dates import parse_date, time_of_day
from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.identifiers import code_form, email_form
from resolver.tables.normalising.members import MEMBERS, members
from resolver.tables.normalising.names import generations, name_form, nicknames
from resolver.tables.normalising.narratives import without_references
from resolver.tables.normalising.numbers import number_form
from resolver.tables.normalising.phones import phone_form
from resolver.tables.normalising.phrases import (
    address_form,
    legal_forms,
    list_form,
    organisation_form,
    text_form,
)
from resolver.tables.normalising.remnants import last_digits
from resolver.tables.normalising.vectorised import vectorised_form_of
from resolver.tables.texts import TYPE, flags, mapped

__all__ = [
    "MEMBERS",
    "fold",
    "form_of",
    "generations",
    "legal_forms",
    "members",
    "nicknames",
    "normalise",
    "normalise_column",
]

_FORMS: dict[Kind, Callable[[str], str]] = {
    Kind.ORGANISATION: organisation_form,
    Kind.ADDRESS: address_form,
    Kind.CODE: code_form,
    Kind.EMAIL: email_form,
    Kind.CATEGORY: text_form,
    Kind.LIST: list_form,
    Kind.TEXT: text_form,
    Kind.ROW_ID: code_form,
}


def normalise(values: Sequence[str], profile: ColumnProfile) -> list[str]:
    """Each value's lower-case tokens joined by single spaces, or "" if it is no evidence.

    This is for a few values; `normalise_column` is quicker for many.
    """
    if profile.narrative:
        values = without_references(pa.array(values, TYPE)).to_pylist()
    form, weak = _evidence_form(profile), _weak_forms(profile)
    forms = ("" if profile.is_placeholder(value) else form(repaired(value)) for value in values)
    return ["" if it in weak else it for it in forms]


def normalise_column(column: Column, profile: ColumnProfile) -> pa.Array:
    """What `normalise` makes of the column's distinct values."""
    if profile.narrative:
        names = without_references(column.texts).dictionary_encode()
        places = np.asarray(names.indices)
        shorter = Column(column.name, places[column.codes], names.dictionary.cast(TYPE))
        return normalise_column(shorter, replace(profile, narrative=False)).take(places)
    empty = profile.placeholders_in(column)
    if profile.shown_digits:
        return pa.array(normalise(column.values.tolist(), profile), TYPE)
    forms = vectorised_form_of(profile)(column.texts)
    forms = mapped(form_of(profile), column.texts, flags(forms.is_null()) & ~empty, forms)
    column.forms[profile] = forms
    if (damaged := are_damaged(column.texts)).any():
        form = form_of(profile)
        forms = mapped(lambda it: form(repaired(it)), column.texts, damaged, forms)
    if weak := _weak_forms(profile):
        empty = empty | flags(pc.is_in(forms, pa.array(list(weak), TYPE)))
    return pc.if_else(empty, "", forms)


def form_of(profile: ColumnProfile) -> Callable[[str], str]:
    """The column's comparing form of one value, be it a placeholder or not.

    A cell of several values has their distinct forms in order, with `MEMBERS` between them.
    """
    one = _member_form(profile)
    no_evidence = {"", *map(one, profile.weak)}

    def form(text: str) -> str:
        if len(found := members(text, profile)) == 1:
            return one(found[0])
        forms = {one(it) for it in found if not profile.is_placeholder(it)}
        return MEMBERS.join(sorted(forms - no_evidence))

    return form


def _evidence_form(profile: ColumnProfile) -> Callable[[str], str]:
    if profile.shown_digits:
        return partial(last_digits, count=profile.shown_digits)
    return form_of(profile)


def _member_form(profile: ColumnProfile) -> Callable[[str], str]:
    if profile.kind is Kind.PHONE:
        return partial(phone_form, regions=profile.phone_regions)
    if profile.kind is Kind.NAME:
        return partial(name_form, part=profile.name_part)
    if profile.kind is Kind.NUMBER:
        return partial(number_form, decimal_comma=profile.decimal_comma, unit=profile.unit)
    if profile.kind is Kind.DATE:
        return partial(_date_form, profile)
    return _FORMS[profile.kind]


def _weak_forms(profile: ColumnProfile) -> set[str]:
    forms = map(_evidence_form(profile), profile.weak)
    # A weak 1 January has lost its day already, and its year stays as evidence.
    return {it for it in forms if not (profile.weak_new_year and len(it) == 4)}


def _date_form(profile: ColumnProfile, text: str) -> str:
    date = parse_date(text, profile.day_first, profile.last_year)
    if date is None:
        return fold(text)
    if date.day and (seconds := time_of_day(text)):
        return f"{date.form} {seconds // 3600:02}{seconds // 60 % 60:02}{seconds % 60:02}"
    if profile.weak_new_year and date.month == date.day == 1:
        date = date._replace(month=0, day=0)
    return date.form
