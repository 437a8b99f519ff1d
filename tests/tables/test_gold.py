import numpy as np
import pytest

from resolver.errors import InputError
from resolver.tables.gold import gold_labels, read_canonical, read_gold, without_unknown


def gold(text):
    return read_gold(("gold.csv", text.encode()))


def ids(*values):
    return np.array(values, dtype=object)


def test_gold_is_read_like_any_table():
    read = gold("Checked in May\n\nEntity ID;note;RECORD_ID\nNA;x;007\n;unsure;8\nNA;;007\n1;;7\n")
    assert read.to_dict() == {"007": "NA", "7": "1"}


def test_partial_gold_and_records_that_the_input_lacks():
    notes = []
    read = gold("record_id,entity_id\nc,y\nz,y\na,x\n")
    assert gold_labels(read, ids("a", "b", "c"), note=notes.append).tolist() == [0, -1, 1]
    assert notes == ["gold.csv: 1 record not in the input, so left out: 'z'."]


def test_ids_match_through_spaces_and_the_formula_guard():
    read = gold("record_id,entity_id\n'=a,x\nb ,y\nc,z\n")
    assert gold_labels(read, ids("=a", "b", "c", "'c")).tolist() == [0, 1, 2, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,cluster\na,1\n", "gold.csv has no column 'record_id'"),
        ("record_id,entity_id\n", "gold.csv names no record"),
        ("record_id,entity_id\na,1\nb,1\na,2\n", "lines 2 and 4: record 'a' is in more than one"),
        ("record_id,entity_id\na,1\n,1\n", "line 3: the record id is blank"),
        ("record_id,entity_id\nq,1\n", "gold.csv names no record of the input.*'q'.*'a'"),
    ],
)
def test_bad_gold(text, message):
    with pytest.raises(InputError, match=message):
        gold_labels(gold(text), ids("a", "b"))


def test_canonical_values_match_attributes_in_any_case():
    file = ("true.csv", b"entity_id,NAME,input_entity_id,other\ne1,Ann,old,x\n")
    values = read_canonical(file, ["Name", "town", "entity_id"])
    assert values.to_dict("index") == {"e1": {"Name": "Ann", "entity_id": "old"}}
    with pytest.raises(InputError, match="none of the input's columns"):
        read_canonical(file, ["town"])


@pytest.mark.parametrize(
    ("entities", "unknown"),
    [
        ("ZA NA NA NA NA BW", ""),
        ("LHR TBA JFK", ""),
        ("p1 p1 NA NA null p2", ""),
        ("p1 p2 NA NA NA", "NA"),
        ("1 1 NA 2.0", "NA"),
        ("ZA N/A BW unknown", "N/A unknown"),
    ],
)
def test_a_word_for_unknown_is_an_id_where_it_is_used_as_one(entities, unknown):
    notes, entities = [], ids(*entities.split())
    found = without_unknown(entities, notes.append)
    assert set(entities[found == ""]) == set(unknown.split())
    assert len(notes) == bool(unknown)


def test_gold_whose_ids_mostly_match_nothing_is_warned_of():
    notes = []
    gold_labels(gold("record_id,entity_id\na,x\ny,y\nz,y\n"), ids("a", "b"), note=notes.append)
    assert "only 1 of those ids" in notes[0]
