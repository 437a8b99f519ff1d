"""Mentions highlighted in their sentences, with the evidence behind each link."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from resolver.core.wording import counted
from resolver.project import Entity
from resolver.text.columns import reading_order, sentences_of
from resolver.ui.widgets import common
from resolver.ui.widgets.markup import Html, Span, highlight, shorten, tag
from resolver.ui.widgets.view import View

_COLOURS = 8
_SENTENCES_A_PAGE = 40


def of_entity(view: View, entity: Entity) -> None:
    """The entity's mentions in reading order."""
    found = entity.records.values.assign(record_id=entity.records.rows["record_id"])
    in_sentences(found.iloc[reading_order(found)])


def in_sentences(mentions: pd.DataFrame, with_links: bool = True) -> None:
    """Each mention in its sentence, over where it stands and why it is linked."""
    if not with_links:
        mentions = mentions.assign(link="", evidence="")
    st.html(tag("div", *map(_quotation, mentions.to_dict("records")), kind="ec-text"))


def reader(view: View) -> None:
    """One document, with its entities in colours; one entity can be followed through it."""
    if not view.summary.is_text:
        st.info("This project holds a table, not documents.")
        view.link("documents")
        return
    text, side = st.columns([3, 2], gap="large")
    document = text.selectbox(
        "Document", view.project.documents(), key=view.lasting_key("document")
    )
    page = view.project.mentions(document)
    found = page.values.assign(record_id=page.rows["record_id"], entity_id=page.rows["entity_id"])
    counts = Counter(found["entity_id"])
    names = found.drop_duplicates("entity_id").set_index("entity_id")["mention"]
    followed = side.selectbox(
        "Follow one entity",
        [entity_id for entity_id, _ in counts.most_common()],
        index=None,
        format_func=lambda it: f"{shorten(names[it], 50)} ({it}, {counted(counts[it], 'mention')})",
        placeholder="All entities",
        key=view.lasting_key("follow", document),
    )
    linked = [followed] if followed else [it for it, count in counts.most_common() if count > 1]
    with text:
        _document(found, linked, view.lasting_key("sentences", document))
    with side:
        if followed:
            view.link("entity", "Open this entity to split or merge it", entity=followed)
            in_sentences(found[found["entity_id"] == followed])
        else:
            common.muted(
                "Point at a mention to see why it is linked, or follow an entity to see all of "
                f"its links. The {_COLOURS} largest entities on this page have a colour, and the "
                "others a number. A mention with neither stands alone in this document."
            )


def _document(mentions: pd.DataFrame, linked: Sequence[str], key: str) -> None:
    """A page of sentences, on which each of the `linked` entities has its own colour or number."""
    texts, start = sentences_of(mentions), common.offset(key, _SENTENCES_A_PAGE)
    page, paragraphs = dict(list(texts.items())[start : start + _SENTENCES_A_PAGE]), []
    present = set(mentions["entity_id"][mentions["sentence_number"].isin(map(str, page))])
    shown = [it for it in linked if it in present]
    colours = {entity_id: f"c{n}" for n, entity_id in enumerate(shown[:_COLOURS])}
    numbers = {entity_id: str(n) for n, entity_id in enumerate(shown[_COLOURS:], 1)}
    for number, text in page.items():
        rows = mentions[mentions["sentence_number"] == str(number)].to_dict("records")
        spans = [
            Span(
                int(it["start"]),
                int(it["end"]),
                colours.get(it["entity_id"], ""),
                _tooltip(it),
                numbers.get(it["entity_id"], ""),
            )
            for it in rows
        ]
        paragraphs.append(
            tag("p", tag("span", f"{number}. ", kind="ec-muted"), highlight(text, spans))
        )
    st.html(tag("div", *paragraphs, kind="ec-text"))
    common.pager(len(texts), key, _SENTENCES_A_PAGE)


def _quotation(mention: Mapping[Any, Any]) -> Html:
    span = Span(int(mention["start"]), int(mention["end"]), "c0")
    place = f"{mention['document']}, sentence {mention['sentence_number']}. "
    link = common.pill(mention["link"]) if mention["link"] else ""
    about = tag("div", link, place, mention["evidence"], kind="ec-muted")
    return tag("div", tag("p", highlight(mention["sentence"], [span])), about, kind="ec-quote")


def _tooltip(mention: Mapping[Any, Any]) -> str:
    return f"{mention['entity_id']}. {mention['evidence']}"
