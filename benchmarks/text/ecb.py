"""ECB+ as tables of mentions with their gold chains, for fitting and for measuring the joins."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.tables.records import Records
from resolver.text.columns import reading_order
from resolver.text.corpus import Entry, TextOptions, resolve_files, tabulate
from resolver.text.detection import given_mentions
from resolver.text.tabulating import Offsets

WITHOUT_MINING = Path(__file__).with_name("joins_without_mining.json")
"""The joins as they are fitted when no pairs are mined."""


@dataclass(frozen=True, eq=False)
class Split:
    """Mentions in reading order. Only scoring and fitting see `gold` and `story`."""

    entries: Sequence[Entry]
    records: Records
    gold: Ints
    """Each mention's chain, or -1 for a found mention that ECB+ does not mark."""
    story: "pd.Series[str]"
    """The true story of each mention's document, such as "36_ecbplus" in topic 36."""


def articles(data: Path) -> list[dict[str, Any]]:
    with gzip.open(data / "text" / "ecbplus.jsonl.gz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def as_file(documents: list[dict[str, Any]]) -> tuple[str, bytes]:
    return "ecbplus.json", json.dumps(documents).encode()


def load(data: Path, cache: Path | None, split: str, given: bool = True) -> Split:
    """With `given`, the marked entity mentions of the checked sentences. Otherwise the mentions
    that the product finds, which take the chain of any marked mention with their head."""
    own = [one for one in articles(data) if one["split"] == split]
    for article in own:
        article["mentions"] = [
            one
            for one in article["mentions"]
            if one["sentence"] in article["checked_sentences"]
            and (one["kind"] == "entity" or not given)
        ]
    kept = [{key: one[key] for key in ("doc", "sentences", "mentions")} for one in own]
    options = TextOptions(gold_mentions=given, cache=cache, processes=None)
    entries = resolve_files([as_file(kept)], options)
    records, gold = with_gold(entries, options)
    story = records.cells["document"].map({one["doc"]: one["story"] for one in own})
    return Split(entries, records, gold, story)


def with_gold(entries: Sequence[Entry], options: TextOptions) -> tuple[Records, Ints]:
    """The mentions in reading order, each with the chain of any marked mention with its head."""
    chains = {}
    for _, label, source, resolved in entries:
        offsets, scope = Offsets(label, resolved.document), "" if source.shares_chains else label
        marked = {one.span: scope + one.chain for one in reversed(source.annotations)}
        heads = {
            (it.sentence, it.head): marked[it.span]
            for it in given_mentions(resolved.document, marked)
        }
        for it in resolved.mentions:
            chains[offsets.record_id(it.span)] = marked.get(it.span) or heads.get(
                (it.sentence, it.head)
            )
    records = tabulate(entries, options)
    records = records.take(reading_order(records.cells))
    return records, pd.factorize(np.array([chains[it] for it in records.ids], object))[0]
