import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import resolver
from resolver import Model, Settings
from resolver.canonical import canonicalize
from resolver.canonical.result_tables import tables_of
from resolver.canonical.results import Results, entity_ids
from resolver.errors import InputError
from resolver.metrics import score
from resolver.partitions.choice import LEAST_ROWS, is_for_partitions
from resolver.partitions.pieces import InMemory, InParquet
from resolver.partitions.steps import run
from resolver.samples import people
from resolver.tables.reading import parquet, read_table
from resolver.tables.records import BadIds, Records
from tests.pipeline.tables import partition

pytestmark = pytest.mark.usefixtures("small")
PEOPLE = people(1500, 3).records


def resolved(frame, pool, settings=None, **columns):
    records = Records.from_frame(frame, "record_id", **columns)
    return run(InMemory(records), settings or Settings(), Model(), pool)


def entities(found):
    clusters = found.results.table("clusters")
    return partition(clusters["entity_id"], clusters["record_id"])


def in_parquet(path):
    stretches = parquet.list_parquet(path, is_limited=False)
    return InParquet(str(path), parquet.columns_of(stretches), stretches, "record_id")


def test_partitions_give_nearly_the_entities_of_the_whole_table(here):
    labels = pd.factorize(resolved(PEOPLE, here).results.table("clusters")["entity_id"])[0]
    whole = resolver.resolve(PEOPLE, "record_id").resolution.labels
    assert score(labels, whole).bcubed.f1 > 0.98


def test_the_tables_are_those_that_one_run_writes_for_the_same_entities(here):
    frame = PEOPLE.assign(office=np.resize(["north", "south", "east"], len(PEOPLE)), entity_id="")
    frame.loc[7, "office"] = "west"
    found = resolved(frame, here, source="office").results
    clusters, learned = found.table("clusters"), found.learned
    labels, records = (
        pd.factorize(clusters["entity_id"])[0],
        Records.from_frame(frame, "record_id", "office"),
    )
    canonical = canonicalize(records, labels, learned.profiles, learned.rules)
    whole = Results(canonical, entity_ids(np.arange(labels.max() + 1) + 1), clusters["confidence"])
    assert tables_of(found.shape) == tables_of(whole.shape)
    for name in tables_of(whole.shape):
        pd.testing.assert_frame_equal(found.table(name), whole.table(name), obj=name)
    assert (found.notes(), found.entity_count) == (whole.notes(), labels.max() + 1)


def test_the_order_of_rows_and_columns_changes_no_entity(here):
    shuffled = PEOPLE.sample(frac=1, random_state=0).iloc[:, ::-1]
    assert entities(resolved(shuffled, here)) == entities(resolved(PEOPLE, here))


def test_parquet_files_of_any_cut_give_the_result_of_the_table_in_memory(here, tmp_path):
    table = pa.Table.from_pandas(PEOPLE.assign(record_id=PEOPLE["record_id"].astype(int)))
    for number, (start, stop) in enumerate([(0, 0), (0, 7), (7, 900), (900, 1500)]):
        part = table[start:stop].drop_columns(["email"] * (number == 1))
        pq.write_table(part, tmp_path / f"part.{number}.parquet", row_group_size=401)
    found, whole = run(in_parquet(tmp_path), Settings(), Model(), here), read_table(tmp_path).frame
    expected = resolved(whole, here).results.table("records")
    pd.testing.assert_frame_equal(found.results.table("records"), expected)


@pytest.mark.parametrize(
    ("id", "message"),
    [("4", "rows 4 and 1,?301: the id .4. is repeated\\."), ("", "row 1,?301: .* is blank")],
)
def test_a_bad_id_in_another_piece_is_refused_with_its_row(id, message, here, tmp_path):
    frame = PEOPLE.astype(str)
    frame.loc[1300, "record_id"] = id
    frame.to_parquet(tmp_path / "people.parquet")
    with pytest.raises(BadIds, match=message):
        run(in_parquet(tmp_path / "people.parquet"), Settings(), Model(), here)


def test_a_counter_is_no_evidence_though_a_sample_has_few_of_its_numbers(here):
    found = resolved(PEOPLE.assign(customer=np.arange(5000, 5000 + len(PEOPLE))), here)
    assert not found.results.learned.profiles[-1].evidence


def test_a_preferred_source_is_checked_against_the_whole_table(here):
    frame = PEOPLE.assign(office=["rare"] + ["usual"] * (len(PEOPLE) - 1))
    wanted = (
        Settings().with_column("city", rule="preferred source", sources=[it])
        for it in ("rare", "rear")
    )
    assert resolved(frame, here, next(wanted), source="office")
    with pytest.raises(InputError, match="prefers the source"):
        resolved(frame, here, next(wanted), source="office")


def test_an_entity_larger_than_a_partition_does_not_stop_the_run(here):
    frame = pd.concat([PEOPLE[:400], PEOPLE.iloc[[0] * 1500]]).assign(record_id=range(1900))
    found = resolved(frame, here)
    assert "More than 1,200 records are much alike" in found.notes[-1]
    assert found.results.table("clusters")["record_id"].tolist() == list(map(str, range(1900)))
    assert found.results.table("entities")["record_count"].max() > 1100


def test_a_table_of_one_column_or_of_few_distinct_rows_is_left_whole(here):
    assert resolved(PEOPLE.iloc[[0] * 1500].assign(record_id=range(1500)), here) is None
    assert resolved(PEOPLE[["record_id", "city"]], here) is None


@pytest.mark.parametrize(
    "options",
    [
        {"one_per_source": True},
        {"reference": "a"},
        {"only": "a"},
        {"always_same": "a"},
        {"total": "a"},
    ],
)
def test_settings_that_need_the_whole_table_keep_it_whole(options):
    assert is_for_partitions(LEAST_ROWS, Settings().with_options(must_agree="a"))
    assert not is_for_partitions(LEAST_ROWS, Settings().with_options(**options))
