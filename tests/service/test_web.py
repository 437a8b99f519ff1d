"""The service over real HTTP. With ../shared, each JSON reply is checked against its schema."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager

import jsonschema
import numpy as np
import pandas as pd
import pytest
import requests
from referencing import Registry, Resource

from resolver import InputError, Project
from resolver.service import requests as limits
from resolver.service import web
from tests.conftest import SHARED
from tests.project.tables import COLUMNS, HANA, ROWS, frame

TOKEN = "a-token-for-the-tests"
SCHEMAS = SHARED / "data" / "reconciliation"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@contextmanager
def served(project, column=None):
    server = web.server(web.application(project._session, TOKEN, column))
    with web.listen(0) as socket:
        thread = threading.Thread(target=server.run, args=([socket],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{socket.getsockname()[1]}/{TOKEN}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("served") / "t.curator", frame(), id="id")
    project.resolve()
    return project


@pytest.fixture
def project(template, tmp_path):
    template.copy_to(tmp_path / "people.curator")
    return Project.open(tmp_path / "people.curator")


@pytest.fixture
def url(project):
    with served(project) as url:
        yield url


def valid(reply, schema):
    assert reply.status_code == 200, reply.text
    if SCHEMAS.is_dir():
        own, kind = (json.loads((SCHEMAS / f"{it}.json").read_text()) for it in (schema, "type"))
        known = Registry().with_resource(kind["$id"], Resource.opaque(kind))
        jsonschema.Draft7Validator(own, registry=known).validate(reply.json())
    return reply.json()


def query(row, **more):
    properties = [{"pid": k.upper(), "v": v} for k, v in zip(COLUMNS[2:], row[1:], strict=True)]
    return {"query": row[0], "properties": properties, **more}


def reconcile(url, **queries):
    reply = requests.post(url, {"queries": json.dumps(queries)})
    return {k: it["result"] for k, it in valid(reply, "reconciliation-result-batch").items()}


def extend(url, ids, *properties):
    asked = {"ids": ids, "properties": [{"id": it} for it in properties]}
    return valid(requests.get(url, {"extend": json.dumps(asked)}), "data-extension-response")[
        "rows"
    ]


def test_match_is_true_just_where_a_look_up_joins(project, url):
    rows = [it[1:] for it in ROWS] + [HANA, ("", "", "", ""), ("Anna Whitfield", "", "Hull", "")]
    before = project.path.read_bytes()
    found = reconcile(url, **{f"q{at}": query(row, limit=1) for at, row in enumerate(rows)})
    joined = ["".join(it["id"] for it in own if it["match"]) for own in found.values()]
    assert joined == project.match(pd.DataFrame(rows, columns=COLUMNS[1:]))["entity_id"].tolist()
    assert (joined[0], joined[-3:-1]) == (project.entity_of("a1"), ["", ""])
    assert found["q0"][0]["name"].startswith("Annabel Whitfield")
    assert max(map(len, found.values())) == 1
    assert project.path.read_bytes() == before


def test_values_of_every_kind_are_taken(project, url):
    properties = [
        {"pid": "street", "v": [" ", "3 Castle Street"]},
        {"pid": "city", "v": {"id": "Q1", "name": "Dover"}},
        {"pid": "phone", "v": 1304496902},
        {"pid": "name", "v": "Dmitri Volkonsky"},
    ]
    found = reconcile(url, a={"properties": properties, "type": ["entity"]}, b={"query": 2024})
    assert (found["a"][0]["id"], found["b"]) == (project.entity_of("d1"), [])
    assert reconcile(url) == {}


def test_it_follows_the_project_as_it_is_curated(project, url):
    kept, retired = project.entity_of("a1"), project.entity_of("d1")
    project.merge([kept, retired])
    project.pin(kept, "city", "<b>Bath</b>")
    project.add(frame([("h1", *HANA)]))
    found = reconcile(url, d=query(ROWS[7][1:]), h=query(HANA))
    assert [it[0]["id"] for it in found.values()] == [kept, project.entity_of("h1")]
    assert extend(url, [retired, "e999"], "city", "record_count", "record_id") == {
        retired: {
            "city": [{"str": "<b>Bath</b>"}],
            "record_count": [{"int": 4}],
            "record_id": [{"str": it} for it in ("a1", "a2", "a3", "d1")],
        },
        "e999": {"city": [], "record_count": [], "record_id": []},
    }
    assert extend(url, ["e999"], "city") == {"e999": {"city": []}}
    page = requests.get(f"{url}/preview", {"id": kept})
    assert "&lt;b&gt;Bath" in page.text
    assert requests.get(f"{url}/preview", {"id": "<b>"}).status_code == 404


def test_every_address_in_the_manifest_answers(project, url):
    def call(service, schema, **given):
        return valid(requests.get(service["service_url"] + service["service_path"], given), schema)

    manifest = valid(requests.get(url + "/"), "manifest")
    suggest, entity = manifest["suggest"], project.entity_of("c1")
    found = call(suggest["entity"], "suggest-entities-response", prefix="celine duq")
    assert [it["id"] for it in found["result"]] == [entity]
    assert (
        call(suggest["entity"], "suggest-entities-response", prefix="ce", cursor=9)["result"] == []
    )
    found = call(suggest["property"], "suggest-properties-response", prefix="Ci")
    assert found["result"] == [{"id": "city", "name": "city"}]
    assert call(suggest["type"], "suggest-types-response")["result"] == manifest["defaultTypes"]
    proposing = manifest["extend"]["propose_properties"]
    found = call(proposing, "data-extension-property-proposal", type="entity", limit=2)
    assert [it["id"] for it in found["properties"]] == ["name", "street"]
    for page in ("view", "preview"):
        assert "Abbey Walk" in requests.get(manifest[page]["url"].replace("{{id}}", entity)).text


def test_nothing_is_answered_without_the_token(url):
    root = url.removesuffix(TOKEN)
    for path in ("", "preview?id=e1", TOKEN[:-1], TOKEN + "x", "é/suggest/entity", f"x/{TOKEN}"):
        for method in ("GET", "POST", "OPTIONS"):
            reply = requests.request(method, root + path, headers={"Origin": "http://example.org"})
            assert reply.status_code == 401
            assert "access-control-allow-origin" not in reply.headers
            assert TOKEN not in reply.text
    assert requests.get(url, headers={"Host": "example.org"}).status_code == 403
    assert requests.options(url).headers["access-control-allow-origin"] == "*"
    with pytest.raises(InputError, match="16 to 200"):
        web.token_of("short")


def test_bad_and_large_requests_get_a_message(url):
    too_many = json.dumps({at: {"query": "a"} for at in range(limits.QUERIES + 1)})
    for form, status, said in [
        ({"queries": too_many}, 413, "at most 200 queries"),
        ({"queries": "a" * limits.BODY_BYTES}, 413, "bytes"),
        ({"queries": "{"}, 400, "Invalid JSON"),
        ({"queries": '{"q": {"limit": -1}}'}, 400, "queries.q.limit"),
        (
            {"queries": '{"q": {"properties": [{"pid": "town", "v": "a"}]}}'},
            400,
            "no column 'town'",
        ),
        ({"extend": '{"ids": []}'}, 400, "extend.properties"),
        ({"query": "Ann"}, 400, "queries or extend"),
    ]:
        reply = requests.post(url, form)
        assert (reply.status_code, said in reply.json()["message"]) == (status, True), reply.text


def test_the_command_prints_its_address(project):
    command = [sys.executable, "-m", "resolver.cli", "serve", project.path, "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert reconcile(url, q=query(ROWS[0][1:]))["q"][0]["match"]
        finally:
            process.terminate()


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_another_client_matches_as_a_look_up_does(shared, tmp_path, monkeypatch):
    reconciler = pytest.importorskip("reconciler")
    monkeypatch.setattr(np, "NaN", np.nan, raising=False)  # It uses this name of NumPy 1.
    listed, messy = (pd.read_csv(shared / f"data/jobs/{it}.csv") for it in ("reference", "messy"))
    project = Project.create(tmp_path / "list.curator", listed, id="id")
    project.resolve()
    messy = messy.drop_duplicates("Name", keep=False)[::5].reset_index(drop=True)
    with served(project) as url:
        sectors = {"Sector": messy["Sector"].fillna("")}
        found = reconciler.reconcile(messy["Name"], None, 1, sectors, url)
    expected = project.match(messy)["entity_id"]
    assert found["id"].where(found["match"], "").tolist() == expected.tolist()
    assert (expected != "").sum() > len(messy) / 3
