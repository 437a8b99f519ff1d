import html
import re

import pandas as pd
import pytest

from resolver import ResolverError
from resolver.project import Project

MARKUP = "<img src=/probe.png> {{ 7 * 7 }}"


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


def test_the_report_says_what_was_read_measured_and_decided(project):
    assert "has not been checked" in project.report()
    project.configure_column("city", rule="longest")
    project.start_check(seed=0)
    project.judge("b1", ["b2"])
    Project.open(project.path, who="bo").answer("b1", "b2", False, keep_disagreement=True)
    project.split(["c1"])
    project.undo()
    text = words(project.report())
    for said in (
        "compared by 'name', 'street', 'city' and 'phone'",
        "10 records 6 entities 3 entities of several",
        project.quality().sentence,
        "Created the project with 10 records",
        "city: rule longest",
        "e1 Annabel Whitfield, 12 Harbour Lane 3",
        "ada 0 1 0 0 1 bo 1 0 0 0 0",
        "bo says that b1 and b2 are different. ada: Judged that b1 is the same as b2.",
    ):
        assert said in text
    assert "Split" not in text


def test_users_text_stays_text_also_before_a_run(tmp_path):
    table = pd.DataFrame({MARKUP: [MARKUP, MARKUP], "from": [MARKUP, "b"]})
    project = Project.create(tmp_path / "p", table, source="from", name=MARKUP, who=MARKUP)
    project.merge(project.clusters()["entity_id"])
    page = project.report()
    assert "have not been resolved" in page
    assert words(page).count(MARKUP) >= 6
    assert not re.search(r"<(img|script|link|a)\b|url\(|@import", page)


def test_the_report_never_overwrites_its_project(project):
    with pytest.raises(ResolverError, match="would replace the input"):
        project.write_report(project.path)
    assert project.summary().records == 10
