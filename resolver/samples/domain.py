"""Kinds of entity, as the files in `domains/` describe them.

A domain is one TOML file. Its values are templates, with alternatives separated by `|`. Facts take
the earlier alternatives more often; a column takes one for each source.

In `{last}, {person.first:initial}.`, a field names an earlier fact, a list in `words.toml`, a
vocabulary (`surname`, `noun`, `word`, `coined`), a range (`1-9`, or `1~900` to favour small
numbers) or a pattern (`#` a digit, `%` one from 2 to 9, `?` a letter). After each colon comes a
filter from `formats.py` or `corruptions.py`. A blank field takes its separator with it.

weight       how often the domain is chosen
facts        an entity's true values, drawn in order; `<person>` and `<place>` give matching parts
per_record   values drawn again for each record, such as a seller's own words
identity     the facts that tell entities apart
unique       facts that are drawn again when taken
sometimes    facts that some tables lack
pools        lists with a fixed stock in each table, as a share of its entities: authors, brands
changes      the chance that a fact changes
anchors      the facts of which two must stay the same
relatives    look-alikes: the facts that they `share` with another entity, their `own` made from its
             facts, what the table `needs` to show (any one), their `weight`, and how many `crowd`
             around one entity
corruptions  the mistakes that each fact suffers
slots        what a table may show: a `chance`, and `layouts` of columns to choose from
"""

import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

_FOLDER = Path(__file__).parent


def _alternatives(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.strip().replace("\n", "|").split("|"))


Choices = Annotated[tuple[str, ...], BeforeValidator(_alternatives)]
Names = Annotated[tuple[str, ...], BeforeValidator(str.split)]
Layout = dict[str, Choices]
"""Columns that appear together: each header, with the templates that may fill it."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Relative(_Part):
    """A hard negative: an entity that copies the facts in `share` from another, its head."""

    share: Names
    own: dict[str, Choices] = {}
    needs: Names = ()
    weight: float = 1.0
    crowd: int = 0


class Slot(_Part):
    """A group of columns that a table has with this `chance`, in one of these layouts."""

    chance: float = 1.0
    layouts: list[Layout]


class Domain(_Part):
    """How entities of one kind are made, how they resemble each other, and how they are shown."""

    weight: float
    identity: Names
    facts: dict[str, Choices]
    slots: list[Slot]
    per_record: dict[str, Choices] = {}
    pools: dict[str, float] = {}
    sometimes: Names = ()
    unique: Names = ()
    anchors: Names = ()
    changes: dict[str, float] = {}
    relatives: dict[str, Relative] = {}
    corruptions: dict[str, Names] = {}


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def domains() -> dict[str, Domain]:
    return {path.stem: Domain(**_read(path)) for path in sorted(_FOLDER.glob("domains/*.toml"))}


@cache
def word_lists() -> dict[str, tuple[str, ...]]:
    return {name: _alternatives(text) for name, text in _read(_FOLDER / "words.toml").items()}


@cache
def parse(template: str) -> list[tuple[str, str | None, list[str]]]:
    """Each piece of literal text, with the field that follows it and that field's filters."""
    return [
        (literal, field, filters.split(":") if filters else [])
        for literal, field, filters, _ in Formatter().parse(template)
    ]


def fields(template: str) -> set[str]:
    """What a template names; `{home.city}` names both `home.city` and `home`."""
    named = {field for _, field, _ in parse(template) if field}
    return named | {field.partition(".")[0] for field in named}
