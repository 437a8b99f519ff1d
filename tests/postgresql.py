"""A throwaway PostgreSQL server on loopback, for the tests and the benchmark of databases."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

USER, PASSWORD = "steward", "Tawny-0wl"


def programs() -> Path | None:
    """The folder of `initdb`. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return None if found is None else Path(found).resolve().parent


@contextmanager
def server() -> Iterator[str]:
    """Yields the URL of its database `postgres`, without the password that it asks for."""
    tools = programs()
    assert tools is not None
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        if owner:
            shutil.chown(folder, owner)
        Path(folder, "password").write_text(PASSWORD)
        Path(folder, "password").chmod(0o644)

        def run(program: str, *arguments: str) -> None:
            command = [str(tools / program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        access = "-U", USER, "--pwfile=password", "--auth=scram-sha-256"
        run("initdb", *access, "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c fsync=off")
        try:
            yield f"postgresql://{USER}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
