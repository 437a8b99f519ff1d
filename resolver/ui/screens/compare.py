"""Scores against gold, and the entities behind them."""

from functools import partial

import pandas as pd
import streamlit as st

from resolver.core.wording import counted
from resolver.project import About, GoldInfo, Project
from resolver.tables.reading import SUFFIXES
from resolver.ui.screens import entity_table
from resolver.ui.widgets import charts, common, jobs
from resolver.ui.widgets.view import Change, View

_CLUSTERINGS = {
    "proposal": "Proposal, without your decisions",
    "latest run": "Latest run",
    "curated": "Curated, as it stands",
    "joint": "Joint (ours)",
    "first-mention": "First mention",
    "mention-only": "Mention only",
    "gold": "Gold",
}
_GLOSSARY = """
**Precision** falls with wrong merges, **recall** with missed duplicates, and **F1**
balances the two. Only the records that gold covers are scored.

| Metric | What it counts |
| --- | --- |
| Pairwise | Pairs of records that are together. Large entities weigh most. |
| B-cubed | For each record, how much of its entity is right. |
| MUC | The fewest links that join each entity. Lone records do not count. |
| CEAF-m, CEAF-e | The best one-to-one match of entities, by records and by entities. |
| BLANC | Pairs that are together and pairs that are apart, equally. |
| CoNLL | The mean F1 of MUC, B-cubed and CEAF-e. |
"""
_MISTAKES_A_PAGE = 25
_GOLD = About(topic="gold")


def gold(view: View) -> GoldInfo | None:
    """What gold the project has, and the ways to give it some."""
    info = view.project.gold()
    if info is None:
        _choose_gold(view)
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        held = info.held_out_records
        use = (
            f"The model was trained on {info.trained_records:,} of them; "
            + (f"the other {held:,} are held out." if held else "none is held out.")
            if info.trained_records
            else "It is used for scoring only."
        )
        common.muted(
            f"Gold covers {counted(info.records, 'record')} ({info.coverage:.0%}) "
            f"in {common.entities(info.entities)}. {use}"
        )
        view.button(
            "Remove gold", view.project.clear_gold, _GOLD, type="tertiary", icon=":material/delete:"
        )
    for warning in info.warnings:
        st.warning(warning)
    if info.seen_by_run:
        jobs.button(view, "Resolve again without it", view.project.start_resolve, type="primary")
    return info


def scores(view: View, info: GoldInfo) -> None:
    table = _scope(view.project.scores(), "scores")
    pairwise = table[table["metric"] == "pairwise"].set_index("clustering")
    now, before = pairwise.loc["curated"], pairwise.iloc[0]
    for column, (measure, label) in zip(st.columns(3), charts.MEASURES.items(), strict=True):
        gain = round(100 * (now[measure] - before[measure]), 1)
        delta = f"{gain:+} on the proposal" if gain else None
        column.metric(
            f"Pairwise {label if label == 'F1' else label.lower()}",
            f"{now[measure]:.1%}",
            delta,
            border=True,
            height="stretch",
        )
    if info.mixed_entities:
        st.warning(
            "Held-out records are wrongly merged with trained-on ones in "
            f"{common.entities(info.mixed_entities)}. Neither side's scores count those pairs; "
            "Mistakes lists the entities."
        )
    _metric_chart(table)
    with st.expander("What the metrics mean"):
        st.markdown(_GLOSSARY)


def mistakes(view: View, info: GoldInfo) -> None:
    project = view.project
    lists = (
        ("Wrongly merged", project.wrongly_merged, {"gold_entities": "Gold entities in it"}),
        ("Wrongly split", project.wrongly_split, {"gold_id": "Gold entity", "pieces": "Pieces"}),
    )
    for title, fetch, extra in lists:
        key = view.lasting_key(title)
        page = common.paged(fetch, key, _MISTAKES_A_PAGE)
        st.subheader(title, anchor=False)
        if not page.total:
            st.success(f"No entity is {title.lower()}.")
            continue
        common.muted(f"{common.entities(page.total)}. Open one to put it right.")
        entity_table.table(view, page, key, extra, gold="1")
        common.pager(page.total, key, _MISTAKES_A_PAGE)


def threshold(view: View, info: GoldInfo) -> None:
    scope = " on the held-out records" if info.trained_records and info.held_out_records else ""
    common.muted(f"The last run's pairwise scores{scope} at each threshold. The dashes mark yours.")
    points = view.project.threshold_curve()
    chart = charts.curve(points, view.project.settings.threshold)
    common.chart(chart, "Precision, recall and F1 at each threshold")
    view.link("overview", "Make matching stricter or looser")


def sizes(view: View, info: GoldInfo) -> None:
    if info.coverage < 1:
        common.muted(
            f"Both sides count only the {counted(info.records, 'record')} that gold covers."
        )
    chart = charts.sizes(_named(view.project.sizes()))
    common.chart(chart, "Number of entities of each size, beside gold's")


def baselines(view: View, info: GoldInfo) -> None:
    common.muted(
        "The joint model judges a merge by the canonical record that it would make. "
        "“First mention” lets an entity's first record stand for it, and “mention only” "
        "compares records alone."
    )
    if view.summary.has_baselines:
        _metric_chart(_scope(view.project.baseline_scores(), "baselines"))
    label = "Run the baselines again" if view.summary.has_baselines else "Run the baselines"
    jobs.button(view, label, view.project.start_baselines, icon=":material/play_arrow:")


def canonical_values(view: View, info: GoldInfo) -> None:
    if info.has_true_values:
        table = view.ask(Project.canonical_accuracy)
        left, right = st.columns(2, gap="large")
        for column, field, title in (
            (left, "accuracy", "Right, of all values"),
            (right, "disputed_accuracy", "Right, where the records disagree"),
        ):
            chart = charts.bars(table[["attribute", field]], title, ".1%")
            with column:
                common.chart(chart, title)
    common.muted(
        "To score the canonical values, give the true ones: a row for each gold entity, "
        "with its entity_id and any of your columns."
    )
    _upload(view, "True values", view.project.set_true_values)


def training(view: View, info: GoldInfo) -> None:
    st.write(
        "Gold reaches the model only if you train on it here. Some of the gold entities are "
        "held out of training, so that their scores stay honest."
    )
    share = st.slider("Share of the gold entities to train on", 10, 90, 50, 10, "%d%%", width=420)
    train = partial(view.project.start_training, share / 100)
    jobs.button(view, "Train on gold and resolve", train, icon=":material/school:")


def _choose_gold(view: View) -> None:
    left, right = st.columns(2, gap="large", border=True)
    with left:
        st.subheader("From a file", anchor=False)
        common.muted("Two columns, record_id and entity_id. It is used for scoring only.")
        _upload(view, "Gold file", view.project.set_gold)
    with right:
        st.subheader("From a column", anchor=False)
        common.muted("Records with one value in it are one entity. It stops being evidence.")
        column = st.selectbox("Gold column", view.summary.attributes, index=None)
        view.button(
            "Use this column",
            partial(view.project.set_gold_column, column or ""),
            _GOLD,
            disabled=not column,
        )


def _upload(view: View, label: str, change: Change) -> None:
    key = view.key_of(_GOLD, label)

    def load(expected: int) -> None:
        if file := st.session_state[key]:
            change((file.name, file.getvalue()), expected=expected)

    action = view.action(label, load, _GOLD)
    st.file_uploader(label, common.suffixes(SUFFIXES), key=key, on_change=action)


def _scope(table: pd.DataFrame, key: str) -> pd.DataFrame:
    """After training, the scores of the held-out records or of those trained on."""
    scopes = sorted(set(table["scope"]), key=lambda scope: scope != "held out")
    if len(scopes) == 1:
        return table
    scope = st.segmented_control(
        "Scored on",
        scopes,
        default=scopes[0],
        required=True,
        format_func=lambda it: f"Records {it}",
        key=f"scope-{key}",
    )
    if scope != "held out":
        st.warning("The model has seen gold for these records, so their scores flatter it.")
    return table.loc[table["scope"] == str(scope)]


def _named(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(clustering=table["clustering"].replace(_CLUSTERINGS))


def _metric_chart(table: pd.DataFrame) -> None:
    table = table.sort_values("clustering", key=lambda it: it != "curated", kind="stable")
    named = _named(table)
    st.html(charts.legend(named["clustering"]))
    for column, (measure, label) in zip(st.columns(3), charts.MEASURES.items(), strict=True):
        with column:
            common.chart(charts.metrics(named, measure), f"{label} for every metric")
