"""Hard rules on columns: "must agree" and "always the same". They hold over whole entities.

Where rules clash, the earlier of these wins: a curator's decision, an exclusive source, "must
agree", "always the same".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.kinds import Kind
from resolver.settings import Settings
from resolver.tables.lining_up import spelled_column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.forms import normalise_column
from resolver.tables.records import Records
from resolver.tables.texts import TYPE

NO_VALUE, SEVERAL = -1, -2


@dataclass(frozen=True)
class HardRules:
    """The columns under each rule."""

    must_agree: tuple[str, ...] = ()
    always_same: tuple[str, ...] = ()
    joins_copies: bool = False
    """Whether records that fill all compared columns alike are one entity. It ranks last."""

    @classmethod
    def of(cls, settings: Settings, profiles: Sequence[ColumnProfile]) -> "HardRules":
        """The rules of settings whose columns are spelled as in the table."""
        joins_copies = bool(settings.only) or spelled_column(profiles) is not None
        joins_copies = joins_copies or any(it.event for it in profiles)
        return cls(settings.must_agree, settings.always_same, joins_copies)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "HardRules":
        return cls(tuple(data["must_agree"]), tuple(data["always_same"]), data["joins_copies"])

    def values(self, records: Records, profiles: Sequence[ColumnProfile]) -> "RuleValues":
        def numbered(names: Sequence[str]) -> Ints:
            found = np.empty((len(records), len(names)), dtype=np.int64)
            for at, name in enumerate(names):
                found[:, at] = value_numbers(rule_forms(records, profiles, name))
            return found

        return RuleValues(numbered(self.must_agree), numbered(self.always_same))


@dataclass(frozen=True, eq=False)
class RuleValues:
    """For each record and each column under a rule, a number for its value, or `NO_VALUE`."""

    agree: Ints
    same: Ints

    def take(self, rows: Ints) -> "RuleValues":
        return RuleValues(self.agree[rows], self.same[rows])


def rule_columns(profiles: Sequence[ColumnProfile], name: str) -> list[ColumnProfile]:
    """The column that a rule names, and those that other sources fill in its place."""
    ours = next((it.paired_with or name for it in profiles if it.name == name), name)
    found = [it for it in profiles if ours in (it.name, it.paired_with)]
    # An id or a source column has no profile.
    return sorted(found, key=lambda it: it.name != ours) or [ColumnProfile(name, Kind.CODE)]


def rule_forms(records: Records, profiles: Sequence[ColumnProfile], name: str) -> Strings:
    """Each record's normalised value under a rule; "" for a blank or a placeholder."""
    found: Strings = np.full(len(records), "", dtype=object)
    for profile in rule_columns(profiles, name):
        if profile.name in records.cells:
            # A value that is too common to be evidence is still a value. The last digits of a
            # masked one are not, nor is a phone or email that strangers share: it may be a dummy.
            column = records.distinct(profile.name)
            weak = profile.weak if profile.kind in (Kind.PHONE, Kind.EMAIL) else ()
            whole = replace(profile, weak=weak, weak_new_year=False, shown_digits=0)
            forms = normalise_column(column, whole)
            own = pa.array(forms, TYPE).to_numpy(zero_copy_only=False)[column.codes]
            found = np.where(found == "", own, found)
    return found


def value_numbers(forms: Strings) -> Ints:
    return np.asarray(np.where(forms == "", NO_VALUE, pd.factorize(forms)[0]))


def held_values(labels: Ints, values: Ints) -> Ints:
    """For each label and column: the one value that its rows have, `NO_VALUE` or `SEVERAL`."""
    held = np.full((int(labels.max(initial=-1)) + 1, values.shape[1]), NO_VALUE, dtype=np.int64)
    for column, own in zip(held.T, values.T, strict=True):
        rows = np.flatnonzero(own != NO_VALUE)
        column[labels[rows]] = own[rows]
        column[labels[rows[column[labels[rows]] != own[rows]]]] = SEVERAL
    return held


def disagree(ours: Ints, theirs: Ints) -> Bools:
    """For rows of `held_values`, the columns in which a merge would bring two values together."""
    filled = (ours != NO_VALUE) & (theirs != NO_VALUE)
    return np.asarray(filled & ((ours != theirs) | (ours == SEVERAL)))
