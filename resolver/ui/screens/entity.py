"""One entity: its records, why they are together, and what else is near."""

from functools import partial

import pandas as pd
import streamlit as st

from resolver.core.wording import counted, listed
from resolver.errors import InputError
from resolver.project import About, Entity, Project
from resolver.ui.screens import edits, names
from resolver.ui.screens.goals import spellings
from resolver.ui.widgets import changes, charts, common, notices, records, removal
from resolver.ui.widgets.common import pill
from resolver.ui.widgets.markup import plain, shorten
from resolver.ui.widgets.view import View

_RECORDS_A_PAGE = 100
_HEAT_MAP_RECORDS = 30


def current(view: View) -> Entity:
    """The entity in the address, or its successor. With none there, the most doubtful one."""
    wanted = st.query_params.get("entity") or _next_doubtful(view)
    try:
        entity_id = view.project.successor(wanted or "")
    except InputError as error:
        st.title("One entity")
        st.info(plain(error) if wanted else "No entity is waiting to be checked.")
        view.link("entities", "Browse the entities")
        st.stop()
    if entity_id != wanted:
        st.toast(plain(f"{wanted} is now part of {entity_id}."))
    if st.query_params.get("entity") != entity_id:
        st.query_params["entity"] = entity_id
    _seen(view).add(entity_id)
    start = common.offset(_pages(view, entity_id), _RECORDS_A_PAGE)
    return view.ask(Project.entity, entity_id, offset=start, limit=_RECORDS_A_PAGE)


def by_spelling(view: View) -> bool:
    """Whether an entity is shown as its spellings. Gold is about single records."""
    return view.summary.spelled is not None and "gold" not in st.query_params


def header(view: View, entity: Entity) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(records.title(entity, "h1", "ec-title"))
        edits.status_buttons(view, entity)
        following = _next_doubtful(view)
        icon = ":material/arrow_forward:"
        if st.button("Next doubtful", icon=icon, icon_position="right", disabled=not following):
            view.go("entity", entity=following or "")


def members(view: View, entity: Entity) -> None:
    """The records under their canonical record, and the ways to regroup them."""
    with st.container():
        changes.walk(view, entity)
        removal.review(view, entity)
        if (gold := _gold(view, entity)) is None:
            _suggestion(view, entity)
    if by_spelling(view):
        spellings.members(view, entity)
        return
    pages, about = _pages(view, entity.id), About((entity.id,))
    rows = common.rows_key(entity.records.rows["record_id"])
    ticked = records.pick(entity, f"{pages}-{rows}", gold, view.summary.carried)
    common.pager(entity.size, pages, _RECORDS_A_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        view.dialog_button(
            f"Take out {counted(len(ticked), 'record')}" if ticked else "Take out",
            partial(edits.split, view, ticked),
            about,
            icon=":material/call_split:",
            disabled=not 0 < len(ticked) < entity.size,
        )
        if view.summary.is_text:
            names.split_button(view, entity)
        suggested = partial(edits.suggested_split, view, entity.id)
        view.dialog_button(
            "Suggest a split",
            suggested,
            about,
            icon=":material/alt_route:",
            disabled=entity.size == 1,
        )
        view.dialog_button(
            "Move to…",
            partial(edits.move, view, ticked, entity.id),
            about,
            icon=":material/move_down:",
            disabled=not ticked,
        )
        merge = partial(edits.merge_with, view, entity.id)
        view.dialog_button("Merge with…", merge, about, icon=":material/merge:")
        removal.remove_button(view, entity, ticked)
        common.muted("Tick the records that do not belong. Yellow differs from the top row.")


def rows(view: View, entity: Entity) -> None:
    """The records behind an entity's spellings, to look at or to remove."""
    ids, pages = entity.records.rows["record_id"], _pages(view, entity.id)
    event = st.dataframe(
        entity.records.values[view.columns].set_axis(ids).rename_axis(None),
        key=f"{pages}-rows-{common.rows_key(ids)}",
        on_select="rerun",
        selection_mode="multi-row",
        height="content" if len(ids) <= 10 else 360,
    )
    common.pager(entity.size, pages, _RECORDS_A_PAGE)
    removal.remove_button(view, entity, ids.iloc[event.selection.rows].tolist())


def reasons(view: View, entity: Entity) -> None:
    """Why a record is in this entity, or how it compares with any other record."""
    ids = list(entity.records.rows["record_id"])
    left, right = st.columns(2, gap="large")
    record = left.selectbox("Record", ids, key=view.lasting_key(entity.id, "why"))
    other = right.selectbox(
        "Compared with",
        [it for it in ids if it != record],
        index=None,
        placeholder="The rest of this entity; or type any record's id",
        accept_new_options=True,
        key=view.lasting_key(entity.id, record, "against"),
    )
    with notices.shown():
        project = view.project
        reason = project.explain(record, other) if other else project.why(record)
        values = project.records([record, other] if other else [record]).values
        values = values[list(entity.canonical)]
        if not other:
            values = pd.concat([values, pd.DataFrame([entity.canonical])])
        titles = [record, other or "Canonical"]
        left.html(records.side_by_side(titles, values, carried=view.summary.carried))
        with right:
            records.explanation(reason)


def similarity(view: View, entity: Entity) -> None:
    if entity.size == 1:
        st.info("This entity has one record, so there is nothing to compare.")
        return
    part = f" These are the {_HEAT_MAP_RECORDS} least sure." * (entity.size > _HEAT_MAP_RECORDS)
    common.muted(
        "How likely each two records are the same, judged as a pair. "
        f"An orange row does not belong; two green blocks are two entities.{part}"
    )
    pairs = view.ask(Project.similarity, entity.id, _HEAT_MAP_RECORDS)
    common.chart(charts.heat_map(pairs), "Similarity of each two records", stretch=False)


def nearest(view: View, entity: Entity) -> None:
    page = view.ask(Project.nearest, entity.id)
    if not page.total:
        st.info("No other entity resembles this one. “Merge with…” searches them all.")
        return
    rows = {row["entity_id"]: row for row in page.rows.to_dict("records")}
    other = st.radio(
        "The most similar first",
        list(rows),
        format_func=lambda it: plain(
            f"{it} · {shorten(rows[it]['label'])} · {counted(rows[it]['record_count'], 'record')}"
        ),
        key=view.lasting_key(entity.id, "nearest", common.rows_key(rows)),
    )
    left, right = st.columns(2, gap="large")
    values = pd.concat(
        [pd.DataFrame([entity.canonical]), page.values.iloc[[list(rows).index(other)]]]
    )
    titles = [f"{entity.id} (this one)", other]
    left.html(records.side_by_side(titles, values, carried=view.summary.carried))
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            merge = partial(edits.merge, view, [entity.id, other])
            view.dialog_button(
                "Merge these two", merge, About((entity.id, other)), icon=":material/merge:"
            )
            view.link("entity", plain(f"Open {other}"), entity=other)
        if rows[other]["kept_apart"]:
            st.html(pill(f"Kept apart by {rows[other]['kept_apart']}", "doubt"))
        records.explanation(view.project.explain_entities(entity.id, other))


def _pages(view: View, entity_id: str) -> str:
    return view.key_of(About((entity_id,)), "records")


def _gold(view: View, entity: Entity) -> pd.DataFrame | None:
    """What gold says of the records. It is shown only on the way from the comparison with gold."""
    if "gold" not in st.query_params or not view.summary.has_gold:
        return None
    gold = view.ask(Project.gold_of, entity.id)
    outsiders = list(gold["record_id"][gold["outsider"]])
    others = list(dict.fromkeys(gold["elsewhere"][~gold["outsider"]].explode().dropna()))
    if outsiders:
        with st.container(horizontal=True, vertical_alignment="center"):
            homes = list(gold["gold_id"][gold["outsider"]])
            where = "other entities" if len(set(homes)) > 1 else "another entity"
            st.warning(plain(f"Gold puts these in {where}: {listed(outsiders)}."))
            split = partial(edits.split, view, outsiders, groups=homes)
            view.dialog_button("Take them out", split, About((entity.id,)))
    if others:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"By gold, more of its records are in {listed(others)}.")
            view.link("entity", f"Open {others[0]}", entity=others[0], gold="1")
    if not (outsiders or others):
        st.success("Gold finds no mistake here.")
    view.link("compare", "Back to the comparison")
    return gold.set_index("record_id")


def _suggestion(view: View, entity: Entity) -> None:
    """Point out a split or a merge, if there is real doubt."""
    if odd := _outliers(view, entity):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(f"This may be two entities. The odd ones out: {listed(odd)}."))
            view.dialog_button(
                "See the suggested split", partial(edits.split, view, odd), About((entity.id,))
            )
    elif (near := edits.likely_partner(view, entity)) is not None:
        other = near.rows.iloc[0]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(plain(f"This may belong with {other['entity_id']}: {other['label']}"))
            merge = partial(edits.merge, view, [entity.id, other["entity_id"]])
            view.dialog_button(
                "See the suggested merge", merge, About((entity.id, other["entity_id"]))
            )


def _outliers(view: View, entity: Entity) -> list[str]:
    """The suggested split, if its two sides are unalike."""
    if entity.confirmed or entity.confidence >= common.SURE or not view.content.outliers:
        return []
    if view.summary.spelled:  # Each spelling is shown with how sure it is.
        return []
    odd = view.ask(Project.suggest_split, entity.id)
    staying = [it for it in entity.records.rows["record_id"] if it not in odd]
    across = view.ask(Project.explain, odd[0], staying[-1]).probability if odd and staying else None
    return odd if across is not None and across < common.DOUBTFUL else []


def _seen(view: View) -> set[str]:
    seen: set[str] = st.session_state.setdefault(view.lasting_key("seen"), set())
    return seen


def _next_doubtful(view: View) -> str | None:
    """The most doubtful entity that has not been opened in this tab."""
    return view.project.next_doubtful(_seen(view))
