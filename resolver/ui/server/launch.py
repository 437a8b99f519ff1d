"""Start the app's server, after checking that it would be safe."""

import html
import os
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Any
from urllib.parse import urlencode, urljoin

from resolver.core.scratch import scratch
from resolver.errors import InputError
from resolver.project.home import ALSO
from resolver.project.store import database
from resolver.resources import app_folder
from resolver.ui.server import warm_up
from resolver.ui.server.access import LOCAL_HOSTS, SignIn, check_exposure, read_sign_in

TOKEN_VARIABLE = "ENTITY_CURATOR_TOKEN"


@dataclass(frozen=True)
class SetUp:
    """Streamlit's options, and what lets a visitor in: sign-in, or else the token."""

    options: dict[str, Any]
    sign_in: SignIn | None
    token: str | None

    def url(self, port: int, project: str | None = None) -> str:
        """The address to open. Sign-in works only under the host that the provider returns to."""
        page, place = ("overview", {"project": project}) if project else ("", {})
        if self.sign_in is not None:
            return urljoin(self.sign_in.redirect_uri, f"{page}?{urlencode(place)}" if page else ".")
        host = _in_url(self.options["server.address"])
        return f"http://{host}:{port}/{page}?{urlencode({**place, 'token': self.token})}"


def set_up(
    address: str = "127.0.0.1", port: int | None = None, secrets: Path | None = None
) -> SetUp:
    """These options outrank Streamlit's environment variables and its settings files."""
    files = [secrets.resolve()] if secrets else _usual_secrets()
    sign_in = read_sign_in(_read_secrets(files))
    check_exposure(address, LOCAL_HOSTS, sign_in)
    hosts = list(dict.fromkeys([*LOCAL_HOSTS, sign_in.host if sign_in else address]))
    options = {
        "server.address": address,
        "server.allowedHosts": hosts,
        "server.corsAllowedOrigins": [f"http://{_in_url(it)}" for it in hosts],
        **({"secrets.files": list(map(str, files))} if files else {}),
        **({} if port is None else {"server.port": port}),
        "server.headless": True,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "server.showEmailPrompt": False,
        "browser.gatherUsageStats": False,
        "client.showErrorLinks": False,
        # On 0.0.0.0, Streamlit's own message asks an outside service for this machine's address.
        "logger.hideWelcomeMessage": True,
    }
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or token_hex(24)
    return SetUp(options, sign_in, None if sign_in else token)


def serve(chosen: SetUp, home: Path | None, browser: bool, project: Path | None = None) -> None:
    """Run the server in this process until it is stopped. It opens a `project` where that lies."""
    import streamlit as st
    from starlette.middleware import Middleware

    from resolver.ui.server.guard import Guard

    if home is not None:
        if home.exists() and not home.is_dir():
            raise InputError(f"{home} is a file; --home names the folder for your projects.")
        os.environ["ENTITY_CURATOR_HOME"] = str(home.resolve())
    if project is not None:
        with database.connected(project):  # Refuses what is no project.
            os.environ[ALSO] = str(project.absolute())

    @asynccontextmanager
    async def running(_: object) -> AsyncIterator[None]:
        url = chosen.url(st.get_option("server.port"), project.stem if project else None)
        print(f"Entity Curator is running. If no page opens, use this address:\n{url}", flush=True)
        warm_up.preload_first_page()
        with ExitStack() as cleanup:
            if browser:
                open_browser(url, cleanup.enter_context(scratch()))
            yield

    script = app_folder() / "app.py"
    guard = Middleware(Guard, hosts=chosen.options["server.allowedHosts"], token=chosen.token)
    sys.argv = [str(script)]  # Streamlit reads .streamlit/config.toml beside the launching script.
    with suppress(KeyboardInterrupt):  # Ctrl-C is the way to stop it.
        st.App(script, lifespan=running, middleware=[guard]).run(config=chosen.options)


def open_browser(url: str, private_folder: Path) -> None:
    """By a page that leads on to the address, as every account can read a command's arguments."""
    page, target = private_folder / "open.html", html.escape(url)
    page.write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0;url={target}">'
        f'<a href="{target}">Open Entity Curator</a>',
        encoding="utf-8",
    )
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _usual_secrets() -> list[Path]:
    """Where Streamlit looks by itself; the later files outrank the earlier."""
    folders = dict.fromkeys([Path.home(), Path.cwd(), app_folder()])
    return [file for it in folders if (file := it / ".streamlit" / "secrets.toml").is_file()]


def _read_secrets(files: Sequence[Path]) -> dict[str, Any]:
    secrets: dict[str, Any] = {}
    for file in files:
        if file.suffix != ".toml":
            raise InputError(f"{file}: Streamlit reads secrets only from a file named *.toml.")
        try:
            secrets |= tomllib.loads(file.read_text(encoding="utf-8"))
        except OSError as error:
            raise InputError(f"{file}: cannot read the secrets ({error.strerror}).") from None
        except ValueError as error:
            raise InputError(f"{file}: not a TOML file ({error}).") from None
    return secrets
