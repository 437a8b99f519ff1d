import pandas as pd

import resolver
from resolver.samples import ledger


def clean_values(counts):
    frame = pd.DataFrame({"place": [it for it, count in counts.items() for _ in range(count)]})
    mapping = resolver.resolve(frame).mapping
    return dict(zip(mapping["value"], mapping["canonical"], strict=True))


def test_rare_slips_join_their_spelling_and_frequent_names_stay_apart():
    names = {"Shields": 90, "North Shields": 60, "South Shields": 70, "Iceland": 40, "Ireland": 50}
    slips = {"N. Shields": "North Shields", "Sheilds": "Shields", "Irelan": "Ireland"}
    found = clean_values(names | dict.fromkeys(slips, 1))
    assert found == {it: it for it in names} | slips


def test_the_towns_of_rhode_island(shared):
    """US Small Business Administration loans, via utdata/openrefine. They guided the design."""
    frame = pd.read_csv(shared / "data/columns/towns.csv", dtype=str, keep_default_na=False)
    mapping = resolver.resolve(frame, only="City").mapping
    mapping["town"] = mapping["value"].str.lower()
    entity = dict(zip(mapping["town"], mapping["entity_id"], strict=True))
    counts = mapping.groupby("town")["count"].sum()
    large = [entity[it] for it in counts.index[counts >= 20]]
    assert len(set(large)) == len(large) == 49
    slips = {"jhonston": "johnston", "patucket": "pawtucket", "n. providence": "north providence"}
    assert [entity[it] for it in slips] == [entity[it] for it in slips.values()]


def test_a_ledger_is_cleaned_by_its_one_column():
    sample = ledger(4000, seed=7)
    result = resolver.resolve(sample.records, "record_id", only="supplier")
    assert (
        resolver.evaluate(result.clusters["entity_id"], sample.gold["entity_id"]).pairwise.f1
        >= 0.98
    )
    assert result.mapping["value"].is_unique
    assert result.mapping["count"].sum() == 4000
    assert [it for it in result.cleaned if it.startswith("clean_")] == ["clean_supplier"]
