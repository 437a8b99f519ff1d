"""Where result tables go: files in a folder, or tables in a database. Light to import."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from resolver.core.staging import check_outputs
from resolver.errors import InputError
from resolver.tables.databases.database import Database, Inputs, is_url
from resolver.tables.writing.formats import Format, output_paths

if TYPE_CHECKING:
    from resolver.tables.writing.files import Frames


@dataclass(frozen=True)
class ToFolder:
    path: Path
    format: Format = Format.CSV
    guard: bool = True

    def __str__(self) -> str:
        return str(self.path)

    def check(self, names: Iterable[str], inputs: Inputs) -> None:
        """Refuse tables that cannot be written. Cheap, so call it before a long job."""
        check_outputs(output_paths(names, self.path, self.format), files_of(inputs))

    def write(self, tables: Mapping[str, "Frames"], inputs: Inputs) -> list[str]:
        """Write all the tables or none. Returns notes for the user."""
        from resolver.tables.writing.files import write_tables

        write_tables(tables, self.path, self.format, guard=self.guard, inputs=files_of(inputs))
        return []


@dataclass(frozen=True)
class ToDatabase:
    url: str = field(repr=False)
    prefix: str = ""
    format = None

    def __str__(self) -> str:
        from resolver.tables.databases import urls

        under = f", under the prefix {self.prefix}" if self.prefix else ""
        return urls.public(urls.parse(self.url)) + under

    def check(self, names: Iterable[str], inputs: Inputs) -> None:
        from resolver.tables.writing.database import check_tables

        check_tables(names, self.url, self.prefix, inputs)

    def write(self, tables: Mapping[str, "Frames"], inputs: Inputs) -> list[str]:
        from resolver.tables.writing.database import write_tables

        return write_tables(tables, self.url, self.prefix, inputs)


Destination: TypeAlias = ToFolder | ToDatabase


def destination(
    out: "str | PathLike[str] | Destination | None",
    format: str = "csv",
    guard: bool = True,
    out_db: str | None = None,
    prefix: str = "",
) -> Destination:
    """The folder `out`, or the database at the URL `out_db`."""
    if (out is None) == (out_db is None):
        raise InputError("Name either a folder or a database to write to.")
    if out is None:
        return ToDatabase(out_db or "", prefix)
    if isinstance(out, Destination):
        return out
    if is_url(out):
        raise InputError("The folder to write to looks like a URL. Give a database as --out-db.")
    return ToFolder(Path(out), Format.named(format), guard)


def files_of(inputs: Inputs) -> list[Path]:
    """The inputs that are files, SQLite databases included."""
    paths = (it.file if isinstance(it, Database) else it for it in inputs)
    return [it for it in paths if it is not None]
