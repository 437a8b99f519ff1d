"""Altair charts of small, already aggregated frames.

Users' text is only ever a value in the data, never a field name or an expression.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Any

import altair as alt
import pandas as pd
from altair.utils.schemapi import disable_debug_mode
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from resolver.ui.widgets.markup import Html, shorten, tag

TEAL, AMBER, INDIGO, GREY = "#0f766e", "#d97706", "#6366f1", "#94a3b8"
INK = "#475569"
METRICS = {
    "pairwise": "Pairwise",
    "bcubed": "B-cubed",
    "muc": "MUC",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "blanc": "BLANC",
    "conll": "CoNLL",
}
MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
SIZE_BINS = {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6–10": 10, "11–20": 20, "21–50": 50}
LARGEST_BIN = "over 50"
_ROW = 26

VALIDATE = False
"""Checking a chart against the schema costs more than the rest of its page, so only tests do."""
disable_debug_mode()  # Or Altair would check each part as it is built.

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.HConcatChart | dict[str, Any]


def candidates(table: pd.DataFrame) -> Chart:
    """Each candidate's count beside its average edit distance: `value, count, distance, chosen`."""
    names = [
        f"{rank}. {shorten(value.strip(), 44)}" for rank, value in enumerate(table["value"], 1)
    ]
    data = table.assign(
        candidate=names, outcome=table["chosen"].map({True: "Chosen", False: "Other"})
    )
    room = {it: 1.25 * (float(data[it].max()) or 1) for it in ("count", "distance")}
    params = [{"name": f"{field}_room", "value": most} for field, most in room.items()]
    return deepcopy(_candidate_bars()) | {"datasets": {"candidates": data}, "params": params}


@cache
def _candidate_bars() -> dict[str, Any]:
    """Built once: every click on an entity's page draws it, and Altair is slow to nest charts."""
    base = alt.Chart().encode(
        tooltip=[
            alt.Tooltip("value:N", title="Value"),
            alt.Tooltip("count:Q", title="Records"),
            alt.Tooltip("distance:Q", title="Average edit distance", format=".2f"),
        ]
    )
    colour = alt.Color("outcome:N", legend=None).scale(
        domain=["Chosen", "Other"], range=[TEAL, GREY]
    )

    def panel(field: str, title: str, number: str, labels: bool) -> alt.LayerChart:
        axis = alt.Axis(labels=labels, labelLimit=300, labelOverlap=False)
        placed = base.encode(
            y=alt.Y("candidate:N", sort=None, title=None, axis=axis),
            x=alt.X(f"{field}:Q", title=title, axis=alt.Axis(labels=False, grid=False)).scale(
                domain=[0, alt.ExprRef(f"{field}_room")]
            ),
        )
        bars = placed.mark_bar(cornerRadiusEnd=3).encode(color=colour)
        figures = placed.mark_text(align="left", dx=4).encode(
            text=alt.Text(f"{field}:Q", format=number)
        )
        return alt.LayerChart(layer=[bars, figures], width=150, height=alt.Step(_ROW))

    panels = alt.hconcat(
        panel("count", "Records with this value", ",d", labels=True),
        panel("distance", "Average edit distance", ".2f", labels=False),
        data=alt.NamedData("candidates"),
    )
    return specification(panels)


def heat_map(pairs: pd.DataFrame) -> Chart:
    """How likely each two records are the same: `left, right, probability`."""
    order = _alike_together(pairs)
    step = max(14, min(52, 480 // max(len(order), 1)))
    base = alt.Chart().encode(
        x=alt.X("right:N", sort=order, title=None, axis=alt.Axis(labelOverlap=False)),
        y=alt.Y("left:N", sort=order, title=None, axis=alt.Axis(labelOverlap=False)),
        tooltip=[
            alt.Tooltip("left:N", title="Record"),
            alt.Tooltip("right:N", title="Other record"),
            alt.Tooltip("probability:Q", title="Likely the same", format=".0%"),
        ],
    )
    shade = alt.Color("probability:Q", title="Likely the same", legend=alt.Legend(format=".0%"))
    shade = shade.scale(
        domain=[0, 0.5, 1], range=["#f59e0b", "#f8fafc", "#2dbfab"], interpolate="rgb"
    )
    layers = [base.mark_rect(stroke="white").encode(color=shade)]
    if step >= 34:
        layers.append(base.mark_text().encode(text=alt.Text("probability:Q", format=".0%")))
    return alt.LayerChart(data=pairs, layer=layers, width=alt.Step(step), height=alt.Step(step))


def evidence(shares: Mapping[str, float], most: int = 10) -> Chart:
    """The columns that weigh most for and against a match, in log-odds."""
    weightiest = sorted(shares.items(), key=lambda it: -abs(it[1]))[:most]
    rows = sorted((it for it in weightiest if abs(it[1]) >= 0.005), key=lambda it: -it[1])
    data = pd.DataFrame(rows, columns=["column", "share"])
    data["side"] = ["For same" if share > 0 else "For different" for share in data["share"]]
    side = alt.Color("side:N", title=None, legend=alt.Legend(orient="top"))
    chart: Chart = (
        alt.Chart(data, height=alt.Step(_ROW))
        .mark_bar()
        .encode(
            y=alt.Y(
                "column:N", sort=list(data["column"]), title=None, axis=alt.Axis(labelLimit=180)
            ),
            x=alt.X("share:Q", title="Weight of evidence (log-odds)"),
            color=side.scale(domain=["For different", "For same"], range=[AMBER, TEAL]),
            tooltip=[alt.Tooltip("column:N"), alt.Tooltip("share:Q", format="+.2f")],
        )
    )
    return chart


def metrics(scores: pd.DataFrame, measure: str) -> Chart:
    """One of `MEASURES` of each `metric` for each `clustering`. `legend` names the colours."""
    data = scores.melt(["clustering", "metric"], list(MEASURES), "measure", "score").dropna()
    data = data.assign(metric=data["metric"].map(METRICS), measure=data["measure"].map(MEASURES))
    order = list(dict.fromkeys(scores["clustering"]))
    base = alt.Chart().encode(
        y=alt.Y("metric:N", title=None).scale(domain=list(METRICS.values())),
        yOffset=alt.YOffset("clustering:N", sort=order),
        x=alt.X("score:Q", title=None, axis=alt.Axis(format=".0%", values=[0, 0.5, 1])).scale(
            domain=[0, 1.25]
        ),
        tooltip=["clustering:N", "metric:N", "measure:N", alt.Tooltip("score:Q", format=".1%")],
    )
    bars = base.mark_bar().encode(color=_series("clustering", order).legend(None))
    figures = base.mark_text(align="left", dx=3, fontSize=11).encode(
        text=alt.Text("score:Q", format=".1%")
    )
    height = 70 + len(METRICS) * (10 + 15 * len(order))
    chart = alt.LayerChart(data=data, layer=[bars, figures], height=height, title=MEASURES[measure])
    return chart.transform_filter(alt.FieldEqualPredicate(field="measure", equal=MEASURES[measure]))


def legend(series: Iterable[str]) -> Html:
    """The colours of a chart's series. Unlike a chart's own legend, it wraps on a narrow screen."""
    names = dict.fromkeys(series)
    return tag("div", *(tag("span", it, kind=f"ec-series s{n}") for n, it in enumerate(names)))


def curve(points: pd.DataFrame, threshold: float) -> Chart:
    """Pairwise precision, recall and F1 at each `threshold`, with a rule at the present one."""
    data = points.melt(["threshold", "entities"], list(MEASURES), "measure", "score")
    lines = (
        alt.Chart(data.assign(measure=data["measure"].map(MEASURES)))
        .mark_line(point=True)
        .encode(
            x=alt.X("threshold:Q", title="Threshold, from looser to stricter").axis(format=".0%"),
            y=alt.Y("score:Q", title=None).axis(format=".0%").scale(zero=False),
            color=_series("measure", list(reversed(MEASURES.values()))),
            tooltip=[
                alt.Tooltip("threshold:Q", format=".0%"),
                "measure:N",
                alt.Tooltip("score:Q", format=".1%"),
                alt.Tooltip("entities:Q", format=",d"),
            ],
        )
    )
    now = alt.Chart(pd.DataFrame({"threshold": [threshold]})).mark_rule(strokeDash=[4, 4])
    return alt.LayerChart(layer=[lines, now.encode(x="threshold:Q")], height=400)


def sizes(counts: pd.DataFrame) -> Chart:
    """How many `entities` of each `size` each `clustering` has, with the large sizes binned."""
    names = [*SIZE_BINS, LARGEST_BIN]
    bins = pd.cut(counts["size"], [0, *SIZE_BINS.values(), float("inf")], labels=names)
    data = counts.assign(size=bins.astype(str)).groupby(["clustering", "size"], sort=False)
    order = list(dict.fromkeys(counts["clustering"]))
    base = alt.Chart().encode(
        x=alt.X("size:N", sort=names, title="Records in the entity").axis(
            labelAngle=0, labelOverlap=False
        ),
        xOffset=alt.XOffset("clustering:N", sort=order),
        y=alt.Y("entities:Q", title="Entities"),
        tooltip=["clustering:N", "size:N", alt.Tooltip("entities:Q", format=",d")],
    )
    bars = base.mark_bar().encode(color=_series("clustering", order))
    figures = base.mark_text(dy=-7, fontSize=11).encode(text=alt.Text("entities:Q", format=",d"))
    return alt.LayerChart(data=data.sum().reset_index(), layer=[bars, figures], height=300)


def bars(table: pd.DataFrame, title: str, number: str) -> Chart:
    """One labelled bar a row, from a frame of two columns: a name and an amount."""
    data = table.set_axis(["name", "amount"], axis="columns").dropna()
    base = alt.Chart().encode(
        y=alt.Y("name:N", sort=list(data["name"]), title=None, axis=alt.Axis(labelLimit=300)),
        x=alt.X("amount:Q", title=title, axis=alt.Axis(format=number)),
    )
    # The figure of a negative bar stands right of zero, where it is legible.
    figures = base.transform_calculate(end="max(datum.amount, 0)").mark_text(align="left", dx=4)
    figures = figures.encode(
        x=alt.X("end:Q", title=title), text=alt.Text("amount:Q", format=number)
    )
    layers = [base.mark_bar(color=TEAL), figures]
    return alt.LayerChart(data=data, layer=layers, height=alt.Step(_ROW))


def specification(chart: Chart) -> dict[str, Any]:
    """The chart as Vega-Lite, with darker and larger labels than Streamlit's theme gives it."""
    if isinstance(chart, dict):
        return chart
    text = {"labelColor": INK, "labelFontSize": 13, "titleColor": INK}
    config = {"axis": text, "legend": text, "header": {"labelColor": INK}}
    return chart.to_dict(validate=VALIDATE) | {"config": config}


def _alike_together(pairs: pd.DataFrame) -> list[str]:
    """The records in an order that makes each group of alike ones a block."""
    likeness = pairs.pivot(index="left", columns="right", values="probability")
    if len(likeness) < 3:
        return list(likeness.index)
    tree = linkage(squareform(1 - likeness.to_numpy(), checks=False), "average")
    return list(likeness.index[leaves_list(tree)])


def _series(field: str, order: Sequence[str]) -> alt.Color:
    colours = [TEAL, AMBER, INDIGO, GREY][: len(order)]
    legend = alt.Legend(orient="top", labelLimit=320) if len(order) > 1 else None
    return alt.Color(f"{field}:N", title=None, legend=legend).scale(domain=order, range=colours)
