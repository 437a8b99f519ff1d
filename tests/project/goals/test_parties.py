from dataclasses import replace
from decimal import Decimal

import pandas as pd
import pytest

from resolver import Project
from tests.project.tables import everything

PAYEES = ["Westpac Banking Corp", "Harbour Water Ltd", "Kestrel Couriers", "Oakden Grocers"]


def month(number, payees=PAYEES * 3):
    return pd.DataFrame(
        {
            "id": [f"{number}-{at}" for at in range(len(payees))],
            "date": [f"2024-{number:02}-{at + 1:02}" for at in range(len(payees))],
            "payee": payees,
            "team": [["IT", "HR", "Legal"][at % 3] for at in range(len(payees))],
            "amount": [f"{10 + at}.50" for at in range(len(payees))],
        }
    )


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    path = tmp_path_factory.mktemp("bank") / "bank.curator"
    project = Project.create(path, month(1), id="id", total=["amount"])
    project.resolve()
    return project


def totals(project):
    return dict(project.table("totals")[["entity_id", "total"]].to_numpy())


def test_the_party_is_guessed_once_and_kept(project):
    assert project.settings.only == ("payee",)
    assert totals(project)["e1"] == Decimal("43.50")
    project.configure(replace(project.settings, each_row=True))
    assert all(it.evidence for it in project.profiles)


@pytest.mark.parametrize("refresh", [False, True])
def test_next_month_joins_a_confirmed_party(project, refresh):
    project.confirm("e1")
    before = everything(project)
    later = month(2, [PAYEES[0], PAYEES[0].upper()])
    report = project.refresh(pd.concat([month(1), later])) if refresh else project.add(later)
    assert not report.unconfirmed
    for _ in range(2):
        entity = project.entity("e1")
        assert (entity.size, entity.status, entity.canonical["amount"]) == (5, "confirmed", "65.50")
        assert project.entities()["last_date"].tolist()[0] == "2024-02-02"
        assert len(totals(project)) == len(PAYEES)
        project.resolve()
    for _ in range(3):
        project.undo()
    assert everything(project) == before


def test_a_new_spelling_of_a_confirmed_party_is_a_question(project):
    project.confirm("e1")
    report = project.add(month(2, [PAYEES[0], "Westpac Bankng Corp"]))
    assert (project.entity("e1").size, project.entity("e1").status) == (4, "confirmed")
    assert "2-1" in project.questions(1)[0]
    assert "resemble confirmed entities" in report.notes[-1]


def test_a_row_follows_the_spelling_that_the_curator_merged(project):
    merged = project.merge(["e2", "e3"])
    project.add(month(2, PAYEES[1:3]))
    assert {project.entity_of(it) for it in ("2-0", "2-1")} == {merged}


@pytest.mark.parametrize("only", [("team",), ()])
def test_corrections_do_not_carry_over_to_other_things(project, only):
    project.merge(["e2", "e3"])
    project.confirm("e1")
    before, settings = everything(project), replace(project.settings, only=only)
    project.configure(settings)
    assert "withdrew the decisions" in project.summary().undo
    assert project.summary().entities == 12
    project.resolve()
    assert project.entity_of("1-1") != project.entity_of("1-2")
    assert project.summary().confirmed == 0
    project.undo()
    project.undo()
    assert everything(project) == before
