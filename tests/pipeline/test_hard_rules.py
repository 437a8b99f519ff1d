from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import resolver
from resolver.constraints import Constraints
from resolver.constraints.clashes import clash_notes
from resolver.pipeline import run
from resolver.samples import people
from resolver.settings import Settings
from resolver.tables.records import Records
from tests.tables.test_profile import overwrite, strangers


def groups(result):
    return sorted(result.clusters.groupby("entity_id")["record_id"].agg("".join))


def table(text):
    header, *rows = (line.split(",") for line in text.split())
    return pd.DataFrame(rows, columns=header).replace("_", " ", regex=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_hard_rule_gives_way_only_to_a_stronger_one(seed):
    rng, frame = np.random.default_rng(seed), people(70, seed).records
    frame = pd.concat([frame, frame[:20]], ignore_index=True).drop(columns="record_id")
    count = len(frame)
    frame["source"] = rng.choice(["list", "crm", "shop"], count, p=[0.3, 0.4, 0.3])
    frame["region"] = rng.choice(["", "north", "south", "N/A"], count, p=[0.4, 0.3, 0.2, 0.1])
    frame["member"] = [f"M{it}" if it < 15 else "" for it in rng.integers(0, 30, count)]
    same, different = rng.permutation(count)[:12].reshape(2, 3, 2)
    settings = Settings(
        reference="list",
        must_agree=["region"],
        always_same=["member"],
        only=["first_name", "last_name"] * (seed % 2),
        threshold=[0.5, 0.1, 1][seed % 3],
    )
    records = Records.from_frame(frame, source="source")
    found = run(records, settings, Constraints(same, different))
    labels, region = found.labels, frame["region"].replace("N/A", "").tolist()
    listed, member = (frame["source"] == "list").tolist(), frame["member"].tolist()

    def forbidden(a, b):
        differ = region[a] and region[b] and region[a] != region[b]
        return (listed[a] and listed[b]) or differ or {a, b} in map(set, different.tolist())

    assert (labels[same[:, 0]] == labels[same[:, 1]]).all()
    for a, b in combinations(range(count), 2):
        if labels[a] == labels[b]:
            assert not forbidden(a, b) or {a, b} in map(set, same.tolist())
        elif member[a] and member[a] == member[b]:
            these, those = (np.flatnonzero(labels == labels[it]) for it in (a, b))
            assert any(forbidden(one, other) for one in these for other in those)
    notes = clash_notes(records, found.profiles, settings, labels)
    assert notes[-1].startswith("“Always the same” on 'member' gave way to")


def test_a_blank_cannot_bridge_two_values_that_must_agree():
    frame = table("id,name,country a,Acme_Tools,US b,Acme_Tools, c,Acme_Tools,DE d,Acme_Tools,us")
    result = resolver.resolve(frame, "id", only="name", must_agree="Country")
    assert groups(result) in (["abd", "c"], ["ad", "bc"])


def test_spellings_find_each_other_within_every_value_that_must_agree():
    names = ["Tidewell Freight Services Ltd"] * 8 + ["Tidewell Freight Servises Ltd"] * 8
    frame = pd.DataFrame({"name": names, "branch": [*"abcdefgh", *"hgfedcba"]})
    frame = pd.concat([frame, pd.DataFrame({"name": people(60).records["street"], "branch": "z"})])
    settings = Settings(only=["name"], must_agree=["branch"], threshold=0.1)
    records = resolver.resolve(frame, settings=settings).records[:16]
    assert records.groupby("entity_id")["branch"].agg("".join).tolist() == [
        it * 2 for it in "abcdefgh"
    ]


def test_always_the_same_joins_strangers_but_not_by_a_placeholder():
    frame = table(
        "id,name,vat a,Acme,GB-123 b,Zenith,gb123 c,Orbit,N/A d,Quill,N/A e,Fern, f,Moss,"
    )
    result = resolver.resolve(frame, "id", always_same="vat", ignore="vat")
    assert (groups(result), result.notes) == (["ab", "c", "d", "e", "f"], ())


def test_nor_by_a_phone_that_many_strangers_share():
    frame = pd.DataFrame(overwrite(strangers(60), "phone", "0161 4960321", 20))
    entities = resolver.resolve(frame, always_same="phone").entities
    assert (entities["phone"] == "0161 4960321").sum() == 20


def test_notes_name_the_rule_that_won():
    frame = table("id,source,name,vat,country a,list,Acme,V1, b,list,Acme,V1, c,crm,Fern,V2,US")
    frame.loc[3] = ["d", "crm", "Fern", "V2", "DE"]
    rules = {"reference": "list", "must_agree": "country", "always_same": "vat"}
    result = resolver.resolve(frame, "id", "source", **rules)
    assert groups(result) == ["a", "b", "c", "d"]
    assert result.notes[-1] == (
        "“Always the same” on 'vat' gave way to the list 'list' and “Must agree” on 'country': "
        "records with the same value are in several entities for 2 values."
    )
    found = run(result.table, Settings(**rules), Constraints(np.array([[0, 1], [2, 3]])))
    assert clash_notes(result.table, found.profiles, result.settings, found.labels) == [
        "One row of the list 'list' an entity gave way to your decisions in 1 entity.",
        "“Must agree” on 'country' gave way to your decisions in 1 entity.",
    ]


def test_a_rule_holds_across_paired_columns():
    frame = table("id,source,name,vat,tax a,x,Acme,V1, b,y,Zenith,,V1 c,y,Acme,,V2")
    rules = {"must_agree": "vat", "always_same": "tax", "map": {"tax": "vat"}}
    assert groups(resolver.resolve(frame, "id", "source", **rules)) == ["ab", "c"]
