"""Forms of a column's values, worked out only for the values that need them."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Ints, Strings
from resolver.tables.column import Column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.damage import are_damaged, repaired
from resolver.tables.normalising.forms import form_of
from resolver.tables.normalising.vectorised import vectorised_form_of
from resolver.tables.texts import flags

# Below this many values, Python is done with them before Arrow has compiled a pattern.
MANY_VALUES = 500


class LazyForms:
    """A cached function of a column's values. Calls take the values' codes.

    `vectorised` does the same for many codes at once, and gives null where it cannot.
    """

    def __init__(
        self, column: Column, form: Callable[[str], str], vectorised: Callable[[Ints], pa.Array]
    ) -> None:
        self._column, self.of_value, self._vectorised = column, form, vectorised
        self._known = np.zeros(len(column.values), bool)
        self._forms: Strings = np.empty(len(column.values), object)

    def __call__(self, codes: Ints) -> Strings:
        wanted = np.zeros_like(self._known)
        wanted[codes] = True
        left = new = np.flatnonzero(wanted & ~self._known)
        if len(new) >= MANY_VALUES:
            found = self._vectorised(new)
            self._forms[new] = found.to_numpy(zero_copy_only=False)
            left = new[flags(found.is_null())]
        self._forms[left] = list(map(self.of_value, self._column.values[left]))
        self._known[new] = True
        return self._forms[codes]


def comparing_forms(column: Column, profile: ColumnProfile) -> LazyForms:
    """The comparing forms. Damaged text has the form of its repaired spelling."""
    form = form_of(profile)

    def vectorised(codes: Ints) -> pa.Array:
        values, known = column.texts.take(codes), column.forms.get(profile)
        forms = vectorised_form_of(profile)(values) if known is None else known.take(codes)
        return pc.if_else(are_damaged(values), None, forms)

    return LazyForms(column, lambda it: form(repaired(it)), vectorised)
