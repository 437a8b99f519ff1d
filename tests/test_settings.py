from pathlib import Path

import pytest

from resolver.core.kinds import Kind
from resolver.errors import InputError
from resolver.settings import ColumnSettings, Costs, Rule, Settings

STORED = Settings(
    one_per_source=True,
    ignore=("notes",),
    threshold=0.6,
    rejected_aliases=(("north", "south"),),
    columns={
        "name": ColumnSettings(kind=Kind.NAME, name_part="full", costs=Costs(3, 1, 2, 0)),
        "phone": ColumnSettings(
            placeholders=("555-0100",), rule=Rule.MOST_RECENT, date_column="updated"
        ),
        "price": ColumnSettings(
            decimal_comma=True, evidence=False, rule=Rule.PREFERRED_SOURCE, sources=("shop",)
        ),
        "updated": ColumnSettings(day_first=False),
    },
)


def test_version_1_opens_whole():
    assert Settings.load(Path(__file__).parent / "formats" / "settings-1.json") == STORED


def test_version_2_opens_whole():
    settings = Settings.load(Path(__file__).parent / "formats" / "settings-2.json")
    assert (settings.reference, settings.map) == ("register", {"kind": "Legal Form"})
    assert (settings.groups, settings.column("amount").rule) == ((("street", "city"),), "sum")
    assert Settings.from_json(settings.to_json()) == settings


def test_version_3_opens_whole():
    settings = Settings.load(Path(__file__).parent / "formats" / "settings-3.json")
    assert (settings.each_row, settings.total, settings.by) == (True, ("net", "vat"), "date")
    assert Settings.from_json(settings.to_json()) == settings


def test_saved_settings_load(tmp_path):
    STORED.save(tmp_path / "settings.json")
    assert Settings.load(tmp_path / "settings.json") == STORED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_a_user_types_it(tmp_path, encoding):
    text = '{"ignore": "é", "columns": {"a": {"kind": "Row ID", "costs": "3,1,2,0"}}}'
    (tmp_path / "s.json").write_text(text, encoding)
    column = ColumnSettings(kind=Kind.ROW_ID, costs=Costs(3, 1, 2, 0))
    assert Settings.load(tmp_path / "s.json") == Settings(ignore=("é",), columns={"a": column})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "line 1"),
        ("[]", "JSON object"),
        ('{"version": 4}', "newer release"),
        ('{"treshold": 0.5}', "treshold: There is no such setting"),
        ('{"threshold": 50}', "between 0 and 1"),
        ('{"columns": {"a": {"kind": "person"}}}', "columns.a.*organisation"),
        ('{"columns": {"a": {"costs": {"insrt": 2}}}}', "insrt: There is no such setting"),
        ('{"columns": {"a": {"rule": "most_recent"}}}', "needs a date_column"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(text, message):
    with pytest.raises(InputError, match=f"^my.json: .*{message}"):
        Settings.from_json(text, "my.json")


@pytest.mark.parametrize("text", ["1,1,1", "a,b,c,d", "1,-1,1,0", "nan,1,1,0", "1,1,1,2"])
def test_unusable_costs(text):
    with pytest.raises(InputError, match=r"(?i)costs"):
        Costs.parse(text)


def test_removing_the_last_override_removes_the_column():
    assert Settings().with_column("a", kind="code").with_column("a", kind=None) == Settings()


def test_groups_are_spelt_as_in_the_table_and_name_each_column_once():
    settings = Settings.from_json('{"groups": ["Street", "CITY"]}')
    assert settings.for_columns(["street", "city"]).groups == (("street", "city"),)
    assert Settings(groups=[]).for_columns(["street"]).groups == ()
    with pytest.raises(InputError, match="no column 'CITY'"):
        settings.for_columns(["street"])
    with pytest.raises(InputError, match="'city' is named twice"):
        Settings(groups=[["a", "city"], ["b", "City"]]).for_columns(["a", "b", "city"])
    with pytest.raises(InputError, match="two columns or more"):
        Settings.from_json('{"groups": [["street"]]}')
