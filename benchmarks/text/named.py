"""Named entities alone, and people alone: the joint model against the mention-only baseline."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.text import ecb
from benchmarks.text.across import entities, numbered
from benchmarks.text.people import bcubed_gain
from resolver.core.arrays import Bools, Ints
from resolver.metrics import Scores, score
from resolver.tables.records import Records
from resolver.text import joining
from resolver.text.corpus import TextOptions, read_mentions, resolve_files

APART = (
    ("White House", "House"),
    ("Senate", "Senate .*Committees?"),
    ("Mattis", "Defense Department"),
    ("Bill Clinton", "Obama"),
    ("Washington", "Washington Post"),
)
TOGETHER = (("Trump", "Donald Trump"), (r"U\.S\.", "United States"))


def report(data: Path, cache: Path | None) -> None:
    report_ecb(data, cache)
    files = sorted((data / "text" / "gum" / "dev").glob("*.conllu"))
    for given in (True, False):
        options = TextOptions(gold_mentions=given, cache=cache, processes=None)
        records, gold = ecb.with_gold(resolve_files(files, options), options)
        print(f"GUM dev as one corpus, scored within documents: {_which(given)}")
        _compare(records, gold, numbered(records.cells["document"].tolist()))


def report_ecb(data: Path, cache: Path | None, name: str = "test") -> None:
    for given in (True, False):
        split = ecb.load(data, cache, name, given)
        print(f"ECB+ {name} as one corpus, scored within topics: {_which(given)}")
        _compare(split.records, split.gold, numbered(split.story.str.split("_").str[0].tolist()))


def _which(given: bool) -> str:
    return "marked mentions" if given else "found mentions with a marked head"


def _compare(records: Records, gold: Ints, parts: Ints) -> None:
    """Gold marks no entity across `parts`, so each is scored by itself, and they are resampled."""
    cells, known = records.cells, gold >= 0
    systems = {"mention-only": entities(records, joint=False), "joint": joining.run(records).labels}
    named = ((cells["name"] != "") & (cells["type"] != "date")).to_numpy()
    # An entity is a person if most of its mentions are typed so, whichever system is scored.
    people = (cells["type"] == "person").groupby(gold).transform("mean").to_numpy() > 0.5

    def by_part(labels: Ints, chosen: Bools) -> list[Scores]:
        rows = (chosen & (parts == it) for it in np.unique(parts[chosen]))
        return [score(numbered(labels[it].tolist()), numbered(gold[it].tolist())) for it in rows]

    for title, chosen in (("names", named & known), ("people", people & known)):
        scores = {name: by_part(labels, chosen) for name, labels in systems.items()}
        for name, own in scores.items():
            total = sum(own, Scores())
            pairs, bcubed = (
                f"{100 * it.precision:.1f} / {100 * it.recall:.1f} / {100 * it.f1:.1f}"
                for it in (total.pairwise, total.bcubed)
            )
            print(f"  {chosen.sum():6,} {title:8}{name:14}pairwise {pairs}   B-cubed {bcubed}")
        gain = bcubed_gain(scores["joint"], scores["mention-only"])
        print(f"  {'':15}B-cubed F1, joint over mention-only: {gain}")


def report_political(data: Path, cache: Path | None) -> None:
    """Names that one wrong link in one article would join, and names that belong together."""
    with gzip.open(data / "text" / "stories" / "basil.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = [it for it in map(json.loads, lines) if "Senate" in it["text"]]
    articles = [it for it in articles if "White House" in it["text"]][:40]
    file = "basil.json", json.dumps(articles).encode()
    records = read_mentions([file], TextOptions(cache=cache, processes=None))
    labels, names = pd.Series(joining.run(records).labels), records.cells["name"]
    print(f"{len(articles)} articles of BASIL: each name's mentions in the other's main entity")
    for pair in (*APART, *TOGETHER):
        ours, theirs = (labels[names.str.fullmatch(it).to_numpy()] for it in pair)
        shares = (
            f"{(a == b.mode()[0]).sum()} of {len(a)}" for a, b in ((ours, theirs), (theirs, ours))
        )
        print(f"  {' | '.join(pair):36}{', '.join(shares)}")
