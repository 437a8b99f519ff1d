"""Find shared default values, such as a dummy phone number that unrelated records all have.

A value is one if far more entities share it than share the column's next most frequent values.
That leaves out a frequent customer's phone (one entity) and a common surname (no gap to the next).
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.fuzz import ratio, token_set_ratio
from rapidfuzz.process import cdist

from resolver.core.arrays import Ints
from resolver.core.kinds import Kind
from resolver.tables.column import Column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.forms import normalise
from resolver.tables.normalising.placeholders import may_be_default_code

_RECORDS_COMPARED = 16
_COLUMNS_COMPARED = 10
_VALUES_EXAMINED = 12
_MOST_DEFAULTS = 5
# Fewer entities than this may well share a value: a household, or a few namesakes.
_LEAST_ENTITIES = {Kind.PHONE: 5, Kind.EMAIL: 4, Kind.CODE: 5, Kind.DATE: 5, Kind.ADDRESS: 10}
_LEAST_ENTITIES |= {Kind.NAME: 15, Kind.ORGANISATION: 15, Kind.TEXT: 15}
_NAMING = (Kind.ORGANISATION, Kind.TEXT)
_IDENTIFYING = (Kind.PHONE, Kind.EMAIL, Kind.CODE, Kind.DATE)


class SharedDefaults:
    """Finds each column's shared default values, using the table's other columns."""

    def __init__(self, columns: Sequence[Column], profiles: Mapping[str, ColumnProfile]) -> None:
        def rank(column: Column) -> tuple[bool, int, str]:
            return profiles[column.name].kind is Kind.NAME, len(column.values), column.name

        evidence = (it for it in columns if profiles[it.name].evidence)
        self.columns = sorted(evidence, key=rank, reverse=True)[:_COLUMNS_COMPARED]
        self.profiles = profiles
        self.naming = {it.name for it in self.columns if profiles[it.name].kind is Kind.NAME}
        textual = [it for it in self.columns if profiles[it.name].kind in _NAMING]
        if textual and not self.naming:
            self.naming = {textual[0].name}

    def of(self, column: Column) -> list[str]:
        """The values of this column that far more entities share than share any other."""
        profile = self.profiles[column.name]
        least = _LEAST_ENTITIES.get(profile.kind)
        if not least or profile.name_part in ("given", "family"):
            return []
        top = column.by_frequency[: 20 * _VALUES_EXAMINED]
        top = top[[not profile.is_placeholder(it) for it in column.values[top]]]
        if len(top) < 2 or column.counts[top[0]] < least:
            return []
        examined = top[:_VALUES_EXAMINED]
        rest = int(column.counts[top[len(examined) :]].max(initial=1))
        sizes = np.array(
            [
                self.count_entities(column, np.flatnonzero(column.codes == code))
                if column.counts[code] > 1
                else 1
                for code in examined
            ]
        )
        order = np.argsort(-sizes, kind="stable")
        sizes = np.append(sizes[order], 0)
        # The values not examined are taken to be shared like the last ones that were.
        floor = max(1, min(rest, sizes[len(examined) // 2]))
        for count in range(min(_MOST_DEFAULTS, max(1, len(top) // 4)), 0, -1):
            smallest, usual = sizes[count - 1], max(sizes[count], floor)
            if smallest < least:
                continue
            values = list(column.values[examined[order[:count]]])
            if usual <= 3 and smallest >= 4 * usual:
                return values
            if profile.kind in _IDENTIFYING and smallest >= 8 * usual:
                # A city's postcode may stand out as far as a dummy does.
                is_code = profile.kind is Kind.CODE
                return [it for it in values if not is_code or may_be_default_code(it)]
        return []

    def count_entities(self, column: Column, rows: Ints) -> float:
        """Estimate from the other columns how many entities these rows are; 1 if they are blank."""
        drawn = rows[np.argsort(self._row_hashes[rows])]
        drawn = drawn[np.linspace(0, len(rows) - 1, min(len(rows), _RECORDS_COMPARED)).astype(int)]
        shape = (len(drawn), len(drawn))
        compared, agreed, names, same_names, contacts = (np.zeros(shape) for _ in range(5))
        for other in self.columns:
            profile = self.profiles[other.name]
            if other is column or profile.kind is Kind.CATEGORY:
                continue
            forms = [it[:200] for it in normalise(list(other.values[other.codes[drawn]]), profile)]
            filled = np.array([bool(form) for form in forms])
            both = np.outer(filled, filled)
            exact = profile.kind in (*_IDENTIFYING, Kind.NUMBER)
            scores = cdist(forms, forms, scorer=ratio if exact else token_set_ratio)
            alike = both & (scores >= (95 if exact else 80))
            if other.name in self.naming:
                names += both
                same_names += alike
            elif column.name in self.naming and profile.kind in (Kind.PHONE, Kind.EMAIL):
                contacts += alike
            # A value that most of the table has is nothing in common.
            usual = other.counts[other.codes[drawn]] > max(len(other.codes) / 2, len(rows) - 1)
            both &= ~np.outer(usual, usual) | ~alike
            compared += both
            agreed += both & alike
        related = ((names > 0) & (same_names == names)) | ((agreed > 0) & (agreed >= compared / 2))
        related |= contacts > 0
        judged = (compared + names + contacts > 0) & ~np.eye(len(drawn), dtype=bool)
        if not judged.any():
            return 1
        share = related[judged].mean()
        # A few related pairs occur among unrelated records too, as duplicates or by chance.
        return len(rows) if share < 0.1 else float(len(rows) / (1 + share * (len(rows) - 1)))

    @cached_property
    def _row_hashes(self) -> NDArray[np.uint64]:
        hashes = np.zeros(len(self.columns[0].codes), np.uint64)
        for column in self.columns:
            hashes += column.hashes[column.codes]
        return hashes
