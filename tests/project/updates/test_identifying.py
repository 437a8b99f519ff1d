import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.project import Project
from resolver.tables.profiling.row_ids import likely_id
from tests.project.tables import HANA, ROWS, edition, entity_ids, frame

NUMBERS = {row[0]: f"K-{7 * at**3 + 4410}" for at, row in enumerate(ROWS)}


def keyed(table, header, numbers=NUMBERS):
    return table.assign(id=table["id"].map(numbers)).rename(columns={"id": header})


def counts(changes):
    return changes.records_added, changes.records_changed, changes.records_removed


@pytest.mark.parametrize(
    "header", ["Customer No", "Kundennr", "Kunden-Nr.", "memberRef", "Account #", "N° client"]
)
def test_a_tables_own_number_is_proposed_as_its_id(header):
    assert likely_id(keyed(frame(), header)) == header


@pytest.mark.parametrize("header", ["Phone No", "Hausnummer", "VAT number", "Post code", "Casino"])
def test_a_number_that_describes_the_entity_is_not(header):
    assert likely_id(keyed(frame(), header)) is None


def test_nor_is_one_that_repeats_in_another_spelling():
    assert likely_id(pd.DataFrame({"Company No": ["SC 1041", "sc1041", "SC 2210"]})) is None


def test_decisions_hold_on_changed_rows_of_a_project_made_without_its_ids(tmp_path):
    project = Project.create(tmp_path / "p", keyed(frame(), "Kundennr"))
    project.answer("1", "2", False)
    project.answer("8", "9", True)
    ids, moved = entity_ids(project), {"street": "5 Canal Side"}
    later = keyed(edition(without=["g1"], a1=moved, d1=HANA), "Kundennr")[::-1]
    changes = project.refresh(later)
    assert (counts(changes), "known by 'Kundennr'" in changes.notes[0]) == ((0, 2, 1), True)
    project.refresh(keyed(edition(a1=moved, d1=HANA, g1=moved), "Kundennr"))
    assert entity_ids(project) == ids


def test_a_column_that_is_named_as_the_id_is_remembered(tmp_path):
    project = Project.create(tmp_path / "p", keyed(frame(), "Tunnus"))
    project.answer("8", "9", False)
    later = keyed(edition(d1=HANA), "Tunnus")
    assert "1 record that you decided on would go" in project.preview_refresh(later).warnings[0]
    with pytest.raises(InputError, match="repeated"):
        project.refresh(later, id="city")
    assert counts(project.refresh(later, id="tunnus")) == (0, 1, 0)
    assert counts(project.refresh(keyed(frame(), "Tunnus"))) == (0, 1, 0)


def test_a_project_that_has_ids_takes_no_other(project):
    with pytest.raises(InputError, match="ids are in 'id' already"):
        project.refresh(frame(), id="phone")


def test_line_numbers_that_pass_to_other_rows_are_no_ids(tmp_path):
    def numbered(table):
        return table.drop(columns="id").assign(No=range(1, len(table) + 1))

    project = Project.create(tmp_path / "p", numbered(frame()))
    assert project.preview_refresh(numbered(edition(without=["d1"]))).changed == 0
    assert project.preview_refresh(numbered(edition(d1={"city": "Deal"}))).changed == 1
