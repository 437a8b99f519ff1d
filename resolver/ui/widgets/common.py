"""Small pieces that many pages share. Each shows users' text as text."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from resolver.core.progress import Progress
from resolver.core.wording import counted
from resolver.ui.widgets.markup import Html, plain, tag

# The first page uses this module, and must not wait for pandas and Altair.
if TYPE_CHECKING:
    import pandas as pd

    from resolver.ui.widgets.charts import Chart

SURE, DOUBTFUL = 0.9, 0.6
_ROW_PIXELS = 33
T = TypeVar("T")


def heading(title: str, purpose: str) -> None:
    st.html(
        tag(
            "div",
            tag("h1", title, kind="ec-title"),
            tag("div", purpose, kind="ec-muted"),
            kind="ec-heading",
        )
    )


def muted(text: object) -> None:
    st.html(tag("div", text, kind="ec-muted"))


def pill(text: object, tone: str = "") -> Html:
    return tag("span", text, kind=f"ec-pill {tone}".strip())


def percent(share: float) -> str:
    """A probability that never rounds to certainty.

    >>> percent(0.5), percent(0.999), percent(1), percent(0.001)
    ('50%', '>99%', '100%', '<1%')
    """
    return ">99%" if 0.99 < share < 1 else "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def tone(probability: float) -> str:
    return "good" if probability >= SURE else "doubt" if probability >= DOUBTFUL else "bad"


def entities(count: int) -> str:
    return counted(count, "entity", "entities")


def figures(amounts: dict[str, int | str]) -> None:
    """A row of headline numbers."""
    for column, (label, amount) in zip(st.columns(len(amounts)), amounts.items(), strict=True):
        column.metric(label, f"{amount:,}" if isinstance(amount, int) else amount, border=True)


def table(frame: "pd.DataFrame", rows: int = 12, **options: Any) -> Any:
    """A scrolling table, at most `rows` high."""
    height = "content" if len(frame) <= rows else (rows + 1) * _ROW_PIXELS
    return st.dataframe(frame, hide_index=True, height=height, placeholder="", **options)  # type: ignore[arg-type]


def selected(frame: "pd.DataFrame", key: str, rows: int = 12, **options: Any) -> list[int]:
    """A table with tick boxes; returns the ticked positions. The key must change with the rows."""
    event = table(frame, rows, key=key, on_select="rerun", selection_mode="multi-row", **options)
    return [row for row in event.selection.rows if row < len(frame)]


def chart(drawing: "Chart", description: str, stretch: bool = True) -> None:
    """A chart, with its description for screen readers."""
    from resolver.ui.widgets import charts

    width: Literal["stretch", "content"] = "stretch" if stretch else "content"
    st.vega_lite_chart(spec=charts.specification(drawing), width=width, alt=description)


def offset(key: str, size: int) -> int:
    """Where the page starts that `pager` was last turned to."""
    return (int(st.session_state.get(key, 1)) - 1) * size


def paged(fetch: Callable[..., Any], key: str, size: int) -> Any:
    """The present page of `fetch(offset=, limit=)`, or its last page if the list has shrunk."""
    page = fetch(offset=offset(key, size), limit=size)
    if offset(key, size) >= page.total > 0:
        st.session_state[key] = math.ceil(page.total / size)
        page = fetch(offset=offset(key, size), limit=size)
    return page


def pager(total: int, key: str, size: int) -> None:
    if total > size:
        st.pagination(math.ceil(total / size), key=key, persist_state="session")


def contents(files: Sequence[UploadedFile]) -> list[tuple[str, bytes]]:
    return [(file.name, file.getvalue()) for file in files]


def suffixes(known: Sequence[str]) -> list[str]:
    return sorted({suffix.lstrip(".") for suffix in known})


@contextmanager
def progress_bar(stage: str) -> Iterator[Progress]:
    """Progress of work that is done while the page waits."""
    bar = st.progress(0.0, stage)

    def report(stage: str, done: float) -> None:
        bar.progress(min(max(done, 0.0), 1.0), plain(stage))

    try:
        yield report
    finally:
        bar.empty()


def remembered(name: str, key: object, compute: Callable[[], Any]) -> Any:
    """The result of `compute`, kept for this visitor until `key` changes."""
    kept = st.session_state.get(f"kept.{name}")
    if kept is None or kept[0] != key:
        kept = st.session_state[f"kept.{name}"] = (key, compute())
    return kept[1]


def forget() -> None:
    """Free whatever is remembered, such as uploaded tables once they are stored."""
    for name in [it for it in st.session_state if str(it).startswith("kept.")]:
        del st.session_state[name]


def tabs(panels: Mapping[str, Callable[..., None]], key: str, *arguments: object) -> None:
    """Tabs, of which only the open one is drawn, by calling its panel with the arguments."""
    places = st.tabs(list(panels), key=key, on_change="rerun")
    for tab, panel in zip(places, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel(*arguments)


def distinct(labels: Mapping[T, str]) -> dict[T, str]:
    """Labels for a list's options. A list tells options apart by label, so repeats get a number.

    >>> distinct({"a": "News", "b": "News", "c": "News (2)"})
    {'a': 'News', 'b': 'News (2)', 'c': 'News (2) (2)'}
    """
    options: dict[str, T] = {}
    repeats: Counter[str] = Counter()
    for option, label in labels.items():
        shown = label
        while shown in options:
            repeats[label] += 1
            shown = f"{label} ({repeats[label] + 1})"
        options[shown] = option
    return {option: shown for shown, option in options.items()}


def rows_key(*rows: Iterable[object]) -> str:
    """Part of a table's key. Its ticks are positions, so they must go when its rows change."""
    return hashlib.sha256(repr([list(it) for it in rows]).encode()).hexdigest()[:16]
