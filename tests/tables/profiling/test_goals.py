import pandas as pd
import pytest

from resolver.samples import ledger
from resolver.samples.bundled import INVOICES, PAYMENTS, SAMPLES
from resolver.tables.profile import profile
from resolver.tables.profiling.goals import Goal, suggest_goal
from resolver.tables.reading import read_records
from resolver.tables.records import Records


def suggested(records):
    found = suggest_goal(records, profile(records))
    return found.goal, found.name


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        *((it, (Goal.UNIQUE, None)) for it in SAMPLES.values()),
        (PAYMENTS, (Goal.PARTY, "supplier")),
        (INVOICES, (Goal.LIST, "register")),
    ],
)
def test_each_sample_gets_its_goal(sample, expected):
    assert suggested(read_records(sample.paths)) == expected
    assert suggested(read_records(sample.paths[::-1])) == expected


def test_a_ledger_without_variants_is_grouped_too():
    sample = ledger(1000)
    frame = sample.records.assign(
        supplier=sample.records.groupby(sample.labels)["supplier"].transform("first")
    )
    assert suggested(Records.from_frame(frame)) == (Goal.PARTY, "supplier")


def test_a_ledger_may_describe_each_payment():
    frame = ledger(1000).records
    frame["description"] = "Order of goods number " + frame["record_id"]
    assert suggested(Records.from_frame(frame)) == (Goal.PARTY, "supplier")


def test_two_lists_that_match_one_to_one_are_no_lookup():
    names = pd.read_csv(INVOICES.paths[1])["company"]
    frame = pd.DataFrame(
        {"name": [*names, *names.str.upper()], "source": ["a"] * len(names) + ["b"] * len(names)}
    )
    assert suggested(Records.from_frame(frame, source="source")) == (Goal.UNIQUE, None)
