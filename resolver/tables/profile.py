"""Profile a table: each column's kind, placeholders and weak values, and whether it is evidence.

Every sample is drawn by a hash of the values, so the order of rows and columns changes nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from resolver.core.kinds import Kind
from resolver.core.threads import map_columns
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.settings import ColumnSettings, Rule, Settings
from resolver.tables.column import Column
from resolver.tables.normalising.amounts import read_amount
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.dates import is_day_first, last_year_of, parse_date
from resolver.tables.normalising.forms import normalise
from resolver.tables.normalising.members import members
from resolver.tables.normalising.numbers import usual_unit
from resolver.tables.normalising.phones import INTERNATIONAL, regions_of
from resolver.tables.normalising.placeholders import is_doubtful, key, looks_made_up
from resolver.tables.normalising.quantities import has_decimal_comma
from resolver.tables.normalising.remnants import shown_digits
from resolver.tables.numbered import numbered_sets
from resolver.tables.profiling.amount_styles import with_amount_style
from resolver.tables.profiling.guessing import Guess, guess_kind, guess_name_part, header_hint
from resolver.tables.profiling.ledger_columns import Naming
from resolver.tables.profiling.other_names import with_other_names
from resolver.tables.profiling.pairing import joined, paired_columns
from resolver.tables.profiling.parties import Ledger
from resolver.tables.profiling.row_ids import row_id_reason
from resolver.tables.profiling.shared_defaults import SharedDefaults
from resolver.tables.profiling.wide import narrowed
from resolver.tables.records import Records
from resolver.tables.references.columns import are_references, is_tag
from resolver.tables.texts import matches

__all__ = [
    "ColumnProfile",
    "check_compared",
    "check_preferred_sources",
    "check_totals",
    "profile",
    "without_guessed_party",
]

NOTHING_COMPARED = "No column is compared, so no records could match. Compare at least one."
CARRIED = "Carried along, not compared."
SAMPLE_SIZE = 500
# How many phone numbers, and as many international ones, tell a column's regions.
PHONES = 100
# Other numbered columns more often hold different things: a second given name, a score.
SET_KINDS = (Kind.PHONE, Kind.EMAIL, Kind.CODE)
# Placeholders are listed from this many of a column's most frequent values. Rarer ones that the
# word lists know are placeholders all the same.
LISTED_VALUES = 20_000


def profile(records: Records, settings: Settings | None = None) -> tuple[ColumnProfile, ...]:
    """One profile per attribute: the user's settings where there are any, and guesses elsewhere."""
    settings = (settings or Settings()).for_columns(records.cells.columns)
    if records.share == 1:
        check_preferred_sources(() if records.sources is None else records.sources, settings)
    pairs = paired_columns(records, settings)
    for name in {*settings.only, *(settings.other_names or ())} - set(records.attributes):
        raise InputError(f"Column {quoted(name)} is the id or the source, and cannot be compared.")
    check_totals(records, settings)
    settings = replace(settings, only=tuple(pairs.get(it, it) for it in settings.only))
    if settings.other_names:
        others = tuple(pairs.get(it, it) for it in settings.other_names)
        settings = replace(settings, other_names=others)
    as_one = replace(records, cells=joined(records, pairs)) if pairs else records
    found = {it.name: it for it in _profiles(as_one, settings)}
    for theirs, ours in pairs.items():
        reason = f"Compared as one column with {quoted(ours)}, which other sources fill."
        left_out = not settings.only and settings.compares(theirs) is False
        found[theirs] = replace(
            found[ours],
            name=theirs,
            same_as=None if found[ours].other_name_of else found[ours].same_as or ours,
            evidence=found[ours].evidence and not left_out,
            reason=reason if found[ours].evidence else found[ours].reason,
            paired_with=ours,
            merged=settings.map.get(theirs, theirs) != theirs,
        )
    return tuple(found[name] for name in records.attributes)


def without_guessed_party(settings: Settings) -> Settings:
    """Settings under which a table is grouped by a party only if `only` names it."""
    return replace(settings, each_row=settings.each_row or not settings.only)


def check_totals(records: Records, settings: Settings) -> None:
    """Refuse to total a column that has values, but no amount among its commonest."""
    for name in settings.total:
        if name not in records.attributes:
            raise InputError(f"Column {quoted(name)} is the id or the source, and has no total.")
        column = records.distinct(name)
        values = column.values[column.by_frequency[:SAMPLE_SIZE]]
        if len(values) and not any(map(read_amount, values)):
            raise InputError(
                f"Column {quoted(name)} has no amounts to total, but {quoted(values[0])}."
            )


def check_compared(profiles: Sequence[ColumnProfile], settings: Settings) -> None:
    """Refuse settings that leave out every column, and so could merge nothing."""
    left_out = any(settings.compares(it.name) is False for it in profiles)
    if left_out and not settings.always_same and not any(it.evidence for it in profiles):
        raise InputError(NOTHING_COMPARED)


def _profiles(records: Records, settings: Settings) -> tuple[ColumnProfile, ...]:
    found = map_columns(
        lambda name: _profile_alone(records.distinct(name), records, settings),
        records.attributes,
        records.cells,
    )
    alone, settings = _as_ledger(Ledger(records, found, settings), settings)
    columns = [records.distinct(name) for name in records.attributes]
    defaults = SharedDefaults(columns, alone)
    profiles = [_profile_in_table(it, alone[it.name], settings, defaults) for it in columns]
    return with_other_names(_with_sets(narrowed(profiles, columns, settings)), columns, settings)


def _as_ledger(ledger: Ledger, settings: Settings) -> tuple[dict[str, ColumnProfile], Settings]:
    """If the rows are a party's events: profiles and settings that compare only its columns."""
    party, found = ledger.grouping(), {it.name: it.profile for it in ledger.columns}
    for it in ledger.columns:
        if it.money:
            found[it.name] = with_amount_style(it, ledger.columns, settings.column(it.name))
    if party is None:
        return found, settings
    for name in found.keys() - party.columns:
        found[name] = replace(found[name], evidence=False, reason=CARRIED)
    for it in ledger.columns:
        if it.name in party.columns and it.naming is Naming.NARRATIVE:
            found[it.name] = replace(found[it.name], narrative=True)
    for name, event in party.events.items():
        found[name] = replace(found[name], event=event)
        if event == "amount" and settings.column(name).kind is None:
            found[name] = replace(found[name], kind=Kind.NUMBER)
    return found, replace(settings, only=party.columns)


def _with_sets(profiles: Sequence[ColumnProfile]) -> tuple[ColumnProfile, ...]:
    """Numbered columns such as "Phone 1" and "Phone 2" are compared as one set of values."""
    found = {it.name: it for it in profiles}
    for first, *others in numbered_sets(it.name for it in profiles if it.evidence):
        if found[first].kind in SET_KINDS and all(
            found[it].kind is found[first].kind for it in others
        ):
            found[first] = replace(found[first], in_set=True)
            found |= {it: replace(found[it], same_as=first, in_set=True) for it in others}
    return tuple(found.values())


def check_preferred_sources(sources: Iterable[str], settings: Settings) -> None:
    """Refuse a misspelt preferred source now, and not after the table has been resolved."""
    for name, column in settings.columns.items():
        if column.rule is Rule.PREFERRED_SOURCE and column.sources:
            known = sorted(set(sources) - {""})
            wanted = {source.strip().casefold() for source in column.sources}
            if wanted.isdisjoint(source.strip().casefold() for source in known):
                raise InputError(
                    f"Column {quoted(name)} prefers the source {quoted(column.sources[0])}, but "
                    + (
                        f"the sources are {listed(known)}."
                        if known
                        else "the table has no sources."
                    )
                )


def _profile_alone(column: Column, records: Records, settings: Settings) -> ColumnProfile:
    """The profile as far as the column's own values decide it."""
    chosen = settings.column(column.name)
    found = ColumnProfile(
        column.name,
        placeholders=chosen.placeholders or (),
        usual_placeholders=chosen.placeholders is None,
    )
    sample = [it for it in column.sample(SAMPLE_SIZE) if not found.is_placeholder(it)]
    guess = Guess(chosen.kind, "Set by you.") if chosen.kind else _guess(column, sample, records)
    found = replace(found, kind=guess.kind, reason=guess.reason)
    found = _with_conventions(found, column, sample, chosen)
    if chosen.placeholders is None:
        found = _with_listed_placeholders(found, column, sample)

    wanted = settings.compares(column.name)
    if wanted is False:
        reason = CARRIED if settings.only else "Ignored, as you asked."
        return replace(found, evidence=False, reason=reason)
    if wanted is None and is_tag(column.name) and are_references(records.attributes):
        return replace(
            found, evidence=False, reason="A tag that each database fills in its own way."
        )
    if all(map(found.is_placeholder, column.values)):
        return replace(found, evidence=False, reason="It has no values.")
    return replace(found, evidence=wanted or found.kind is not Kind.ROW_ID)


def _guess(column: Column, sample: Sequence[str], records: Records) -> Guess:
    guess = guess_kind(column.name, sample, column.counts[column.by_frequency].tolist())
    may_count = guess.kind in (Kind.NUMBER, Kind.CODE)
    if guess.kind is Kind.TEXT and header_hint(column.name) not in ("name", "thing", "remark"):
        may_count = all(len(value.split()) <= 2 for value in sample)
    elif guess.kind is Kind.DATE:  # A long run of numbers near 2000 only looks like years.
        may_count = len(sample) > 100 and all(map(str.isdigit, sample))
    reason = row_id_reason(column, records.sources, may_count, records.share) if sample else None
    return Guess(Kind.ROW_ID, reason) if reason else guess


def _with_conventions(
    found: ColumnProfile, column: Column, sample: Sequence[str], chosen: ColumnSettings
) -> ColumnProfile:
    """The profile with its name part, decimal mark, unit, date order, regions or mask."""
    if found.kind is Kind.NAME:
        return replace(found, name_part=chosen.name_part or guess_name_part(found.name, sample))
    if found.kind is Kind.NUMBER:
        comma = has_decimal_comma(sample) if chosen.decimal_comma is None else chosen.decimal_comma
        return replace(found, decimal_comma=comma, unit=usual_unit(sample))
    if found.kind in (Kind.CODE, Kind.PHONE):
        found = replace(found, shown_digits=shown_digits(sample))
    if found.kind is Kind.PHONE:
        # A few international numbers are enough, and the sample may have none.
        order = column.by_frequency
        abroad = order[matches(column.texts, f"{INTERNATIONAL}(?s:.*)")[order]]
        cells = [*sample[:: max(len(sample) // PHONES, 1)], *column.values[abroad[:PHONES]]]
        numbers = [it for cell in cells for it in members(cell, found)]
        return replace(found, phone_regions=regions_of(numbers))
    if found.kind is Kind.DATE:
        day_first = is_day_first(sample) if chosen.day_first is None else chosen.day_first
        return replace(found, day_first=day_first, last_year=last_year_of(sample))
    return found


def _with_listed_placeholders(
    found: ColumnProfile, column: Column, sample: Sequence[str]
) -> ColumnProfile:
    frequent = column.by_frequency[:LISTED_VALUES]
    frequent = frequent[found.placeholders_among(column.texts.take(frequent))]
    seen = {
        value: int(count)
        for value, count in zip(column.values[frequent], column.counts[frequent], strict=True)
        if value.strip()
    }
    if found.kind is Kind.DATE:
        seen |= dict.fromkeys(_early_epochs(found, sample), 1)
    real = {
        value.strip()
        for value, count in seen.items()
        if is_doubtful(value) and _is_real(value.strip(), count, found.kind, column, sample)
    }
    if found.kind is Kind.NAME:  # Also for records that arrive later.
        real |= {"Na", "Nan", "Nat", "Nil", "Null", "Blank"} - {it.strip() for it in seen}
    real_keys = set(map(key, real & {it.strip() for it in seen}))
    return replace(
        found,
        placeholders=tuple(sorted(it for it in seen if key(it) not in real_keys)),
        real_words=tuple(sorted(real)),
    )


def _early_epochs(found: ColumnProfile, sample: Sequence[str]) -> set[str]:
    """Dates like 1900-01-01, where a calendar starts, if all the others are much later."""
    dates = {it: parse_date(it, found.day_first, found.last_year) for it in sample}
    years = {value: date.year for value, date in dates.items() if date and date.possible}
    epochs = {value for value in years if looks_made_up(value, Kind.DATE)}
    others = sorted(year for value, year in years.items() if value not in epochs)
    return {it for it in epochs if others and years[it] + 10 <= others[len(others) // 50]}


def _is_real(word: str, count: int, kind: Kind, column: Column, sample: Sequence[str]) -> bool:
    """Whether a word like "Null" or "NA" is written as the column's real values are."""
    if not sample or not word.isalpha():
        return False
    cased_alike = np.mean([_case(it) == _case(word) for it in sample]) >= 0.5
    if kind is Kind.NAME:
        rare = count <= max(3, column.counts.sum() / 500)
        return bool(cased_alike and rare and word.lower() != "none")
    if word.lower() == "blank":
        return bool(cased_alike and count <= 3)
    # Namibia, North America and North Dakota among other two-letter codes.
    return bool(cased_alike and len(word) == 2 == median(len(it.strip()) for it in sample))


def _case(text: str) -> tuple[bool, bool]:
    return text.isupper(), text.islower()


def _profile_in_table(
    column: Column, found: ColumnProfile, settings: Settings, defaults: SharedDefaults
) -> ColumnProfile:
    """The profile with constants and shared default values, which take other columns to find."""
    if not found.evidence:
        return found
    if settings.compares(column.name) is None and _is_constant(column, found, defaults):
        return replace(found, evidence=False, reason="Different entities all have the same value.")
    if settings.column(column.name).placeholders is not None:
        return found
    shared = defaults.of(column)
    made_up = {value for value in shared if looks_made_up(value, found.kind)}
    found = replace(found, placeholders=tuple(sorted({*found.placeholders, *made_up})))
    new_years = _new_years(column, found) if found.kind is Kind.DATE else set()
    weak = tuple(sorted({*shared, *new_years} - made_up))
    return replace(found, weak=weak, weak_new_year=bool(new_years))


def _is_constant(column: Column, found: ColumnProfile, defaults: SharedDefaults) -> bool:
    """Whether several entities all have one value. Within a single entity it is still evidence."""
    if len(column.values) > 20:
        return False
    forms = normalise(list(column.values), found)
    if len(set(forms) - {""}) != 1:
        return False
    rows = np.flatnonzero(np.array(list(map(bool, forms)))[column.codes])
    return len(rows) >= 4 and defaults.count_entities(column, rows) >= 3.5


def _new_years(column: Column, found: ColumnProfile) -> set[str]:
    """The column's 1 Januarys, if there are far more of them than one day in 365 explains."""
    frequent = column.by_frequency[:LISTED_VALUES]
    first_days, rows, dated = set(), 0, 0
    for value, count in zip(column.values[frequent], column.counts[frequent].tolist(), strict=True):
        date = parse_date(value, found.day_first, found.last_year)
        if date and date.day and not found.is_placeholder(value):
            dated += count
            if date.month == date.day == 1:
                first_days.add(value)
                rows += count
    dated += int(column.counts[column.by_frequency[LISTED_VALUES:]].sum())
    return first_days if len(first_days) >= 3 and rows > 4 * dated / 365 else set()
