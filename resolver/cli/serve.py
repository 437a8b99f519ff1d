"""`resolver serve`."""

import os
from contextlib import suppress
from typing import Annotated

import typer

from resolver.cli.console import note
from resolver.cli.options import ProjectFile
from resolver.core.wording import quoted


def serve(
    project: ProjectFile,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default 8765, or else a free one."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="COL", help="The column that a query's text is. Else the name."),
    ] = None,
) -> None:
    """Let OpenRefine match its columns to a project. Prints the address to give it."""
    from resolver.project import opening
    from resolver.service import answers, web

    token = web.token_of(os.environ.get(web.TOKEN))
    session = opening.prepare(opening.session_for(project, None))
    with web.listen(port) as socket:
        with session.reading() as state:
            columns = " and ".join(map(quoted, answers.query_columns(state, column)))
            answers.warm_up(state, column)
        print(f"http://{web.HOST}:{socket.getsockname()[1]}/{token}", flush=True)
        note(f"Add this address in OpenRefine as a standard service. It matches to {columns}.")
        note("Whoever has it can read the project from this machine. Stop with Ctrl-C.")
        with suppress(KeyboardInterrupt):
            web.server(web.application(session, token, column)).run([socket])
