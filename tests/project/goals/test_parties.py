from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from resolver import Project
from resolver.core.links import Links
from resolver.project.views import money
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


def test_entities_are_ordered_by_total_and_broken_down(project):
    project.add(month(2, PAYEES[:2]).assign(amount=["(900.00)", "ask Jo"]))
    assert project.browse(sort="total").rows["entity_id"].tolist() == ["e1", "e4", "e3", "e2"]
    top = project.largest("amount").rows.set_index("entity_id")
    assert (top["total"]["e1"], top["unread_count"]["e2"]) == (Decimal("-856.50"), 1)
    assert project.unread_records("amount").rows["record_id"].tolist() == ["2-1"]
    parts = project.breakdown("e1", "amount", "team").set_index("by")["total"].astype(float)
    assert parts.to_dict() == {"HR": 14.5, "IT": -889.5, "Legal": 18.5}


def test_review_starts_where_most_money_is_in_doubt(project):
    """Rows 0 to 3 are the four payees, in the order of their totals."""
    links = Links(np.array([0, 2, 1]), np.array([1, 3, 2]), np.array([0.4, 0.4, 0.01]))
    with project._session.reading() as state:
        assert money.costly_pairs(state, [links], 5) == [(2, 3), (0, 1)]


def test_a_project_of_duplicate_rows_is_not_grouped_by_later_records(tmp_path):
    project = Project.create(tmp_path / "few.curator", month(1, PAYEES), id="id")
    project.add(month(2))
    project.resolve()
    assert not project.summary().grouped
