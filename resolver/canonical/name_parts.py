"""Keep a family name out of a column of given names that was paired with one of full names."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from resolver.core.arrays import Ints
from resolver.tables.cells import TEXT
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.profiling.guessing import header_hint
from resolver.tables.records import Records


def without_family_names(
    records: Records, labels: Ints, profiles: Sequence[ColumnProfile]
) -> Records:
    """The lined-up records, less the family name that another record of the entity has apart."""
    given = {it.paired_with for it in profiles if header_hint(it.paired_with or "") == "given"}
    family = [it.name for it in profiles if it.name_part == "family" and not it.paired_with]
    if len(given) != 1 or len(family) != 1 or (name := given.pop()) is None:
        return records
    names, apart = records.cells[name].to_numpy(object, copy=True), records.cells[family[0]]
    rows = pd.DataFrame({"label": labels, "row": range(len(labels)), "family": apart.array})
    whole = rows[(apart == "").to_numpy() & records.cells[name].str.contains(" ").to_numpy()]
    known = rows.loc[rows["family"].str.strip() != "", ["label", "family"]].drop_duplicates()
    pairs = whole[["label", "row"]].merge(known).sort_values("family")
    for row, surname in zip(pairs["row"], pairs["family"].str.strip(), strict=True):
        pattern = rf" +{re.escape(surname)} *$|^{re.escape(surname)},? +"
        names[row] = re.sub(pattern, "", names[row], count=1, flags=re.IGNORECASE) or names[row]
    return replace(records, cells=records.cells.assign(**{name: pd.array(names, dtype=TEXT)}))
