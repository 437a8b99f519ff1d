"""Records and entities side by side, with their differences marked."""

from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from typing import Any

import pandas as pd
import streamlit as st

from resolver.core.wording import counted
from resolver.project import Entity, Page, Reason
from resolver.text.columns import holds_mentions
from resolver.ui.widgets import charts, common
from resolver.ui.widgets.common import percent, pill, tone
from resolver.ui.widgets.markup import Html, difference, join, looks_different, shorten, tag

_CANONICAL_STYLE = "background-color: #e6f7f3; color: #134e4a; font-weight: 600"
_DIFFERENT_STYLE = "background-color: #fef3c7"
_CARRIED_STYLE = "color: #5b6b80"
_OUTSIDER_STYLE = "background-color: #fee2e2; color: #991b1b"
_LONGEST_CELL = 400
_EXCERPT = 20


def facts(entity: Entity) -> Html:
    """An entity's id, size, confidence and status."""
    pills = [pill(entity.id), pill(counted(entity.size, "record"))]
    if entity.confirmed:
        pills.append(pill("Confirmed", "good"))
    else:
        pills.append(pill(f"{percent(entity.confidence)} sure", tone(entity.confidence)))
    if entity.flagged:
        pills.append(pill("Flagged", "doubt"))
    return join([*pills, tag("span", entity.note or "", kind="ec-muted")])


def totals(entity: Entity, names: Sequence[str]) -> None:
    """An entity's totals, each with the amounts that could not be read, and a party's dates."""
    pills = []
    for name in (it for it in names if entity.canonical[it] or entity.figures.get(f"unread_{it}")):
        total, currency = entity.canonical[name] or "none", entity.figures.get(f"currency_{name}")
        total += f" {currency}" * bool(currency and currency not in total)
        pills.append(pill(f"Total {shorten(name, 40)}: {total}", "good"))
        if unread := entity.figures.get(f"unread_{name}"):
            pills.append(pill(f"{counted(unread, 'amount')} not read", "bad"))
    if first := entity.figures.get("first_date"):
        pills.append(pill(" to ".join(dict.fromkeys([first, entity.figures["last_date"]]))))
    if pills:
        st.html(tag("div", *pills))


def title(entity: Entity, element: str, kind: str) -> Html:
    """An entity's label above its facts."""
    label = tag(element, entity.label or "An entity with no values", kind=kind)
    return tag("div", label, facts(entity), kind="ec-heading")


def cluster(entity: Entity, near: Page | None = None, carried: Collection[str] = ()) -> Html:
    """The canonical record above its records, and below them any entity that it may belong with.

    Columns that all of the records leave blank are left out.
    """
    columns, canonical = _filled(entity, carried, near), entity.canonical
    excerpts = _excerpts(entity.records.values)

    def row(title: str, values: Mapping[Any, str], kind: str = "") -> Html:
        cells = (_cell(values[it], canonical[it] or None, it in carried) for it in columns)
        return tag("tr", tag("th", title), *cells, kind=kind)

    rows = [tag("tr", *(tag("th", shorten(column, 40)) for column in ["Record", *columns]))]
    ids: list[str] = [shorten(it, 40) for it in entity.records.rows["record_id"]]
    if excerpts is not None:
        ids = [join([before, tag("b", mention), after]) for before, mention, after in excerpts]
    if entity.size == 1 and not entity.pins:
        rows.append(row(ids[0], entity.records.values.to_dict("records")[0], "canonical"))
    else:
        rows.append(row("Canonical", canonical, "canonical"))
        rows += map(row, ids, entity.records.values.to_dict("records"))
    if near is not None:
        title = f"Not merged: {near.rows['entity_id'].iloc[0]}"
        rows.append(row(title, near.values.to_dict("records")[0], "near"))
    return tag("div", tag("table", *rows, kind="ec-table wide"), kind="ec-scroll")


def pick(
    entity: Entity, key: str, gold: pd.DataFrame | None = None, carried: Collection[str] = ()
) -> list[str]:
    """The same as a table with tick boxes; returns the ids of the ticked records."""
    columns, rows = _filled(entity, carried), entity.records.rows
    ours = {
        "Record": ["Canonical", *rows["record_id"]],
        "Sure": ["", *map(percent, rows["confidence"])],
    }
    if gold is not None:
        gold = gold.loc[rows["record_id"]]
        ours["Gold"] = ["", *gold["gold_id"].mask(gold["outsider"], "≠ " + gold["gold_id"])]
    if (excerpts := _excerpts(entity.records.values)) is not None:
        ours["In the text"] = ["", *("{}[{}]{}".format(*it) for it in excerpts)]
    theirs = {it: [entity.canonical[it], *entity.records.values[it]] for it in columns}
    sources = {"Source": ["", *rows["source"]]} if rows["source"].astype(bool).any() else {}
    frame, config = _numbered(ours, theirs, sources)
    config["c0"] = st.column_config.Column("Record", pinned=True)
    styles = pd.DataFrame("", index=frame.index, columns=frame.columns)
    styles.iloc[0] = _CANONICAL_STYLE
    for place, (name, (canonical, *cells)) in enumerate(theirs.items(), len(ours)):
        marks = [
            _CARRIED_STYLE if name in carried else _DIFFERENT_STYLE * looks_different(it, canonical)
            for it in cells
        ]
        styles[f"c{place}"] = [_CANONICAL_STYLE, *marks]
    if gold is not None:
        styles.loc[[False, *gold["outsider"]], ["c0", "c1", "c2"]] = _OUTSIDER_STYLE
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


def entity_table(
    page: Page, key: str, extra: Mapping[str, str] | None = None, carried: Collection[str] = ()
) -> list[str]:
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
        "Status": list(
            rows["status"].mask(rows["confirmed"] & rows["flagged"], "confirmed, flagged")
        ),
    }
    values = page.values
    filled = sorted((it for it in values if values[it].ne("").any()), key=carried.__contains__)
    frame, config = _numbered(ours, {str(it): list(values[it]) for it in filled})

    def open_entity() -> None:
        st.session_state["opened"] = ids[st.session_state[f"{key}-open"].row]

    config["c0"] = st.column_config.ButtonColumn(
        "", key=f"{key}-open", on_click=open_entity, pinned=True, width=70
    )
    for label in ("Sure", "Disagreement"):
        config[f"c{list(ours).index(label)}"] = st.column_config.ProgressColumn(
            label, format="percent", min_value=0, max_value=1, width=120, step=0.01
        )
    return [ids[row] for row in common.selected(frame, key, 16, column_config=config)]


def side_by_side(
    titles: Sequence[str], values: pd.DataFrame, short: bool = False, carried: Collection[str] = ()
) -> Html:
    """One column for each row of `values`, with what is compared and filled in all at the top.

    Two rows are compared, also when a third shows their merger. A `short` table scrolls.
    """
    rows = [tag("tr", tag("th"), *(tag("th", title) for title in titles))]
    columns = {column: list(values[column]) for column in values.columns}
    for column, cells in sorted(columns.items(), key=lambda it: (it[0] in carried, not all(it[1]))):
        if any(cells):
            others: list[str | None] = [None] * len(cells)
            if len(cells) in (2, 3) and all(cells[:2]):
                others[:2] = cells[1], cells[0]
            shown = map(_cell, cells, others, repeat(column in carried))
            rows.append(tag("tr", tag("th", shorten(column, 40)), *shown))
    frame = "ec-scroll short" if short else "ec-scroll"
    return tag("div", tag("table", *rows, kind="ec-table even"), kind=frame)


def against_first(titles: Sequence[str], values: pd.DataFrame, carried: Collection[str]) -> Html:
    """One column for each row of `values`, marked where it differs from the first."""
    rows = [tag("tr", tag("th"), *(tag("th", title) for title in titles))]
    for column in sorted(values.columns, key=carried.__contains__):
        first, *others = values[column]
        if first or any(others):
            cells = [_cell(it, first or None, column in carried) for it in (first, *others)]
            rows.append(tag("tr", tag("th", shorten(column, 40)), *cells))
    return tag("div", tag("table", *rows, kind="ec-table even candidates"), kind="ec-scroll short")


def explanation(reason: Reason) -> None:
    """One sentence on why records are together or apart, and each column's share in it."""
    likelihood(reason)
    st.text(reason.sentence)
    grounds(reason)


def likelihood(reason: Reason) -> None:
    if reason.probability is not None:
        likely = f"{percent(reason.probability)} likely the same"
        st.html(pill(likely, tone(reason.probability)))


def grounds(reason: Reason) -> None:
    """The decisions that apply, and the chart of each column's share."""
    for decision in reason.decisions:
        common.muted(f"Your decision: {decision}")
    if any(reason.shares.values()):
        alt = "Each column's weight for or against a match"
        common.chart(charts.evidence(reason.shares), alt)


def _filled(entity: Entity, carried: Collection[str], near: Page | None = None) -> list[str]:
    """The columns with a value. A screen shows few, so the compared that differ most are first."""
    cells = pd.concat([entity.records.values, *([near.values] if near else [])])
    differing = {
        name: sum(looks_different(cell, value) for cell in list(cells[name])) if value else 0
        for name, value in entity.canonical.items()
        if value or cells[name].ne("").any()
    }
    return sorted(differing, key=lambda name: 1 if name in carried else -differing[name])


def _cell(value: str, other: str | None = None, carried: bool = False) -> Html:
    if not value:
        return tag("td", "–", kind="blank")
    value = value.strip()
    shown = shorten(value, _LONGEST_CELL)
    if carried:
        return tag("td", tag("div", shown), kind="carried")
    return tag("td", tag("div", shown if other is None else difference(value, other)))


def _numbered(*groups: Mapping[str, Sequence[Any]]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A frame whose columns are numbered and only labelled, so that no user's name can clash."""
    columns = [column for group in groups for column in group.items()]
    frame = pd.DataFrame({f"c{n}": cells for n, (_, cells) in enumerate(columns)})
    return frame, {
        f"c{n}": st.column_config.Column(label, width=_width(cells))
        for n, (label, cells) in enumerate(columns)
    }


def _width(cells: Sequence[Any]) -> int | None:
    """One long value may not push the other columns out of sight."""
    return 340 if any(len(str(cell)) > 52 for cell in cells) else None


def _excerpts(records: pd.DataFrame) -> list[tuple[str, str, str]] | None:
    """Each mention with the words before and after it; None if these are not mentions."""
    if not holds_mentions(list(records.columns)):
        return None
    found = []
    for mention in records.to_dict("records"):
        sentence, start, end = mention["sentence"], int(mention["start"]), int(mention["end"])
        before = shorten(sentence[:start][::-1], _EXCERPT)[::-1]
        found.append((before, sentence[start:end], shorten(sentence[end:], _EXCERPT)))
    return found
