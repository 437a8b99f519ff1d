"""Records and entities side by side, with their differences marked."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from resolver.project import Entity, Page, Reason
from resolver.tables.wording import counted
from resolver.ui import charts, widgets
from resolver.ui.markup import Html, difference, join, shorten, tag
from resolver.ui.widgets import percent, pill, tone

_CANONICAL_STYLE = "background-color: #e6f7f3; color: #134e4a; font-weight: 600"
_DIFFERENT_STYLE = "background-color: #fef3c7"
_STATUS_TONES = {"confirmed": "good", "flagged": "doubt"}
_LONGEST_CELL = 400


def facts(entity: Entity) -> Html:
    """An entity's id, size, confidence and status."""
    pills = [pill(entity.id), pill(counted(entity.size, "record"))]
    if entity.status != "confirmed":
        pills.append(pill(f"{percent(entity.confidence)} sure", tone(entity.confidence)))
    if entity.status != "new":
        pills.append(pill(entity.status.capitalize(), _STATUS_TONES[entity.status]))
    return join([*pills, tag("span", entity.note or "", kind="ec-muted")])


def name(entity: Entity) -> str:
    return shorten(entity.label or "An entity with no values", 110)


def cluster(entity: Entity) -> Html:
    """The canonical record above its records, without the columns that all of them leave blank."""
    columns = _filled(entity)
    rows = [
        tag("tr", *(tag("th", shorten(column, 40)) for column in ["Record", *columns])),
        tag(
            "tr",
            tag("th", "Canonical"),
            *(_cell(entity.canonical[column]) for column in columns),
            kind="canonical",
        ),
    ]
    records = entity.records
    for row, record in enumerate(records.rows["record_id"]):
        values, differs = records.values.iloc[row], entity.differs.iloc[row]
        cells = [_cell(values[it], entity.canonical[it] if differs[it] else None) for it in columns]
        rows.append(tag("tr", tag("th", shorten(record, 40)), *cells))
    return tag("div", tag("table", *rows, kind="ec-table wide"), kind="ec-scroll")


def pick(entity: Entity, key: str) -> list[str]:
    """The same as a table with tick boxes; returns the ids of the ticked records."""
    columns, rows = _filled(entity), entity.records.rows
    ours = {
        "Record": ["Canonical", *rows["record_id"]],
        "Sure": ["", *map(percent, rows["confidence"])],
    }
    theirs = {it: [entity.canonical[it], *entity.records.values[it]] for it in columns}
    sources = {"Source": ["", *rows["source"]]} if rows["source"].astype(bool).any() else {}
    frame, config = _numbered(ours, theirs, sources)
    config["c0"] = st.column_config.Column("Record", pinned=True)
    styles = pd.DataFrame("", index=frame.index, columns=frame.columns)
    styles.iloc[0] = _CANONICAL_STYLE
    marks = entity.differs[columns].map(lambda differs: _DIFFERENT_STYLE if differs else "")
    styles.iloc[1:, len(ours) : len(ours) + len(columns)] = marks.to_numpy()
    styled = frame.style.apply(lambda _: styles, axis=None)
    event = st.dataframe(
        styled,
        key=key,
        on_select="rerun",
        selection_mode="multi-row",
        hide_index=True,
        column_config=config,
        height="content" if len(frame) <= 13 else 460,
    )
    return [rows["record_id"].iloc[row - 1] for row in event.selection.rows if row > 0]


def entity_table(page: Page, key: str, extra: Mapping[str, str] | None = None) -> list[str]:
    """A page of entities with an Open button each; returns the ids of the ticked ones.

    A click leaves the entity's id under `opened` in the session.
    """
    rows = page.rows
    ids = list(rows["entity_id"])
    ours = {
        "": ["Open"] * len(ids),
        "Entity": ids,
        **{label: list(rows[column]) for column, label in (extra or {}).items()},
        "Records": list(rows["record_count"]),
        "Sure": list(rows["confidence"]),
        "Disagreement": list(rows["disagreement"]),
        "Status": list(rows["status"]),
    }
    values = page.values
    frame, config = _numbered(
        ours, {it: list(values[it]) for it in values.columns if values[it].ne("").any()}
    )

    def open_entity() -> None:
        st.session_state["opened"] = ids[st.session_state[f"{key}-open"].row]

    config["c0"] = st.column_config.ButtonColumn(
        "", key=f"{key}-open", on_click=open_entity, pinned=True, width=70
    )
    for label in ("Sure", "Disagreement"):
        config[f"c{list(ours).index(label)}"] = st.column_config.ProgressColumn(
            label, format="percent", min_value=0, max_value=1, width=120, step=0.01
        )
    return [ids[row] for row in widgets.selected(frame, key, 16, column_config=config)]


def side_by_side(titles: Sequence[str], values: pd.DataFrame) -> Html:
    """One column for each row of `values`. Two rows have their differences marked."""
    rows = [tag("tr", tag("th"), *(tag("th", title) for title in titles))]
    for column in values:
        cells = list(values[column])
        if any(cells):
            compared = len(cells) == 2 and all(cells)
            others = reversed(cells) if compared else [None] * len(cells)
            rows.append(tag("tr", tag("th", shorten(str(column), 40)), *map(_cell, cells, others)))
    return tag("div", tag("table", *rows, kind="ec-table"), kind="ec-scroll")


def explanation(reason: Reason, key: str) -> None:
    """One sentence on why records are together or apart, and each column's share in it."""
    if reason.probability is not None:
        likely = f"{percent(reason.probability)} likely the same"
        st.html(pill(likely, tone(reason.probability)))
    st.text(reason.sentence)
    for decision in reason.decisions:
        widgets.muted(f"Your decision: {decision}")
    if any(reason.shares.values()):
        alt = "Each column's weight for or against a match"
        st.altair_chart(charts.evidence(reason.shares), width="stretch", key=key, alt=alt)


def _filled(entity: Entity) -> list[str]:
    values = entity.records.values
    return [it for it, value in entity.canonical.items() if value or values[it].ne("").any()]


def _cell(value: str, other: str | None = None) -> Html:
    if not value:
        return tag("td", "–", kind="blank")
    shown = shorten(value, _LONGEST_CELL)
    title = shown if len(shown) > 40 else ""
    return tag("td", shown if other is None else difference(value, other), title=title)


def _numbered(*groups: Mapping[str, Sequence[Any]]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A frame whose columns are numbered and only labelled, so that no user's name can clash."""
    columns = [column for group in groups for column in group.items()]
    frame = pd.DataFrame({f"c{n}": cells for n, (_, cells) in enumerate(columns)})
    return frame, {f"c{n}": st.column_config.Column(label) for n, (label, _) in enumerate(columns)}
