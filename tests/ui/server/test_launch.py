"""No test here starts a server: a refusal must come before there is one."""

import time
import tomllib

import pytest

from resolver.cli.app import app
from resolver.errors import InputError
from resolver.resources import app_folder
from resolver.tables.limits import FILE_BYTES
from resolver.ui.server import launch
from resolver.ui.server.access import check_exposure, read_sign_in, seconds_left

AUTH = """
[auth]
redirect_uri = "https://curator.example.org/oauth2callback"
cookie_secret = "long and random"
client_id = "curator"
client_secret = "secret"
server_metadata_url = "https://id.example.org/.well-known/openid-configuration"
"""
ACCESS = '[access]\nallowed_users = ["Ann@example.org"]\n'


@pytest.fixture(autouse=True)
def started(monkeypatch):
    commands = []
    monkeypatch.setattr(launch, "serve", lambda chosen, *others: commands.append(chosen))
    monkeypatch.setattr(launch, "_usual_secrets", list)
    return commands


def secrets_file(folder, text):
    path = folder / "secrets.toml"
    path.write_text(text)
    return path


def test_the_command_is_private_and_silent_by_default(started):
    app()
    app()
    options = started[0].options
    assert options["server.address"] == "127.0.0.1"
    assert options["server.allowedHosts"] == ["localhost", "127.0.0.1", "::1"]
    assert {name for name, value in options.items() if value is False} == {
        "browser.gatherUsageStats",
        "server.showEmailPrompt",
        "client.showErrorLinks",
    }
    assert options["server.enableCORS"] and options["server.enableXsrfProtection"]
    assert len(started[0].token) >= 32 and started[0].token != started[1].token
    assert started[0].url(8502) == f"http://127.0.0.1:8502/?token={started[0].token}"


def test_so_is_streamlit_run():
    config = tomllib.loads((app_folder() / ".streamlit" / "config.toml").read_text())
    server = config["server"]
    assert (server["address"], server["allowedHosts"]) == (
        "127.0.0.1",
        ["localhost", "127.0.0.1", "::1"],
    )
    assert server["enableCORS"] and server["enableXsrfProtection"]
    assert not server["showEmailPrompt"]
    assert not config["browser"]["gatherUsageStats"]
    assert not config["client"]["showErrorLinks"]
    assert server["maxUploadSize"] * 1_000_000 == FILE_BYTES


@pytest.mark.parametrize(
    "address", ["0.0.0.0", "::", "", "192.0.2.7", "curator.example.org", "localhost.example.org"]
)
def test_a_public_address_is_refused_without_sign_in(address, started):
    with pytest.raises(InputError, match="Set up sign-in"):
        app(address=address)
    assert started == []


@pytest.mark.parametrize("hosts", [[], ["*"], ["localhost", "curator.example.org"]])
def test_so_is_a_public_host_name_in_front_of_loopback(hosts):
    with pytest.raises(InputError, match="Set up sign-in"):
        check_exposure("127.0.0.1", hosts, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (AUTH, "allowed_users"),
        (AUTH + "[access]\nallowed_users = []", "allowed_users"),
        (AUTH + '[access]\nallowed_users = "ann@example.org"', "allowed_users"),
        (ACCESS, "partly set up"),
        (AUTH.replace("cookie_secret", "cookie") + ACCESS, "partly set up"),
        ("[auth", "not a TOML file"),
    ],
)
def test_half_a_set_up_is_refused(text, cause, tmp_path, started):
    with pytest.raises(InputError, match=cause):
        app(secrets=secrets_file(tmp_path, text))
    assert started == []


def test_with_sign_in_the_public_name_is_the_only_other_host(tmp_path):
    chosen = launch.set_up("192.0.2.7", secrets=secrets_file(tmp_path, AUTH + ACCESS))
    assert (chosen.options["server.address"], chosen.token) == ("192.0.2.7", None)
    hosts = chosen.options["server.allowedHosts"]
    assert hosts == ["localhost", "127.0.0.1", "::1", "curator.example.org"]
    assert chosen.url(8501) == "https://curator.example.org/"


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"email": "ann@example.org", "email_verified": True}, True),
        ({"email": "ANN@Example.org", "email_verified": "true"}, True),
        ({"email": "ann@example.org"}, False),
        ({"email": "ann@example.org", "email_verified": False}, False),
        ({"email": "ann@example.org", "email_verified": "false"}, False),
        ({"email": "joann@example.org", "email_verified": True}, False),
        ({"name": "ann@example.org", "email_verified": True}, False),
    ],
)
def test_who_is_admitted(claims, admitted):
    assert read_sign_in(tomllib.loads(AUTH + ACCESS)).admits(claims) is admitted


def test_a_provider_named_with_an_underscore_is_refused_as_streamlit_would():
    named = AUTH.replace("client_id", "[auth.our_staff]\nclient_id")
    with pytest.raises(InputError, match=r"Rename \[auth.our_staff\] to \[auth.our-staff\]"):
        read_sign_in(tomllib.loads(named + ACCESS))
    assert read_sign_in(tomllib.loads(named.replace("our_", "our-") + ACCESS)).providers == (
        "our-staff",
    )


def test_the_owner_may_vouch_for_a_provider_that_does_not_say_what_it_verified():
    sign_in = read_sign_in(tomllib.loads(AUTH + ACCESS + "assume_verified = true"))
    assert sign_in.admits({"email": "ann@example.org"})
    assert not sign_in.admits({"email": "ann@example.org", "email_verified": False})


def test_a_sign_in_ends_with_its_token():
    ends = [{"exp": time.time() + 600}, {"exp": time.time() - 1}, {}]
    assert [seconds_left(it) > 0 for it in ends] == [True, False, False]
