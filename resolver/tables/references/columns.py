"""The columns that references of every format share.

A reference is a dict of fields: the ten `COLUMNS`, and its other tags under lower-case names. A tag
that several formats have takes its BibTeX name (`keywords`); any other carries the name of its
format (`ris-c7`). In a table these are the columns `tag:keywords` and `tag:ris-c7`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from resolver.core.headers import name_key
from resolver.errors import InputError

Reference = dict[str, str]

COLUMNS = (
    *("type", "title", "authors", "year", "journal"),
    *("volume", "issue", "pages", "doi", "abstract"),
)
TAG = "tag:"

LISTS = ("authors", "editor", "keywords")
"""Fields whose items are joined by "; ". In any other, each repeat of a tag is a line."""
NAMES = ("authors", "editor")

_SPELLINGS = {"author": "authors", "venue": "journal"}
_OF_PUBLICATIONS = {"authors", "journal", "doi", "abstract", "isbn", "issn", "pmid", *_SPELLINGS}
_MORE_KEYWORDS = ("author_keywords", "pubmed-mh", "wos-id")
_ISBN = re.compile(r"(?i)(?:isbn\S* *)?(?:97[89][ -]?)?(?:\d-?){9}[\dx](?![\dx-]).*|.*\(isbn\)")
_SUFFIX = re.compile(r"(?:[JS]n?r|II|III|IV|2nd|3rd|\dth|Ph\.?D|MD|Esq)\.?")
_DOI_PREFIX = re.compile(r"(https?://(dx\.|www\.)?doi\.org/|doi:\s*)(?=10\.)", re.IGNORECASE)


class Parsed(NamedTuple):
    """A file's references, the line where each starts, and lines of text that belong to none."""

    references: list[Reference]
    lines: list[int]
    skipped: list[int]


def is_tag(column: str) -> bool:
    return column.startswith(TAG)


def are_references(columns: Iterable[str]) -> bool:
    """Whether a table has the columns that references are read into."""
    return set(COLUMNS) <= set(map(name_key, columns))


def may_be_references(columns: Iterable[str]) -> bool:
    """Whether a table has a title and a publication's other columns. Contacts have titles too."""
    keys = set(map(name_key, columns))
    return "title" in keys and not keys.isdisjoint(_OF_PUBLICATIONS)


def column_of(field: str) -> str:
    return field if field in COLUMNS else TAG + field


def fields_of(columns: Iterable[str]) -> dict[str, str]:
    """The column for each field, to write a table as references. No column is left out.

    The exception is a tag from an earlier export that a column of the same name supersedes.

    >>> fields_of(["entity_id", "Title", "My notes", "tag:url", "tag:entity_id"])
    {'title': 'Title', 'entity_id': 'entity_id', 'my_notes': 'My notes', 'url': 'tag:url'}
    """
    columns = list(columns)
    found: dict[str, str] = {}
    for spellings in ({name: name for name in COLUMNS}, _SPELLINGS):
        for column in columns:
            if field := spellings.get(name_key(column)):
                found.setdefault(field, column)
    if "title" not in found:
        raise InputError(
            "RIS and BibTeX are for references, and this table has no column 'title'. "
            "Choose another format."
        )
    for column in sorted((it for it in columns if it not in found.values()), key=is_tag):
        field = field_name(column.removeprefix(TAG))
        if is_tag(column) and field in ("entity_id", "record_count") and field in found:
            continue
        while field in found or field in COLUMNS:
            field += "_"
        found[field] = column
    return found


def field_name(name: str) -> str:
    """A name in the characters that BibTeX allows."""
    return re.sub(r"[^\w.+-]+", "_", name.strip().lower())


def joined(field: str, values: Iterable[str]) -> str:
    return ("; " if field in LISTS else "\n").join(filter(None, values))


def items(field: str, value: str) -> list[str]:
    """The reverse of `joined`. No item is blank or has a line break."""
    lines = re.split(r"[\r\n]", value.replace("; ", "\n") if field in LISTS else value)
    return [item for line in lines if (item := line.strip())]


def standardised(reference: Reference) -> Reference:
    """The reference with subject headings among its keywords, and no ISBN among its ISSNs.

    >>> standardised({"issn": "0302-9743; 978-3-16-148410-0", "pubmed-mh": "Voles"})["isbn"]
    '978-3-16-148410-0'
    """
    reference = dict(reference)
    if more := [it for name in _MORE_KEYWORDS for it in items("keywords", reference.get(name, ""))]:
        own = items("keywords", reference.get("keywords", ""))
        reference["keywords"] = joined("keywords", dict.fromkeys(own + more))
    numbers = [it.strip() for it in re.split(r"[;\r\n]", reference.get("issn", ""))]
    if books := list(filter(_ISBN.fullmatch, numbers)):
        own = items("isbn", reference.get("isbn", ""))
        reference["isbn"] = joined("isbn", dict.fromkeys(own + books))
        reference["issn"] = joined("issn", (it for it in numbers if it not in books))
    return {field: value for field, value in reference.items() if value}


def with_suffix(name: str) -> tuple[str, str, str] | None:
    """The family name, given name and suffix of a name in the order of RIS or of BibTeX.

    >>> with_suffix("King, Jr., Martin Luther")
    ('King', 'Martin Luther', 'Jr.')
    """
    family, *rest = (it.strip() for it in name.split(","))
    if len(rest) != 2 or not all([family, *rest]) or not any(map(_SUFFIX.fullmatch, rest)):
        return None
    given, suffix = rest if _SUFFIX.fullmatch(rest[1]) else rest[::-1]
    return family, given, suffix


def bare_doi(doi: str) -> str:
    """A DOI without the resolver's address, which only some databases put before it."""
    return doi[found.end() :] if (found := _DOI_PREFIX.match(doi)) else doi


def year_in(date: str) -> str:
    return found[0] if (found := re.search(r"(?<!\d)[12]\d{3}", date)) else ""


def page_range(pages: str) -> list[str]:
    """The first and last page, or else the whole text as the first."""
    return pages.split("-") if re.fullmatch(r"[^\s-]+-[^\s-]+", pages) else [pages]
