"""What a system that follows `changes` does."""

import pandas as pd


def check_replay(before, after):
    """Replace the listed entities' rows in each table of one export, and compare with the next.

    Returns the changes as {entity id: "change other_id"}.
    """
    changes = after["changes"].fillna("")
    listed = set(changes["entity_id"])
    assert len(listed) == len(changes)
    differing = set()
    for name in after.keys() - {"changes"}:
        if "entity_id" in after[name]:
            old, new = (
                it[name].drop(columns="confidence", errors="ignore") for it in (before, after)
            )
            kept, taken = old[~old["entity_id"].isin(listed)], new[new["entity_id"].isin(listed)]
            assert _rows(pd.concat([kept, taken])) == _rows(new), name
            at = list(new.columns).index("entity_id")
            differing |= {row[at] for row in {*_rows(old)} ^ {*_rows(new)}}
    assert listed == differing
    return {id: f"{change} {other}".strip() for id, change, other in changes.to_numpy()}


def folder(path):
    """The CSV tables in a folder."""
    return {it.stem: pd.read_csv(it, dtype=str, keep_default_na=False) for it in path.glob("*.csv")}


def _rows(frame):
    return sorted(map(tuple, frame.fillna("").astype(str).to_numpy().tolist()))
