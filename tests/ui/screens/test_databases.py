import pytest

from resolver import Database
from resolver.project import Home
from resolver.project.home import ALSO
from resolver.ui.widgets import databases, navigation
from tests.project.tables import HANA, ROWS
from tests.project.updates.test_rereading import fill


def one(widgets, label):
    (found,) = (it for it in widgets if it.label == label)
    return found


@pytest.fixture
def project(home, sqlite):
    fill(sqlite)
    project = home.create("Members", Database(sqlite.url, "members"), id="id")
    project.resolve()
    return project


@pytest.fixture
def listed(monkeypatch):
    """A shared server, and the databases that its owner lists."""
    names = {}
    monkeypatch.setattr(navigation.gate, "admit", lambda: "ann@example.org")
    monkeypatch.setattr(databases, "_listed", lambda: names)
    return names


def test_a_project_made_from_a_table_remembers_it(open_page, home, sqlite, monkeypatch):
    monkeypatch.setattr("resolver.ui.shell.begin", lambda project: None)
    fill(sqlite)
    app = open_page("upload")
    one(app.segmented_control, "Read from").set_value("A database").run()
    one(app.text_input, "Database URL").set_value(sqlite.url).run()
    app.multiselect[0].select("members").run()
    one(app.button, "Read the rows").click().run()
    one(app.button, "Create and resolve").click().run()
    (origin,) = home.open(home.list()[0].key).origins()
    assert origin.database == Database(sqlite.url, "members")


def test_next_month_is_one_click_unless_much_would_go(open_page, project, sqlite):
    fill(sqlite, rows=[*ROWS, ("h1", *HANA)])
    app = open_page("add", project)
    one(app.button, "Refresh from the database").click().run()
    assert project.summary().records == 11
    fill(sqlite, rows=ROWS[:2])
    one(app.button, "Refresh from the database").click().run()
    assert "would go" in app.warning[0].value
    assert project.summary().records == 11


def test_visitors_reach_only_the_listed_databases(open_page, project, sqlite, listed):
    app = open_page("add", project)
    assert "does not list the database" in app.error[0].value
    assert "Refresh from the database" not in [it.label for it in app.button]
    one(app.segmented_control, "Read from").set_value("A database").run()
    assert "lists no database" in app.info[0].value

    listed["CRM"] = sqlite.url
    app.run()
    assert one(app.selectbox, "Database").options == ["CRM"]
    assert not app.text_input
    assert one(app.button, "Refresh from the database")


def test_a_project_elsewhere_is_opened_where_it_lies(open_page, project, tmp_path, monkeypatch):
    project.copy_to(tmp_path / "may.db")
    monkeypatch.setenv(ALSO, str(tmp_path / "may.db"))
    assert Home().open("may").path == tmp_path / "may.db"
    assert str(tmp_path / "may.db") in str([it.proto for it in open_page("projects").get("html")])
