"""Kinds of table on which a model can be wrong and sure."""

import numpy as np
import pandas as pd
import pytest
from faker import Faker

import resolver
from resolver.metrics import pairwise
from resolver.samples import citations, companies, people
from resolver.settings import Settings
from tests.pipeline.tables import partition

TRADES = ["Joinery", "Haulage", "Optics", "Foundry", "Nurseries", "Laundry", "Ceramics"]
TOWNS = ["Leith", "Perth", "Oban", "Troon", "Wick"]


def faker():
    made = Faker("en_GB")
    made.seed_instance(1)
    return made


def labels_of(frame, **options):
    return resolver.resolve(frame, **options).resolution.labels


def firms():
    """Fifty firms, and the first eight again with a letter left out."""
    names = faker().unique
    rows = [
        [f"{names.last_name()} {TRADES[at % 7]} Ltd", TOWNS[at % 5], f"{at * 7919 + 3_100_457:08}"]
        for at in range(50)
    ]
    rows += [[name[:3] + name[4:], *rest] for name, *rest in rows[:8]]
    return pd.DataFrame(rows, columns=["firm", "town", "number"])


def with_firms(*rows):
    frame = firms().iloc[:, : len(rows[0])]
    return pd.concat([pd.DataFrame(rows, columns=frame.columns), frame], ignore_index=True)


@pytest.mark.parametrize(
    "rows",
    [
        [["Glenrossie Ventures IV Ltd", "Oban"], ["Glenrossie Ventures VI Ltd", "Oban"]],
        [["Kilbryde Wind 7 Ltd", "Wick"], ["Kilbryde Wind 8 Ltd", "Wick"]],
        [["Ardnoch Estates Block A Ltd", "Perth"], ["Ardnoch Estates Block B Ltd", "Perth"]],
        [
            ["Ardnoch Marine Ltd", "Perth", "05512093"],
            ["Ardnoch Marine Hire Ltd", "Perth", "11840276"],
        ],
    ],
    ids=["roman", "number", "letter", "another registered number"],
)
def test_a_difference_is_no_slip(rows):
    labels = labels_of(with_firms(*rows))
    assert labels[0] != labels[1]
    assert (labels[2:10] == labels[-8:]).all()


def test_a_spelling_that_many_rows_use_is_no_slip():
    cities = faker().unique
    others = [city for at in range(25) for city in [cities.city().split()[-1]] * (4 + at % 9)]
    towns = ["Kilbryde"] * 30 + ["Upper Kilbryde"] * 14 + ["Kilbyrde"]
    labels = labels_of(pd.DataFrame({"town": towns + others}))
    assert labels[0] != labels[30]
    assert labels[0] == labels[44]


def test_rows_of_measurements_stay_alone():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "read on": pd.date_range("2019-05-01", periods=600).astype(str),
            "level": random.normal(3, 0.6, 600).round(1),
            "flow": random.integers(20, 70, 600),
        }
    )
    assert len(set(labels_of(frame))) == 600


@pytest.mark.parametrize("columns", [None, ["name"]], ids=["wide", "one column"])
@pytest.mark.parametrize("header", ["Notes", "x"])
@pytest.mark.parametrize("stock", [False, True], ids=["prose", "stock"])
def test_remarks_are_set_aside_and_named(columns, header, stock):
    frame = companies(300, 2).records.drop(columns="record_id")
    frame, made = frame[columns or frame.columns], faker()
    sentences = [made.sentence(12) for _ in range(5 if stock else len(frame))]
    remarks = np.random.default_rng(0).permutation(np.resize(sentences, len(frame)))
    result = resolver.resolve(frame.assign(**{header: remarks}))
    assert any(header in note and "identity" in note for note in result.notes)
    assert partition(result.resolution.labels) == partition(labels_of(frame))


def test_prose_beside_titles_is_set_aside_though_no_two_rows_are_alike():
    made = faker()
    rows = [(made.unique.catch_phrase(), made.name(), made.sentence(12)) for _ in range(300)]
    result = resolver.resolve(pd.DataFrame(rows, columns=["title", "by", "x"]))
    assert [it.evidence for it in result.resolution.profiles] == [True, True, False]


def test_text_in_the_wrong_encoding_matches_the_sound_text():
    name = "Søren Løkkegård Bygg Ltd"
    labels = labels_of(with_firms([name, "Oban"], [name.encode().decode("cp1252"), "Oban"]))
    assert labels[0] == labels[1]


def test_a_common_name_with_another_date_of_birth_is_another_person():
    made, random = faker(), np.random.default_rng(0)
    given, family = ([draw() for _ in range(50)] for draw in (made.first_name, made.last_name))
    born = np.datetime64("1940-01-01") + random.integers(25_000, size=2000)
    names = {"given": random.choice(given, 2000), "family": random.choice(family, 2000)}
    frame = pd.DataFrame(names | {"born": born.astype(str)})
    again = frame[:150].assign(family=frame["family"][:150] + "e")
    labels = labels_of(pd.concat([frame, again], ignore_index=True))
    assert len(set(labels[:2000])) > 1970
    assert (labels[:150] == labels[2000:]).mean() > 0.9


def test_a_remark_is_compared_if_the_user_says_so():
    frame, made = firms(), faker()
    frame["notes"] = [made.sentence(12) for _ in range(len(frame))]
    result = resolver.resolve(frame, settings=Settings().with_column("notes", evidence=True))
    assert all(it.evidence for it in result.resolution.profiles)


@pytest.fixture(scope="module")
def tracks():
    made = faker()
    albums = [(made.name(), made.catch_phrase()) for _ in range(20)]
    rows = [(made.unique.sentence(3), *album) for album in albums for _ in range(9)]
    return resolver.resolve(pd.DataFrame(rows, columns=["a", "b", "c"]))


def test_the_titles_of_an_albums_tracks_are_no_remarks(tracks):
    assert tracks.resolution.profiles[0].evidence


def test_an_albums_tracks_stay_apart(tracks):
    assert len(tracks.entities) > 0.9 * len(tracks.clusters)


def test_two_habitual_forms_of_a_name_join_where_the_other_columns_agree():
    made = faker()
    rows = [(made.name(), made.street_address(), made.phone_number()) for _ in range(100)]
    for name, visits in (("Moira Garrow", 60), ("M. Garrow", 40)):
        rows += [(name, "9 Mill Brae", "01631 496 555")] * visits
    labels = labels_of(pd.DataFrame(rows, columns=["name", "street", "phone"]))
    assert set(labels[100:]) == {labels[-1]}
    assert labels[-1] not in labels[:100]


@pytest.mark.parametrize("make", [people, citations])
def test_every_row_twice_changes_nothing(make):
    frame = make(400, 5).records.drop(columns="record_id")
    twice = labels_of(pd.concat([frame, frame], ignore_index=True))
    assert pairwise(twice[:400], labels_of(frame)).f1 > 0.98
    assert (twice[:400] == twice[400:]).mean() > 0.98


def test_a_phone_in_either_numbered_column_agrees():
    made = faker()
    rows = [
        [made.name(), f"0131 496 {at:04}", f"07700 90{at * 37:04}", made.street_address()]
        for at in range(101, 141)
    ]
    rows += [
        [name, f"0141 555 {at:04}", phone, made.street_address()]
        for at, (name, phone, *_) in enumerate(rows[:10], 300)
    ]
    labels = labels_of(pd.DataFrame(rows, columns=["name", "Phone 1", "Phone 2", "street"]))
    assert (labels[:10] == labels[40:]).all()
    assert len(set(labels)) == 40


def test_many_records_join_one_row_of_a_reference_and_its_rows_never_join():
    listed = [*firms().firm[:50], "Kilbryde Wind Ltd", "Kilbryde Wind Ltd"]
    first = listed[0]
    typed = [first.upper(), first[:4] + first[5:], first[:-4], "Zyxt Aviation plc"]
    frame = pd.DataFrame({"firm": listed + typed, "from": ["Register"] * 52 + ["ledger"] * 4})
    labels = labels_of(frame, source="from", reference="register")
    assert len(set(labels[:52])) == 52
    assert labels[52:55].tolist() == [labels[0]] * 3
    assert labels[55] not in labels[:52]
    with pytest.raises(resolver.InputError, match="no source"):
        labels_of(frame, source="from", reference="list")


def test_a_refund_is_not_its_charge():
    frame = firms()[:50].assign(paid=[f"{37 * at % 400 + 5}.20" for at in range(50)])
    refunds = frame[:6].assign(paid="(" + frame["paid"][:6] + ")")
    labels = labels_of(pd.concat([frame, refunds, frame[6:9]], ignore_index=True), each_row=True)
    assert len(set(labels)) == 56
    assert (labels[6:9] == labels[56:]).all()
