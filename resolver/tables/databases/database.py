"""A database as a user names it. Light to import, for the command line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from resolver.errors import InputError


@dataclass(frozen=True)
class Database:
    """A table or a query in the database at a SQLAlchemy URL. It can stand for a data frame."""

    url: str = field(repr=False)
    table: str | None = None
    query: str | None = None

    def __post_init__(self) -> None:
        if (self.table is None) == (self.query is None):
            raise InputError("Name either a table of the database or a query.")

    def __str__(self) -> str:
        what = "a query" if self.table is None else f"the table {self.table}"
        return f"{what} in {self.without_password().url}"

    @property
    def file(self) -> Path | None:
        """The file of a SQLite database."""
        from resolver.tables.databases import urls

        return urls.sqlite_file(urls.parse(self.url))

    def without_password(self) -> "Database":
        """The same source, fit to be stored or shown."""
        from resolver.tables.databases import urls

        return replace(self, url=urls.public(urls.parse(self.url)))


Inputs: TypeAlias = Sequence[Path | Database]
"""What was read, and so must not be replaced."""


def is_url(path: object) -> bool:
    """Whether a URL was typed for a path. No message may repeat it, since it may hold a password.

    >>> [is_url(Path(it)) for it in ("postgresql://ann:owl@db/crm", "C:/lists/a.csv")]
    [True, False]
    """
    return bool(re.match(r"[A-Za-z][\w+]+:[/\\]", str(path)))
