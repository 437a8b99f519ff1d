"""Groups of options that several commands take, each passed on as one value."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from resolver.errors import InputError
from resolver.tables.databases.database import Database, is_url
from resolver.tables.writing.destinations import Destination, destination
from resolver.tables.writing.formats import Format

if TYPE_CHECKING:
    from resolver.tables.table import ReadOptions

Command: TypeAlias = Callable[..., None]
Group: TypeAlias = Callable[..., dict[str, Any]]
Given: TypeAlias = Path | Database | tuple[str, bytes]
"""A file, a table or query in a database, or the name and bytes of standard input."""
Files: TypeAlias = list[Given]
Reading: TypeAlias = "ReadOptions"

Db = Annotated[str | None, typer.Option("--db", metavar="URL", help="Read from this database.")]
Tables = Annotated[
    list[str] | None,
    typer.Option("--table", metavar="NAME", help="Its table or view. May be repeated."),
]
Query = Annotated[
    str | None, typer.Option("--query", metavar="SQL", help="A SELECT in place of a table.")
]


def takes(group: Group, *names: str) -> Callable[[Command], Command]:
    """Give a command the parameters of `group` in place of its own `names`, which that returns."""

    def decorate(command: Command) -> Command:
        shared, listed = signature(group).parameters, dict[str, Parameter]()
        for name, own in signature(command).parameters.items():
            listed |= shared if name in names else {name: own}

        def run(**given: Any) -> None:
            made = group(**{name: given.pop(name) for name in shared})
            command(**given, **made)

        run.__name__, run.__doc__ = command.__name__, command.__doc__
        by_name = [it.replace(kind=Parameter.KEYWORD_ONLY) for it in listed.values()]
        run.__signature__ = Signature(by_name)  # type: ignore[attr-defined]
        return run

    return decorate


def _inputs(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="CSV, Excel, Parquet, JSON, SQLite or references, also in .gz or .zip; "
            "- for standard input. Each is a source.",
        ),
    ] = None,
    db: Db = None,
    table: Tables = None,
    query: Query = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as utf-8 or cp1252. Else guessed.")
    ] = None,
    separator: Annotated[
        str | None,
        typer.Option(
            metavar="CHAR",
            help="A character, or comma, semicolon, tab, pipe, space or none. Else guessed.",
        ),
    ] = None,
    header_row: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The header's line; 0 for none. Else guessed."),
    ] = None,
    sheet: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A sheet's name or number. Else the first table."),
    ] = None,
    quotes: Annotated[
        bool | None,
        typer.Option(help="Quotation marks always enclose cells, or are plain text. Else guessed."),
    ] = None,
) -> dict[str, Any]:
    from resolver.tables.table import ReadOptions

    options = ReadOptions(encoding, separator, header_row, sheet, quotes)
    return {"files": _given(files, db, table, query), "reading": options}


def _documents(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Text, PDF, Word, web pages, tables, JSON, CoNLL, or a zip of them; "
            "- for standard input.",
        ),
    ] = None,
    db: Db = None,
    table: Tables = None,
    query: Query = None,
) -> dict[str, Any]:
    return {"files": _given(files, db, table, query)}


def _required(group: Group) -> Group:
    @wraps(group)
    def checked(**given: Any) -> dict[str, Any]:
        made = group(**given)
        if not made["files"]:
            raise typer.BadParameter("Missing argument FILE, or --db with --table or --query.")
        return made

    return checked


def _given(
    files: list[Path] | None, db: str | None, tables: list[str] | None, query: str | None
) -> Files:
    if db is None and (tables or query is not None):
        raise typer.BadParameter("--table and --query need --db, such as --db sqlite:///file.db.")
    if db is not None and bool(tables) == (query is not None):
        raise typer.BadParameter("--db takes either --table or --query.")
    sources = [] if db is None else [Database(db, it, query) for it in tables or [None]]  # type: ignore[list-item]
    return [*map(_file, files or ()), *sources]


def _file(path: Path) -> Given:
    if is_url(path) and not path.exists():
        raise InputError("A FILE looks like a URL. Give a database as --db, with --table.")
    if str(path) != "-":
        return path
    from resolver.tables import limits

    return "stdin", sys.stdin.buffer.read(limits.FILE_BYTES + 1)


def _outputs(
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The folder to write to.")
    ] = None,
    out_db: Annotated[
        str | None,
        typer.Option("--out-db", metavar="URL", help="Write to this database instead."),
    ] = None,
    prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="With --out-db, the start of each table's name.")
    ] = "",
    format: Annotated[
        Format,
        typer.Option(
            case_sensitive=False,
            help="The format of the results. ris and bib are for the entities; the rest is CSV.",
        ),
    ] = Format.CSV,
    no_guard: Annotated[
        bool,
        typer.Option(
            "--no-formula-guard",
            help="In CSV, put no apostrophe before cells that look like formulas.",
        ),
    ] = False,
) -> dict[str, Destination]:
    if (out is None) == (out_db is None):
        raise typer.BadParameter("Give either --out DIR or --out-db URL.")
    if prefix and out_db is None:
        raise typer.BadParameter("--prefix needs --out-db.")
    return {"out": destination(out, format, not no_guard, out_db, prefix)}


reads_files = takes(_required(_inputs), "files", "reading")
"""FILE..., --db and the reading options, as `files` and `reading`."""
may_read_files = takes(_inputs, "files", "reading")
reads_documents = takes(_required(_documents), "files")
writes_tables = takes(_outputs, "out")
"""--out, --out-db and their options, as `out`."""


def protected(*inputs: Given | None) -> list[Path | Database]:
    """Those of these inputs that an output could replace."""
    return [it for it in inputs if isinstance(it, Path | Database)]
