"""`resolver app`."""

from pathlib import Path
from typing import Annotated

import typer


def app(
    project: Annotated[
        Path | None, typer.Argument(metavar="PROJECT", help="A project file to open where it lies.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="By default, the first free one from 8501."),
    ] = None,
    home: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep projects here instead of in your data folder."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    address: Annotated[
        str, typer.Option(help="Where to listen. Anything but loopback needs sign-in.")
    ] = "127.0.0.1",
    secrets: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A TOML file that sets up sign-in and who is allowed."),
    ] = None,
) -> None:
    """Open the curator's workspace in your browser."""
    from resolver.ui.server import launch

    launch.serve(launch.set_up(address, port, secrets), home, not no_browser, project)
