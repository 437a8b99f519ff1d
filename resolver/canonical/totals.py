"""The table of totals: one row for each entity, column, currency and value of a breakdown."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.adding import Amounts, add_up
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.events import iso_dates
from resolver.core.arrays import Strings
from resolver.core.kinds import Kind
from resolver.tables.cells import TEXT
from resolver.tables.normalising.amounts import currency_label
from resolver.tables.profiling.ledger_headers import name_columns
from resolver.tables.texts import TYPE
from resolver.tables.writing import outputs

_KEYS = ["entity_id", "name", "attribute", "currency", "by"]


def entity_names(entities: Entities, values: Mapping[str, pa.Array]) -> pa.Array:
    """Each entity's name, from its canonical values."""
    parts = [values[it] for it in name_columns(entities.profiles.values())]
    if not parts:
        return pa.repeat(pa.scalar("", TYPE), entities.count)
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*parts, pa.scalar(" ", TYPE)))


def totals_frame(
    entities: Entities, ids: pa.Array, names: pa.Array, columns: Sequence[str], by: str | None
) -> pd.DataFrame:
    """Every record counts in one row for each of these columns. `total` holds decimals."""
    parts, frames = _breakdown(entities, by), []
    for name in columns:
        amounts = Amounts.of(entities, name)
        keys = pd.DataFrame({"label": entities.labels, "currency": amounts.units, "by": parts})
        grouped = keys.groupby(list(keys))
        groups, found = grouped.ngroup().to_numpy(), grouped.size().reset_index(name="size")
        labels = found["label"].to_numpy()
        frame = outputs.text_columns(
            entity_id=ids.take(labels),
            name=names.take(labels),
            attribute=np.full(len(found), name, object),
            currency=found["currency"].map(currency_label).to_numpy(object),
            by=found["by"].to_numpy(object),
        )
        frame["record_count"] = found["size"].astype(np.int64)
        frame["total"] = add_up(groups, amounts.numbers, len(found))
        frame["unread_count"] = np.bincount(groups[amounts.unread], minlength=len(found))
        frames.append(frame.set_axis(labels))
    return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)


def finished(totals: pd.DataFrame) -> pd.DataFrame:
    """All pieces' totals, with the values of `by` that differ only in letter case as one."""
    counts = totals.groupby("by")["record_count"].sum().sort_values(ascending=False, kind="stable")
    commonest: dict[str, str] = {}
    usual = {it: commonest.setdefault(it.casefold(), it) for it in counts.index}
    if len(commonest) < len(usual):
        grouped = totals.assign(by=totals["by"].map(usual).astype(TEXT)).groupby(_KEYS, sort=False)
        merged = grouped[["record_count", "unread_count"]].sum().reset_index()
        sums = add_up(grouped.ngroup().to_numpy(), totals["total"].to_numpy(), len(merged))
        totals = merged.assign(total=sums)[totals.columns]
    return outputs.with_numbers(totals, dict.fromkeys(totals.columns[len(_KEYS) :], False))


def _breakdown(entities: Entities, by: str | None) -> Strings:
    """Each record's value of `by`, or the year of its date."""
    if by is None:
        return np.full(len(entities.labels), "", object)
    column, profile = entities.records.distinct(by), entities.profiles.get(by)
    if profile is not None and profile.kind is Kind.DATE:
        places, dates = iso_dates(column, profile)
        found: Strings = np.array([it[:4] for it in dates], object)[places]
    else:
        found = np.array([" ".join(it.split()) for it in column.values], object)[column.codes]
    return found
