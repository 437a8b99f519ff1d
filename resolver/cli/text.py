"""`resolver text`: entities from documents."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from resolver.cli import options
from resolver.cli.console import note, progress_bar
from resolver.cli.evaluate import print_scores
from resolver.cli.sharing import Files, protected, reads_documents, writes_tables
from resolver.clustering.system import System
from resolver.core.staging import check_outputs, staged, write_text
from resolver.core.wording import counted, listed
from resolver.errors import InputError
from resolver.tables.databases.database import Database
from resolver.tables.writing.destinations import Destination, ToFolder, files_of
from resolver.tables.writing.formats import RESULTS

if TYPE_CHECKING:
    import pandas as pd

    from resolver.text.corpus import Entry
    from resolver.text.mining import Thresholds
    from resolver.text.reading.files import File

text = typer.Typer(no_args_is_help=True, help="Find the entities in documents.")


class Linker(StrEnum):
    SIEVE = "sieve"
    JOINT = "joint"


ParserName = Annotated[
    str, typer.Option("--parser", metavar="NAME", help="An installed spaCy pipeline for English.")
]
Cache = Annotated[
    Path | None, typer.Option("--cache", metavar="DIR", help="Keep parses here for later runs.")
]
Processes = Annotated[
    int | None,
    typer.Option("--processes", metavar="N", min=1, help="How many to parse with. Else all cores."),
]
PARSER = "en_core_web_sm"


@text.command()
@reads_documents
@writes_tables
def resolve(
    files: Files,
    out: Destination,
    reference: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Link the names to this list. Its first column is the id."
        ),
    ] = None,
    system: Annotated[
        Linker, typer.Option(case_sensitive=False, help="With joint, a model chains the people.")
    ] = Linker.SIEVE,
    gold_mentions: Annotated[
        bool, typer.Option("--gold-mentions", help="Take the files' spans, never their chains.")
    ] = False,
    dictionary: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A mined dictionary. Else the shipped one.")
    ] = None,
    thresholds: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="Trust a pair above these: count, count with NPMI (each for Dict 1, then for "
            "the others), and NPMI. The default is 75,15,8,2,0.18.",
        ),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="PASS", help="Turn a pass off. May be repeated.")
    ] = None,
    wordnet: Annotated[bool, typer.Option("--wordnet", help="Add the WordNet passes.")] = False,
    named_only: Annotated[
        bool, typer.Option("--named-only", help="List only the entities that have a name.")
    ] = False,
    singletons: Annotated[
        bool | None,
        typer.Option(
            "--singletons/--no-singletons",
            help="Keep or drop lone mentions. Else tables keep them, and CoNLL keeps given ones.",
        ),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model from `resolver text train`.")
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="COL", help="In a table or JSON, the text.")
    ] = None,
    name_column: Annotated[
        str | None, typer.Option(metavar="COL", help="In a table or JSON, the names.")
    ] = None,
    reject: Annotated[
        list[str] | None,
        typer.Option(metavar="HEAD=HEAD", help="Join nothing by this pair. May be repeated."),
    ] = None,
    parser: ParserName = PARSER,
    cache: Cache = None,
    processes: Processes = None,
) -> None:
    """List who and what the documents name, with every mention of each."""
    from resolver.text.corpus import TextOptions, resolve_files, tabulate
    from resolver.text.entities import resolve_mentions
    from resolver.text.names import NAMES
    from resolver.text.reference import NameList

    inputs, documents = protected(*files, model, dictionary, reference), _documents(files)
    folder = out.path if isinstance(out, ToFolder) else None
    out.check((NAMES, *RESULTS), inputs)
    check_outputs(_conll_paths(documents, folder) if folder else [], files_of(inputs))
    chosen = TextOptions(
        system=system,
        without=tuple(name.strip().lower() for names in without or () for name in names.split(",")),
        dictionary=dictionary,
        thresholds=_thresholds(thresholds) if thresholds else None,
        wordnet=wordnet,
        gold_mentions=gold_mentions,
        singletons=singletons is not False,
        unnamed=not named_only,
        people_model=model,
        parser=parser,
        cache=cache,
        processes=processes,
        text_column=text_column,
        name_column=name_column,
    )
    rejected = list(map(_pair, reject or ()))
    name_list = NameList.read(reference, note) if reference else None
    with progress_bar() as progress:
        entries = resolve_files(
            documents, chosen, lambda stage, done: progress(stage, 0.8 * done), note
        )
        records = tabulate(entries, chosen)
        result = resolve_mentions(
            records,
            lambda stage, done: progress(stage, 0.8 + 0.2 * done),
            chosen.heads(),
            rejected,
            name_list,
        )
        keep_lone = gold_mentions if singletons is None else singletons
        conll = _conll_files(documents, folder, entries, keep_lone) if folder else {}
        with staged([*conll], files_of(inputs)) as temporaries:
            for content, temporary in zip(conll.values(), temporaries, strict=True):
                temporary.write_bytes(content.encode())
            out.write({name: getattr(result, name) for name in (NAMES, *RESULTS)}, inputs)
    entities = counted(len(result.entities), "entity", "entities")
    counts = f"{counted(len(entries), 'document')}, {counted(len(records), 'mention')}, {entities}"
    for line in _name_lines(result.names):
        note(line)
    note(f"{counts}. The results are in {out}")


def _name_lines(names: "pd.DataFrame") -> Iterator[str]:
    """The most mentioned people, organisations and places."""
    from resolver.text.names import TITLES

    for kind, title in TITLES.items():
        own = names[names["type"] == kind]
        counts = [f"{it.name} ({it.mention_count:,})" for it in own.itertuples()]
        if counts:
            yield f"{title}: {listed(counts, most=5)}."
    if "reference_id" in names:
        linked = int((names["reference_id"] != "").sum())
        yield f"Named entities that are in the list: {linked:,} of {len(names):,}."


def _documents(files: Files) -> "list[File]":
    """A database's rows are read like those of a table's file."""
    from resolver.tables.reading import read_table
    from resolver.tables.writing.files import table_bytes

    def as_file(source: Database) -> "File":
        table = read_table(source)
        return f"{table.name}.parquet", table_bytes(table.frame, "parquet")

    return [as_file(it) if isinstance(it, Database) else it for it in files]


def _conll_paths(files: "Sequence[File]", out: Path) -> list[Path]:
    """Where the chains go of each file whose name says that it is CoNLL."""
    from resolver.text.reading.files import stem

    return [
        out / f"{stem(file)}.conll"
        for file in files
        if isinstance(file, Path) and "conll" in file.name.lower().removeprefix(stem(file).lower())
    ]


def _conll_files(
    files: "Sequence[File]", out: Path, entries: "Sequence[Entry]", singletons: bool
) -> dict[Path, str]:
    """The CoNLL-2012 text for each file that came split into words."""
    from resolver.text.ontonotes import ontonotes_chains
    from resolver.text.reading.conll import write_conll
    from resolver.text.reading.files import stem

    parts: dict[Path, list[str]] = {}
    for file, _, source, resolved in entries:
        if source.document:
            content = write_conll(
                source.document, ontonotes_chains(resolved, singletons), source.part
            )
            parts.setdefault(out / f"{stem(files[file])}.conll", []).append(content)
    return {path: "".join(documents) for path, documents in parts.items()}


def _pair(given: str) -> tuple[str, str]:
    left, _, right = (part.strip() for part in given.partition("="))
    if not (left and right):
        raise InputError(f"--reject takes two heads, such as gunman=victim, not {given!r}.")
    return left, right


def _thresholds(listed: str) -> "Thresholds":
    from resolver.text.mining import Thresholds

    try:
        *counts, npmi = listed.split(",")
        heads, others, heads_associated, associated = map(int, counts)
        return Thresholds(
            (heads, others, others, others),
            (heads_associated, associated, associated, associated),
            float(npmi),
        )
    except ValueError:
        raise InputError(
            f"--thresholds takes four counts and an NPMI, such as 75,15,8,2,0.18, not {listed!r}."
        ) from None


@text.command()
def mine(
    stories: Annotated[
        list[Path],
        typer.Argument(
            metavar="STORIES...",
            help='JSON lines with "story" and "text", or a folder with a folder for each story.',
        ),
    ],
    out: options.Folder,
    least_articles: Annotated[
        int, typer.Option(metavar="N", help="Skip stories with fewer articles.")
    ] = 5,
    verbs: Annotated[int, typer.Option(metavar="N", help="Verbs to pivot on in each story.")] = 10,
    lead_words: Annotated[
        int | None, typer.Option(metavar="N", help="Read only so many words of each article.")
    ] = None,
    split: Annotated[
        str, typer.Option(metavar="NAME", help='Of articles with a "split", mine these; or all.')
    ] = "train",
    checks: Annotated[bool, typer.Option(help="Also check that a pair's mentions agree.")] = True,
    synonyms: Annotated[
        bool, typer.Option(help="Use WordNet's synonyms and nouns of verbs.")
    ] = True,
    wordnet: Annotated[Path | None, typer.Option(metavar="DIR", help="WordNet's folder.")] = None,
    parser: ParserName = PARSER,
    cache: Cache = None,
    processes: Processes = None,
) -> None:
    """Mine a dictionary of different words for one thing. Run it again to resume."""
    from resolver.text import mining

    wanted = None if split == "all" else split
    chosen = mining.MiningOptions(
        least_articles=least_articles,
        verbs=verbs,
        lead_words=lead_words,
        split=wanted,
        checks=checks,
        synonyms=synonyms,
        wordnet=wordnet,
    )
    with progress_bar() as progress:
        mined = mining.mine(
            stories, out, chosen, model=parser, processes=processes, cache=cache, progress=progress
        )
    print("\n".join(mined.report.lines()))
    for warning in mined.report.notes:
        note(warning)
    note(f"The dictionary is in {out}")


@text.command()
def score(
    key: Annotated[Path, typer.Argument(help="The right chains: a CoNLL file, or a folder.")],
    response: Annotated[Path, typer.Argument(help="The chains to score, over the same words.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions of 1, as JSON.")] = False,
) -> None:
    """Score chains against the right ones, as the CoNLL reference scorer does."""
    from resolver.text.scoring import score_files

    print_scores(score_files(key, response, note), as_json)


@text.command()
@reads_documents
def train(
    files: Files,
    out: Annotated[Path, typer.Option(metavar="MODEL.json", help="The model file to write.")],
    system: Annotated[
        System, typer.Option(case_sensitive=False, help="How a chain's entity is built.")
    ] = System.JOINT,
    parser: ParserName = PARSER,
    cache: Cache = None,
    processes: Processes = None,
) -> None:
    """Train the joint model of people on documents that mark their chains."""
    from resolver.text import people
    from resolver.text.parsing import Parser
    from resolver.text.reading.files import file_name, parse_sources, read_documents

    inputs, sources = files_of(protected(*files)), []
    check_outputs([out], inputs)
    for file in _documents(files):
        own = read_documents(file)
        if not any(source.annotations for source in own):
            raise InputError(
                f"{file_name(file)} marks no chains, so there is nothing to learn from it."
            )
        sources += own
    with progress_bar() as progress:
        documents = parse_sources(
            sources, Parser(parser, cache, processes), lambda stage, done: progress(stage, done / 2)
        )
        model = people.train(
            sources, documents, system, lambda stage, done: progress(stage, 0.5 + done / 2)
        )
    write_text(out, model.to_json(), inputs)
    note(f"Trained on {counted(len(sources), 'document')}. The model is in {out}")
