"""Read the formats with one tag a line: RIS, PubMed and Web of Science. rispy gathers the tags."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from rispy import RisParser

from resolver.errors import InputError
from resolver.tables.references.columns import (
    Parsed,
    Reference,
    bare_doi,
    joined,
    year_in,
)

Tags = dict[str, list[str]]

# For each field, the tags that may hold it. The first that a reference has is taken.
RIS_FIELDS = {
    "type": "TY",
    "title": "TI T1",
    "authors": "AU A1",
    "year": "PY",
    "journal": "JF T2 JO JA J2",
    "volume": "VL",
    "issue": "IS",
    "doi": "DO",
    "abstract": "AB N2",
    "editor": "A2",
    "keywords": "KW",
    "publisher": "PB",
    "address": "CY",
    "edition": "ET",
    "series": "T3",
    "issn": "SN",
    "language": "LA",
    "affiliation": "AD",
    "url": "UR",
    "note": "N1",
}
_PUBMED_FIELDS = {
    "title": "TI BTI",
    "authors": "FAU AU",
    "journal": "JT TA BTI",
    "volume": "VI",
    "issue": "IP",
    "pages": "PG",
    "abstract": "AB",
    "editor": "FED ED",
    "keywords": "OT",
    "publisher": "PB",
    "issn": "IS",
    "isbn": "ISBN",
    "language": "LA",
    "affiliation": "AD",
    "pmid": "PMID",
}
_WOS_FIELDS = {
    "title": "TI",
    "authors": "AF AU",
    "year": "PY",
    "journal": "SO",
    "volume": "VL",
    "issue": "IS",
    "doi": "DI",
    "abstract": "AB",
    "editor": "BE",
    "keywords": "DE",
    "publisher": "PU",
    "issn": "SN",
    "isbn": "BN",
    "language": "LA",
    "affiliation": "C1",
    "pmid": "PM",
}
_WOS_TYPES = {"J": "JOUR", "B": "BOOK", "S": "SER", "C": "CONF", "P": "PAT"}

INDENT = " " * 6
"""In RIS, a line that starts so after a blank line is a further paragraph of a value."""

_END = "ER"
_PARAGRAPH = "\0"  # Stands for the blank line, which rispy would drop.
_PASTED = str.maketrans("\xa0\u2013\u2014", " --")  # As a web page or word processor leaves a tag.
_CONTINUED = "\n"  # Marks the rest of a value, which rispy would list as another value.
_NOTED_FIELD = re.compile(r"tag:([\w.+-]+): (.+)")
_BETWEEN_NOTED = re.compile(r" \| (?=tag:[\w.+-]+: )")
_PMID = re.compile(r"PMID: (\d+)")
_DOI = re.compile(r"10\.\d{4,}/\S+")


@dataclass(frozen=True)
class Dialect:
    """One tagged format. `line` matches a line that has a tag, and gives the tag and its value."""

    start: str
    line: re.Pattern[str]
    convert: Callable[[Tags], Reference]
    has_end: bool = True
    between: tuple[str, ...] = ()  # Tags that stand outside references.
    one_a_line: tuple[str, ...] = ()  # Tags whose further lines are further values.


class _Parser(RisParser):  # type: ignore[misc]
    """Keeps every value of every tag. By default rispy keeps only the first of most tags."""

    def __init__(self, dialect: Dialect, tags: set[str]) -> None:
        super().__init__(
            mapping={tag: tag for tag in tags}, list_tags=tags, delimiter_tags_mapping={}
        )
        self.START_TAG, self._line = dialect.start, dialect.line

    def parse_line(self, line: str) -> tuple[str | None, str]:
        if line == _END:
            return _END, ""
        found = self._line.match(line)
        return (found[1], found[2].strip()) if found else (None, _CONTINUED + line.strip())


def parse(text: str, dialect: Dialect, name: str) -> Parsed:
    """The references in a file's text. One that is cut short is an error."""
    lines, tags, starts, skipped = _checked_lines(text, dialect, name)
    entries = _Parser(dialect, tags).parse_lines(iter(lines))
    references = [dialect.convert(_values(entry, dialect)) for entry in entries]
    return Parsed(references, starts, skipped)


def _checked_lines(
    text: str, dialect: Dialect, name: str
) -> tuple[list[str], set[str], list[int], list[int]]:
    """The lines of the references, their tags, where each starts, and the lines of other text.

    rispy would drop a reference without a first or last line in silence, or join it to the next.
    """
    lines: list[str] = []
    tags, starts, skipped = {dialect.start}, [], []
    inside, last, after_blank = False, None, False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = line.lstrip("\ufeff").rstrip("\x1a")
        if not line[:6].isascii() and (found := dialect.line.match(line.translate(_PASTED))):
            line = found.string[: found.start(2)] + line[found.start(2) :]
        tag = found[1] if (found := dialect.line.match(line)) else None
        if tag == dialect.start:
            if inside and dialect.has_end:
                break
            lines += [_END] * inside
            starts.append(number)
            inside = True
        elif not inside and tag not in (None, _END, *dialect.between):
            raise InputError(
                f"{name}, line {number}: the tag {tag} is in no reference. "
                f"Each reference must start with its {dialect.start} line."
            )
        elif not inside or (tag is None and last == dialect.start):
            if tag is None and re.search(r"[^\W\d]", line):  # Ovid numbers its references.
                skipped.append(number)
            continue
        if line.strip():
            if after_blank and dialect.start == "TY" and line.startswith(INDENT):
                line = _PARAGRAPH + line.strip()
            lines.append(_END if tag == _END else line if tag else f"   {line}")
            tags.add(tag or dialect.start)
            inside, last = tag != _END, tag
        after_blank = not line.strip()
    if inside and dialect.has_end:
        raise InputError(
            f"{name}, line {starts[-1]}: this reference has no ER line at its end. "
            "If the file was cut short, export it again."
        )
    return [*lines, *[_END] * inside], tags, starts, skipped


def _values(entry: dict[str, str | list[str]], dialect: Dialect) -> Tags:
    tags: Tags = {}
    for tag, found in entry.items():
        values: list[list[str]] = []
        for value in [found] if isinstance(found, str) else found:
            is_rest = value.startswith(_CONTINUED) and not value[1:].startswith(_PARAGRAPH)
            if not is_rest or tag in dialect.one_a_line:
                values.append([])
            values[-1].append(value.strip().removeprefix(_PARAGRAPH))
        if whole := [value for parts in values if (value := " ".join(parts).strip())]:
            tags[tag] = whole
    return tags


def _take(tags: Tags, fields: dict[str, str]) -> Reference:
    """The fields that have a tag. Their tags are removed from `tags`."""
    reference = {}
    for field, choices in fields.items():
        if tag := next((tag for tag in choices.split() if tag in tags), None):
            reference[field] = joined(field, tags.pop(tag))
    return reference


def _add_groups(tags: Tags, group: str, choices: str) -> None:
    """Move the group authors among the persons: before them if the file has them so."""
    if group in tags:
        persons = next((it for it in choices.split() if it in tags), choices.split()[0])
        tags[persons] = [name for tag in tags if tag in (group, persons) for name in tags[tag]]
        del tags[group]


def _others(tags: Tags, format: str) -> Reference:
    return {f"{format}-{tag.lower()}": "\n".join(values) for tag, values in tags.items()}


def _first(tags: Tags, *choices: str) -> str:
    return next((tags[tag][0] for tag in choices if tag in tags), "")


def _pages(tags: Tags, first: str, last: str) -> str:
    return "-".join("\n".join(tags.pop(tag)) for tag in (first, last) if tag in tags)


def _from_ris(tags: Tags) -> Reference:
    # Fields that RIS has no tag for are written as one note, and are read back from there.
    noted: Tags = {}
    for note in tags.pop("N1", []):
        if not _NOTED_FIELD.fullmatch(note):
            tags.setdefault("N1", []).append(note)
            continue
        for found in filter(None, map(_NOTED_FIELD.fullmatch, _BETWEEN_NOTED.split(note))):
            noted.setdefault(found[1], []).append(found[2].replace("||", "|"))
    for found in filter(None, map(_PMID.fullmatch, list(tags.get("M2", [])))):
        noted.setdefault("pmid", []).append(found[1])
        tags["M2"].remove(found[0])
        tags["AN"] = [it for it in tags.get("AN", []) if it != found[1]]
    if re.match(r"\d{4}/", _first(tags, "PY")):  # A whole date, in the older form of RIS.
        tags["Y1"] = [*tags.pop("PY"), *tags.get("Y1", [])]
    reference = _take(tags, RIS_FIELDS)
    reference["pages"] = _pages(tags, "SP", "EP")
    reference.setdefault("year", year_in(_first(tags, "Y1", "DA")))
    # EBSCO puts the DOI in L3 or M3.
    elsewhere = (value for tag in ("L3", "M3") for value in tags.get(tag, []))
    doi = reference.get("doi") or next(filter(_DOI.fullmatch, map(bare_doi, elsewhere)), "")
    reference |= {"doi": bare_doi(doi), **_others(tags, "ris")}
    for field, values in noted.items():
        reference[field] = joined(field, [reference.get(field, ""), *values])
    return reference


def _from_pubmed(tags: Tags) -> Reference:
    kind = "JOUR" if "BTI" not in tags else "CHAP" if "TI" in tags else "BOOK"
    ids = [*tags.get("LID", []), *tags.get("AID", [])]
    doi = next((it.removesuffix("[doi]").strip() for it in ids if it.endswith("[doi]")), "")
    reference = {"type": kind, "year": year_in(_first(tags, "DP")), "doi": doi}
    _add_groups(tags, "CN", _PUBMED_FIELDS["authors"])
    return reference | _take(tags, _PUBMED_FIELDS) | _others(tags, "pubmed")


def _from_web_of_science(tags: Tags) -> Reference:
    kind = _WOS_TYPES.get(_first(tags, "PT"), "GEN")
    reference = {"type": kind, "year": year_in(_first(tags, "EA", "PD"))}
    reference["pages"] = _pages(tags, "BP", "EP")
    _add_groups(tags, "CA", _WOS_FIELDS["authors"])
    return reference | _take(tags, _WOS_FIELDS) | _others(tags, "wos")


def ris(text: str) -> Dialect:
    """RIS has two spaces before the hyphen. Any spacing goes in a file whose TY lines lack them."""
    gap = "  " if re.search(r"TY[ \xa0]{2}[-\u2013\u2014]", text) else r"[ \t]*"
    return Dialect("TY", re.compile(rf"([A-Z][A-Z0-9]){gap}-(.*)"), _from_ris, one_a_line=("KW",))


PUBMED = Dialect("PMID", re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(.*)"), _from_pubmed, has_end=False)
WEB_OF_SCIENCE = Dialect(
    "PT",
    re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)"),
    _from_web_of_science,
    between=("FN", "VR", "EF"),
    one_a_line=("AU", "AF", "BA", "BE", "BF", "CA", "GP", "C1", "CR"),
)
