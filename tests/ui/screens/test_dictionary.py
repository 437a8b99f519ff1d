import json

import pytest

from resolver.project.dictionaries import DictionaryStore
from resolver.text import corpus
from tests.project.waiting import ended
from tests.text.documents import REPORTS
from tests.ui.reading import press, text, widget


@pytest.fixture
def parser():
    if problem := corpus.missing():
        pytest.skip(problem)


def test_without_spacy_the_text_pages_say_what_to_install(open_page, monkeypatch):
    monkeypatch.setattr(corpus, "missing", lambda: "python -m spacy download en_core_web_sm")
    for name in ("documents", "dictionary"):
        assert "python -m spacy download en_core_web_sm" in text(open_page(name))


def test_the_sample_stories_are_mined_searched_and_pruned(parser, home, open_page):
    app = open_page("dictionary")
    press(app, "Mine the sample stories")
    mined = DictionaryStore(home.folder).all()[1]
    assert ended(mined).state == "done"
    app.run()
    left, right = app.dataframe[0].value.iloc[0][["left", "right"]]
    assert mined.read().get(1, left, right)
    widget(app.text_input, "Search").set_value(right).run()
    assert (app.dataframe[0].value[["left", "right"]].sum(axis=1).str.contains(right)).all()
    mined.drop([(left, right)])
    assert mined.read().get(1, left, right) is None
    press(app.run(), "Restore all dropped pairs")
    assert mined.read().get(1, left, right)


def test_of_two_dictionaries_with_one_name_the_chosen_one_is_deleted(home, open_page):
    store = DictionaryStore(home.folder)
    for _ in range(2):
        store.add("News", store.all()[0].read())
    _, first, second = store.all()
    app = open_page("dictionary")
    assert widget(app.selectbox, "Dictionary").options[1:] == ["News", "News (2)"]
    widget(app.selectbox, "Dictionary").select(first.folder.name).run()
    press(app, "Delete it for good")
    assert store.all()[1:] == [second]


def test_a_small_story_is_mined_after_lowering_the_least_number(parser, home, open_page, jobs_here):
    lines = "\n".join(json.dumps({"story": 1, "text": text}) for text in REPORTS.values())
    store = DictionaryStore(home.folder)
    broken = store.add_stories("Broken", [("bad.jsonl", b"{")])
    few = store.add_stories("Few", [("few.jsonl", lines.encode())])
    for stored in (broken, few):
        stored.start()
        ended(stored)
    assert broken.status().notes[0].startswith("bad.jsonl, line 1")
    app = open_page("dictionary")
    widget(app.selectbox, "Dictionary").set_value(few.folder.name).run()
    assert "the largest has 3" in text(app).replace("\\", "")
    app.number_input(f"least_articles-{few.folder.name}").set_value(3).run()
    press(app, "Mine again")
    assert ended(few).state == "done"
    assert few.read().get(1, "quake", "temblor")
