"""Every figure of docs/text-accuracy.md.

python -m benchmarks.text --data FOLDER [--cache FOLDER] [--only PART]...
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from benchmarks.text import across, dictionary, named, people, sieve

PARTS: dict[str, Callable[[Path, Path], None]] = {
    "scorer": lambda data, cache: sieve.report_scorer(data),
    "people": people.report,
    "sieve": sieve.report_sieve,
    "tables": sieve.report_dictionary,
    "dictionary": dictionary.report,
    "across": across.report_across,
    "across-dev": partial(across.report_across, name="dev"),
    "named": named.report,
    "named-dev": partial(named.report_ecb, name="dev"),
    "political": named.report_political,
    "unrelated": across.report_unrelated,
    "scaling": across.report_scaling,
    "speed": sieve.report_speed,
}


def main(
    data: Annotated[Path, typer.Option(exists=True, help="The folder that holds text/.")],
    cache: Annotated[Path | None, typer.Option(help="Where to keep parses.")] = None,
    only: Annotated[list[str] | None, typer.Option(help=f"One of {', '.join(PARTS)}.")] = None,
) -> None:
    for part in set(only or ()) - set(PARTS):
        raise typer.BadParameter(f"There is no part named {part}.")
    for part in only or PARTS:
        PARTS[part](data, cache or user_cache_path("entity-curator") / "parses")
        print(flush=True)


if __name__ == "__main__":
    typer.run(main)
