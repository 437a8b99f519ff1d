import re

import pytest

from resolver.project.dictionaries import DictionaryStore
from resolver.text import samples, wordnet
from resolver.text.columns import SETTINGS, no_mentions
from resolver.text.corpus import TextOptions, read_mentions
from tests.text.needs import needs_model
from tests.ui.reading import text, widget

pytestmark = needs_model


@pytest.mark.parametrize("name", ["overview", "add", "columns", "aliases", "history", "dictionary"])
def test_a_project_whose_reading_was_cancelled_shows_the_next_step(name, home, open_page):
    project = home.create("Reports", no_mentions(), settings=SETTINGS)
    project.start_reading([("a.txt", b"Ann Lee left.")])
    project.cancel()
    app = open_page(name, project)
    assert not app.error
    assert ("No documents have been read" in text(app)) == (name == "overview")
    if name == "add":
        assert "json" in str(app.file_uploader[0].allowed_type)


def test_more_documents_are_read_with_the_projects_dictionary(home, open_page, jobs_here):
    store = DictionaryStore(home.folder)
    own = store.add("Ours", store.all()[0].read().without([("company", "firm")]))
    options = TextOptions(dictionary=own.path, without=("pronoun",))
    mentions = read_mentions([("a.txt", b"Ann Lee left.")])
    project = home.create("Reports", mentions, settings=SETTINGS, aliases=options.heads())
    project.resolve()
    assert widget(open_page("add", project).selectbox, "Dictionary").value == own

    project.start_reading([("b.txt", b"Bo Chan came.")], options)
    project.wait()
    assert project.reading_options() == options
    own.drop([("quake", "temblor")])
    app = open_page("add", project)
    assert widget(app.selectbox, "Dictionary").value == own
    assert widget(app.multiselect, "Passes to turn off").value == ["pronoun"]


def test_the_upload_page_says_what_is_lost_without_wordnet(open_page, monkeypatch, tmp_path):
    monkeypatch.setenv(wordnet.FOLDER_VARIABLE, str(tmp_path))
    assert "WordNet is not installed, so fewer pronouns" in text(open_page("documents"))


def test_no_two_entities_on_a_page_have_one_colour_or_number(home, open_page):
    project = home.create("News", read_mentions(samples.documents()[:1]), settings=SETTINGS)
    project.resolve()
    rows = project.clusters()["entity_id"].value_counts()
    lone = rows.index[rows == 1]
    for pair in zip(lone[::2], lone[1::2], strict=False):
        project.merge(pair)
    drawn = "".join(it.proto.body for it in open_page("mentions", project).get("html"))
    coloured = set(re.findall(r'class="(c\d+)" title="(e\d+)', drawn))
    numbers = set(re.findall(r"<sup>(\d+)", drawn))
    assert len(coloured) == len(dict(coloured)) == 8
    assert len(numbers) == (project.entities()["record_count"] > 1).sum() - 8 > 0
