"""The tables of the report."""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

import numpy as np
import pandas as pd

from resolver.core.wording import counted
from resolver.project.goals.matches import match_counts
from resolver.project.store.clustering import evenly
from resolver.project.store.keys import Key
from resolver.project.store.state import State
from resolver.project.views import browsing, naming, overview
from resolver.project.views.overview import Summary
from resolver.project.views.sources import source_figures
from resolver.settings import Settings

LISTED_ENTITIES, LISTED_DECISIONS = 10, 500
_SPELLINGS, _SAMPLED = 4, 50
_EDITIONS = ("create", "add", "refresh", "remove")
_NO_DECISIONS = (*_EDITIONS, "resolve", "baselines", "undo", "redo", "rename", "check", "export")
_KINDS = {
    "Answers": ("answer", "settle"),
    "Judgements in checks": ("judge",),
    "Merges, splits and moves": ("merge", "split", "move"),
    "Confirmations": ("confirm",),
}


class Table(NamedTuple):
    """`total` is the number of rows before any were left out."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    total: int = 0


def standing_log(state: State) -> pd.DataFrame:
    """The lines of the log that were not undone, the latest first."""
    log = overview.log(state)
    return log[~log["undone"]].assign(when=log["when"].str[:16].str.replace("T", " "))


def counts(state: State, summary: Summary) -> dict[str, int]:
    found = {
        "mentions" if summary.is_text else "records": summary.records,
        "entities": summary.entities,
        "entities of several": summary.merged,
    }
    if summary.reference is not None:
        matches = match_counts(state)
        found |= {"rows matched": matches.matched, "unmatched": matches.records - matches.matched}
    return found | {"confirmed": summary.confirmed, "flagged": summary.flagged}


def sources(state: State) -> Table:
    if column := state.content.document_column:
        sizes = state.column(column).value_counts(sort=False)
        return Table(["Document", "Mentions"], list(sizes.items())[:LISTED_DECISIONS], len(sizes))
    if not overview.source_names(state):
        return Table([], [])
    found = source_figures(state).counts
    headers = [str(it).replace("_", " ").capitalize() for it in found.columns]
    return Table(headers, found.to_numpy(object)[:LISTED_DECISIONS].tolist(), len(found))


def editions(log: pd.DataFrame) -> Table:
    """How the records came and went."""
    return _steps(log[log["action"].isin(_EDITIONS)])


def decisions(log: pd.DataFrame) -> Table:
    return _steps(log[~log["action"].isin(_NO_DECISIONS)])


def curators(log: pd.DataFrame) -> Table:
    """How many decisions of each kind each person made."""
    rows = []
    for who, own in log[~log["action"].isin(_NO_DECISIONS)].groupby("who")["action"]:
        found = [int(own.isin(actions).sum()) for actions in _KINDS.values()]
        rows.append([who, *found, len(own) - sum(found)])
    return Table(["Who", *_KINDS, "Other"], rows)


def columns(state: State) -> Table:
    if state.content.is_text:
        return Table([], [])
    rows = [(it.name, it.kind.value, _use(it.evidence, it.paired_with)) for it in state.profiles]
    named = {"record id": state.layout.id_column, "source": state.layout.source_column}
    rows = [(name, "", use) for use, name in named.items() if name] + rows
    return Table(["Column", "Read as", "Use"], rows)


def settings(state: State) -> Table:
    """The threshold, and whatever else is not as by default, by its key in a settings file."""
    rows: list[tuple[str, object]] = [("threshold", state.settings.threshold)]
    if not state.content.is_text:
        rows += _changed(state.settings, Settings(), ("threshold", "columns"))
        for name, column in state.settings.columns.items():
            rows += [(f"{name}: {key}", it) for key, it in _changed(column, type(column)())]
        rows.append(("model", "the project's own" if state.part(Key.MODEL) else "the default"))
    if state.part(Key.ALIASES):
        rows.append(("aliases", "the project's own"))
    return Table(["Setting", "Value"], rows)


def entities(state: State, sort: str) -> Table:
    """The largest entities of several records, or the most doubtful that are not confirmed."""
    page = browsing.browse(state, min_size=1 + (sort == "size"), sort=sort, limit=LISTED_ENTITIES)
    shown = page.rows if sort == "size" else page.rows[page.rows["confidence"] < 1]
    rows = [
        (
            it["entity_id"],
            it["label"],
            it["record_count"],
            "confirmed" if it["confirmed"] else _confidence(it["confidence"]),
            _spellings(state, it["entity_id"], it["label"]),
        )
        for it in shown.to_dict("records")
    ]
    return Table(["Entity", "Name", "Records", "Confidence", "Also written"], rows)


def _steps(log: pd.DataFrame) -> Table:
    rows = log[["step", "when", "who", "summary"]].head(LISTED_DECISIONS).to_numpy(object).tolist()
    return Table(["Step", "When (UTC)", "Who", "What"], rows, len(log))


def _use(compared: bool, paired_with: str | None) -> str:
    return f"as {paired_with}" if paired_with else "compared" if compared else "carried along"


def _changed(given: object, usual: object, besides: Sequence[str] = ()) -> list[tuple[str, str]]:
    values = {it.name: getattr(given, it.name) for it in fields(given)}  # type: ignore[arg-type]
    return [
        (name, _worded(value))
        for name, value in values.items()
        if name not in besides and value != getattr(usual, name)
    ]


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{theirs} as {ours}" for theirs, ours in value.items())
    if isinstance(value, tuple):
        items = (f"({_worded(it)})" if isinstance(it, tuple) else str(it) for it in value)
        return ", ".join(items) or "none"
    return str(value)


def _confidence(share: float) -> str:
    return "" if np.isnan(share) else f"{int(100 * share)} %"


def _spellings(state: State, entity_id: str, label: str) -> str:
    """How a sample of an entity's records differ from its name."""
    rows = evenly(state.clustering.members([state.entity_number(entity_id)]), _SAMPLED)
    values = browsing.records_page(state, rows, len(rows)).values
    labels = values["mention"] if state.content.is_text else naming.labels(state, values)
    others = [it for it in dict.fromkeys(labels) if it != label]
    more = f" · {counted(len(others) - _SPELLINGS, 'other')}" * (len(others) > _SPELLINGS)
    return " · ".join(others[:_SPELLINGS]) + more
