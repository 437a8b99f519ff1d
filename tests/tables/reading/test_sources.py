import pytest

from resolver.errors import InputError
from resolver.tables.reading import read_records

CRM = ("exports/crm.csv", b"ID,Name,desk\n1,Ann,north\n2,Bo,\n")
SHOP = ("shop.tsv", b"name\tid\tphone\nAnn L\t1\t007\n")


def test_several_files_are_sources_that_may_reuse_ids():
    records = read_records([CRM, SHOP], id="id")
    assert records.ids.tolist() == ["crm:1", "crm:2", "shop:1"]
    assert records.sources.tolist() == ["crm", "crm", "shop"]
    assert records.attributes == ["Name", "desk", "phone"]
    assert records.cells.to_dict("list") == {
        "ID": ["1", "2", "1"],
        "Name": ["Ann", "Bo", "Ann L"],
        "desk": ["north", "", ""],
        "phone": ["", "", "007"],
    }


def test_without_an_id_each_file_is_numbered_from_one():
    assert read_records([CRM, SHOP]).ids.tolist() == ["crm:1", "crm:2", "shop:1"]
    assert read_records([CRM]).ids.tolist() == ["1", "2"]


def test_a_source_column_divides_the_files_that_have_it():
    records = read_records([CRM, SHOP], source="DESK")
    assert records.sources.tolist() == ["crm:north", "crm", "shop"]
    assert "desk" not in records.attributes


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["a.csv", "a.tsv"], ["a.csv:1", "a.tsv:1"]),
        (["2023/a.csv", "2024/a.csv", "b.csv"], ["2023/a:1", "2024/a:1", "b:1"]),
        (["a.csv", "a.tsv", "a.csv.txt"], ["a.csv:1", "a.tsv:1", "a.csv.txt:1"]),
    ],
)
def test_files_with_one_stem_stay_apart(names, ids):
    assert read_records([(name, b"name\nAnn\n") for name in names]).ids.tolist() == ids


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ([CRM, CRM], {}, "given twice"),
        (["nowhere.csv"], {}, "nowhere.csv: there is no such file"),
        ([CRM, SHOP], {"id": "phone"}, "crm.csv has no column 'phone'. Its columns are 'ID', "),
        ([CRM, SHOP], {"source": "site"}, "no column 'site'"),
        ([("a.csv", b"id,name\n")], {}, "a.csv: there are no records"),
        ([("a.csv", b"T\n\nid,x\nk7,a\nk8,b\nk7,c\n")], {"id": "id"}, "lines 4 and 6: .*'k7'"),
        ([("a.csv", b"id,x\nk7,a\n,b\n")], {"id": "id"}, "line 3: the id column 'id' is blank"),
    ],
)
def test_bad_input(files, options, message):
    with pytest.raises(InputError, match=message):
        read_records(files, **options)
