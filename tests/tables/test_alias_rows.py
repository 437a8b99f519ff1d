import pandas as pd
import pytest

from resolver.project import Project
from resolver.tables.alias_rows import frame_records
from resolver.tables.records import RepeatedIds


def table(header, *rows):
    return pd.DataFrame([it.split(",") for it in rows], columns=header.split(","))


def folded(header, *rows):
    records = frame_records(table(header, *rows).assign(s="list"), "id", "s", "list")
    return [",".join(it) for it in records.cells.drop(columns="s").to_numpy()]


def test_later_names_become_other_names_and_no_value_is_lost():
    rows = ["7,Volga,RU", "8,Rhein,DE", "7,Волга,RU", "7,Itil,KZ", "7,Volga,"]
    assert folded("id,name,country", *rows) == ["7,Volga,RU; KZ,Волга; Itil", "8,Rhein,DE,"]


def test_a_row_that_is_marked_as_primary_gives_the_name():
    assert folded("id,type,name", "7,aka,Itil", "7,Primary,Volga") == ["7,Primary; aka,Volga,Itil"]


def test_aliases_beside_one_name_stay_in_their_column():
    assert folded("id,name,alias", "7,Volga,Itil", "7,Volga,Ra") == ["7,Volga,Itil; Ra"]


def test_a_name_in_parts_gives_whole_other_names():
    rows = ["7,Berg,Ann", "7,Lind,Ann"]
    assert folded("id,surname,first name", *rows) == ["7,Berg,Ann,Ann Lind"]


def test_only_the_reference_may_repeat_an_id():
    frame = table("id,name,s", "7,Volga,list", "8,Rhein,mine", "8,Rhine,mine")
    with pytest.raises(RepeatedIds, match="rows 2 and 3: the id '8'") as raised:
        frame_records(frame, "id", "s", "list")
    assert raised.value.source == "mine"


def test_a_column_of_a_few_categories_is_no_id():
    with pytest.raises(RepeatedIds):
        folded("id,name", *(f"{it % 2},River {it}" for it in range(40)))


def test_a_refresh_reads_the_list_as_the_project_did(tmp_path):
    rows = ["7,Volga,list", "7,Itil,list", "8,Rhein,list", "m1,Rhein,mine"]
    frame = table("id,name,s", *rows)
    project = Project.create(tmp_path / "p.db", frame, "id", "s", reference="list")
    project.resolve()
    project.refresh(table("id,name,s", *rows, "8,Rijn,list"))
    names = project.sample().cells.set_index("id")["other names"]
    assert names.to_dict() == {"7": "Itil", "8": "Rijn", "m1": ""}
