"""Two jobs of matching names to a reference list, counted link by link."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import MORE
from resolver.pipeline import run
from resolver.settings import Settings
from resolver.tables.records import Records

ALIASES = r"\s*(?:;|\|| ::: |\n)\s*"


def listed_names(data: Path) -> str:
    """How many of the names that stand word for word in exactly one row are linked to it."""
    public = next(it for it in MORE if it.name == "screening_un")
    records, _ = public.load(data)
    labels = run(records, public.settings, model=public.model()).labels
    cells, listed = records.cells.reset_index(drop=True), records.sources == public.reference
    names = cells.loc[listed, ["name", "aliases", "original_script"]].stack().droplevel(1)
    held = names.str.split(ALIASES, regex=True).explode().rename("name").reset_index()
    rows = held.drop_duplicates().drop_duplicates("name", keep=False).set_index("name")["index"]
    asked = cells["name"][~listed].map(rows).dropna().astype(int)
    linked = np.count_nonzero(labels[asked.index] == labels[asked])
    return f"{public.name}: {linked} of {len(asked)} names that stand in one row are linked to it"


def older_names(data: Path) -> str:
    """Companies under their older names against today's list, with the shipped weights."""
    reference, messy, gold = (
        pd.read_csv(data / "jobs" / f"{name}.csv", dtype=str, keep_default_na=False)
        for name in ("reference", "messy", "messy_gold")
    )
    both = pd.concat([reference.assign(source="list"), messy.assign(source="messy")])
    records = Records.from_frame(both.reset_index(drop=True), id="id", source="source")
    labels = run(records, Settings(reference="list")).labels
    row = pd.Series(reference["id"].to_numpy(), labels[: len(reference)])
    found = pd.Series(labels[len(reference) :], messy["id"]).map(row)
    true = gold.set_index("id")["Symbol"][messy["id"]]
    right, wrong = (found == true).sum(), (found.notna() & (found != true)).sum()
    return f"messy.csv: {right} of {true.isin(row).sum()} are right, and {wrong} wrong"


def report(data: Path) -> None:
    print(listed_names(data), older_names(data), "", sep="\n")
