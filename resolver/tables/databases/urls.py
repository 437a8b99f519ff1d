"""Database URLs, and the passwords in them. No message here repeats a URL as it was typed."""

import os
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from resolver.errors import InputError

PASSWORD = "ENTITY_CURATOR_DB_PASSWORD"
OUT_PASSWORD = "ENTITY_CURATOR_OUT_DB_PASSWORD"

_SECRET_KEY = re.compile(r"password|passwd|passphrase|pwd|secret|token|credential", re.IGNORECASE)
_IN_CONNECTION_STRING = re.compile(
    r"\b(?:pwd|password)\s*=\s*(\{(?:[^}]|\}\})*\}|'[^']*'|[^;]*);?", re.IGNORECASE
)


def parse(text: str) -> URL:
    """The URL, with a SQLite file's path made absolute."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise InputError(
            "That is not a database URL. Examples: postgresql://user@host/name, sqlite:///file.db."
        ) from None
    if url.password is not None and "@" in text.split(":", 2)[2].partition("@")[2]:
        raise InputError(
            f"The URL has a second @. In a password, write it as %40, or set {PASSWORD} instead."
        )
    if url.get_backend_name() == "sqlite":
        if url.host or url.database in (None, "", ":memory:"):
            raise InputError(
                "A SQLite URL names a file: sqlite:///file.db or sqlite:////a/file.db."
            )
        return URL.create("sqlite", database=str(Path(url.database or "").expanduser().absolute()))
    # Hosting services hand out "postgres://", and the driver of our MySQL extra is not the default.
    drivers = {"postgres": "postgresql", "mysql": "mysql+pymysql", "mariadb": "mariadb+pymysql"}
    return url.set(drivername=drivers.get(url.drivername, url.drivername))


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def public(url: URL) -> str:
    """The URL without any password.

    >>> public(parse("postgresql://ann:owl@db/crm?sslmode=require&sslpassword=elk"))
    'postgresql://ann@db/crm?sslmode=require'
    """
    query = {
        key: [_IN_CONNECTION_STRING.sub("", it) for it in values]
        for key, values in url.normalized_query.items()
        if not _SECRET_KEY.search(key)
    }
    return str(
        URL.create(url.drivername, url.username, None, url.host, url.port, url.database, query)
    )


def with_password(url: URL, writing: bool) -> URL:
    """The URL, with the environment's password if it has none of its own."""
    password = (writing and os.environ.get(OUT_PASSWORD)) or os.environ.get(PASSWORD)
    lacks_one = not (url.password or "password" in url.query or sqlite_file(url))
    return url.set(password=password) if password and lacks_one else url


def without_secrets(text: str, url: URL) -> str:
    """A driver's message, with stars for each password of the URL."""
    secrets = [url.password or ""]
    for key, values in url.normalized_query.items():
        for value in values:
            secrets += [value] if _SECRET_KEY.search(key) else _IN_CONNECTION_STRING.findall(value)
    for secret in filter(None, secrets):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "***", text)
    return text
