import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.project import Project
from resolver.text.columns import SETTINGS
from resolver.text.entities import resolve_mentions
from resolver.text.reference import NameList, Row
from tests.text.prose import marked

MENTIONS = marked(
    "[Acme Steel o1] hired [Marta Okafor p2].|[Acme o1] said [it o1] grew.|[Okafor p2] agreed.",
    "[Ivo Brandt p1] left [Acme Steel o2] for [a boat o3].",
)
LIST = "list.csv", b"No,Town,Name\n007,York,Marta Okafor\n8,Hull,Acme Steel Ltd\n9,Hull,Ivo Silva\n"


def test_names_are_listed_by_type_and_linked_to_a_list():
    names = resolve_mentions(MENTIONS, reference=LIST).names.drop(columns="entity_id")
    assert names.to_numpy().tolist() == [
        ["Marta Okafor", "person", "Okafor", 2, 1, "007"],
        ["Ivo Brandt", "person", "", 1, 1, ""],
        ["Acme Steel", "organisation", "Acme", 4, 2, "8"],
    ]


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ("id;Last name;First name\n1;Lee;Ann", Row("1", "Ann Lee", "")),
        ("code,company,aliases\nA,Acme Steel,AS", Row("A", "Acme Steel", "AS")),
        ("id,name\n1,Ann Lee\n1,Ann Roe\n2,Bo Chan", Row("1", "Ann Lee", "Ann Roe")),
        ("name\nAnn Lee\nAnn Lee", Row("Ann Lee", "Ann Lee", "")),
    ],
)
def test_a_list_is_read_as_people_keep_it(content, row):
    assert NameList.read(("list.csv", content.encode())).rows[0] == row


def test_a_part_of_a_name_is_no_link_where_it_could_be_something_else():
    listed = ["Ann Lee", "Bo Lee", "Navy Yard", "Assembly", "Boston Courier"]
    sought = {"Lee": "person", "Ann Lee": "person", "Boston": "place"}
    sought |= dict.fromkeys(["Navy Yard", "Yard", "Assembly Ethics Panel"], "organisation")
    names = pd.DataFrame({"name": list(sought), "other_names": "", "type": list(sought.values())})
    links = NameList.read(pd.DataFrame({"name": listed})).link(names)
    assert links == ["", "Ann Lee", "", "Navy Yard", "", ""]


def test_a_list_without_names_is_refused():
    with pytest.raises(InputError, match="no column of names"):
        NameList.read(("list.csv", b"id,age\n1,34\n2,51\n"))


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "p", MENTIONS, settings=SETTINGS)
    project.resolve()
    return project


def test_a_name_is_split_off_with_its_pronouns_in_one_step(project):
    acme, before = project.entity_of("m0"), project.table("names")
    assert project.names_of(acme) == {"Acme Steel": 2, "Acme": 1}
    with pytest.raises(InputError, match="none would be left"):
        project.split_name(acme, ["Acme", "Acme Steel"])
    with pytest.raises(InputError, match="It has 'Acme Steel' and 'Acme'"):
        project.split_name(acme, "Okafor")
    new = project.split_name(acme, "acme")
    assert project.summary().undo == f"Split 2 mentions of 'Acme' from {acme}"
    project.resolve()
    assert [project.entity_of(it) for it in ("m0", "m2", "m3", "m6")] == [acme, new, new, acme]
    project.undo()
    project.undo()
    assert project.table("names").equals(before)
    assert project.names(unnamed=True)["entity_id"].tolist() == [project.entity_of("m7")]


def test_a_curators_link_outlasts_a_run_until_it_is_undone(project):
    def links():
        return project.table("names")["reference_id"].tolist()

    project.use_name_list(LIST)
    assert links() == ["007", "", "8"]
    project.link_name(project.entity_of("m5"), "9")
    project.link_name(project.entity_of("m0"), None)
    project.resolve()
    assert links() == ["007", "9", ""]
    project.use_name_list(None)
    assert "reference_id" not in project.table("names")
    for _ in range(3):
        project.undo()
    assert links() == ["007", "9", "8"]
