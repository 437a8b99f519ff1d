"""Read and write BibTeX and BibLaTeX. bibtexparser splits entries, fields and each name."""

import logging
import re
from collections.abc import Iterable, Iterator

from anyascii import anyascii
from bibtexparser.entrypoint import parse_string, write_string
from bibtexparser.library import Library
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
)
from bibtexparser.model import Entry, Field, ParsingFailedBlock, String

from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.tables.references.columns import (
    NAMES,
    Parsed,
    Reference,
    bare_doi,
    field_name,
    items,
    joined,
    page_range,
    with_suffix,
    year_in,
)
from resolver.tables.references.latex import to_latex, to_text, with_accents

# It logs each entry that it cannot parse, and `parse` raises an error for the first.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())

# Each entry type with its RIS types. The first that fits is used, in either direction.
_TYPES = {
    "article": "JOUR EJOUR MGZN NEWS ABST INPR JFULL",
    "book": "BOOK EBOOK EDBOOK",
    "incollection": "CHAP ECHAP",
    "inbook": "CHAP",
    "inproceedings": "CONF CPAPER",
    "conference": "CONF",
    "phdthesis": "THES",
    "mastersthesis": "THES",
    "thesis": "THES",
    "techreport": "RPRT",
    "report": "RPRT",
    "unpublished": "UNPB MANSCPT",
    "online": "ELEC",
    "patent": "PAT",
}
_IN_A_BOOK = ("CHAP", "ECHAP", "CONF", "CPAPER")
_VERBATIM = ("url", "doi", "file", "eprint")
_ORIGINAL = "latex-"  # Before the name of a field: its LaTeX, where plain text loses something.


def ris_type(entry_type: str) -> str:
    return _TYPES.get(entry_type, "GEN").split()[0]


def parse(text: str, name: str) -> Parsed:
    """The references in a file's text. Repeated keys and fields are kept."""
    strings: dict[str, str] = {}
    references, lines = [], []
    for block in parse_string(re.sub(r"\r\n?", "\n", text), parse_stack=[]).blocks:
        line = (block.start_line or 0) + 1
        while isinstance(block, ParsingFailedBlock):
            if block.ignore_error_block is None:
                raise InputError(
                    f"{name}, line {line}: this BibTeX entry has a brace, quotation mark or comma "
                    "too many or too few. Correct it, or export the file again."
                )
            block = block.ignore_error_block
        if isinstance(block, String):
            strings[block.key.lower()] = _evaluated(block, strings, f"{name}, line {line}")
        elif isinstance(block, Entry):
            references.append(_reference(block, strings, f"{name}, line {line}"))
            lines.append(line)
    _inherit(references)
    return Parsed(references, lines, [])


def format_references(references: Iterable[Reference]) -> Iterator[str]:
    """Each reference as an entry. It keeps its key, unless an earlier entry has that key."""
    taken: dict[str, int] = {}
    for number, reference in enumerate(references, 1):
        stem = reference.get("citekey") or reference.get("entity_id") or f"reference{number}"
        key = stem = re.sub(r"""[\s,{}()"'#%=\\~@]+""", "_", stem)
        while key.lower() in taken:
            taken[stem.lower()] += 1
            key = f"{stem}-{taken[stem.lower()]}"
        taken[key.lower()] = 1
        yield write_string(Library([_entry(reference, key)]), unparse_stack=[]) + "\n"


def _evaluated(field: Field | String, strings: dict[str, str], where: str) -> str:
    """A value's parts, joined: `"Proc. " # acm` has one in quotation marks and one abbreviation."""
    value: str = field.value
    parts, start, depth, in_quotes = [], 0, 0, False
    for mark in re.finditer(r'(?<!\\)[{}"#]', value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        in_quotes ^= mark[0] == '"' and not depth
        if not depth and not in_quotes:
            parts.append(value[start : mark.end()].removesuffix("#").strip())
            start = mark.end()
    parts.append(value[start:].strip())
    if any("=" in part.partition("{")[0].partition('"')[0] for part in parts):
        raise InputError(f"{where}: a comma is missing after the field {quoted(field.key)}.")
    return "".join(it[1:-1] if it[:1] in '{"' else strings.get(it.lower(), it) for it in parts)


def _reference(entry: Entry, strings: dict[str, str], where: str) -> Reference:
    written: dict[str, list[str]] = {}
    for each in entry.fields:
        key = each.key.splitlines()[-1].strip() if each.key else "%"
        if not key.startswith("%"):  # Otherwise the field is commented out.
            written.setdefault(field_name(key), []).append(_evaluated(each, strings, where))
    journal = next((it for it in ("journal", "journaltitle", "booktitle") if it in written), "")
    renamed = {"author": "authors", journal: "journal", "type": "bibtex-type"}
    renamed |= {"number": "issue", "issue": "bibtex-issue"} if "number" in written else {}
    reference = {"type": ris_type(entry.entry_type), "citekey": entry.key}
    for key, values in written.items():
        field = renamed.get(key, key)
        texts = (_text(field, value) for value in values)
        reference[field] = joined(field, [reference.get(field, ""), *texts])
        original = " ".join(values[0].split())
        lost = len(values) == 1 and original != " ".join(_latex(field, reference[field]).split())
        if lost and field not in (*NAMES, *_VERBATIM) and re.search(r"[\\{]", original):
            reference[_ORIGINAL + field] = original
    reference["type"] = reference.pop("ris-ty", reference["type"])
    if entry.entry_type != _entry_type(reference["type"]):
        reference["entrytype"] = entry.entry_type
    reference.setdefault("year", year_in(reference.get("date", "")))
    return reference


def _inherit(references: list[Reference]) -> None:
    """An entry with a `crossref` takes the year and the book's title from the entry it names."""
    by_key = {reference["citekey"].lower(): reference for reference in references}
    for reference in references:
        if "crossref" in reference and (book := by_key.get(reference["crossref"].lower())):
            reference["year"] = reference["year"] or book["year"]
            reference.setdefault("journal", book.get("journal") or book.get("title", ""))


def _text(field: str, latex: str) -> str:
    if field in NAMES:
        return joined(field, map(_surname_first, _names(with_accents(latex))))
    text = to_text(latex, field in _VERBATIM)
    if field == "keywords":
        return joined(field, items(field, text))
    if field == "pages" and (found := re.fullmatch(r"([^\s-]+) ?-{2,3} ?([^\s-]+)", text)):
        return f"{found[1]}-{found[2]}"
    return bare_doi(text) if field == "doi" else text


def _names(latex: str) -> Iterator[str]:
    r"""The names between "and"s. bibtexparser's own split cuts the start off "\Oystein"."""
    depth = start = 0
    for mark in re.finditer(r"(?<!\\)[{}]|\sand\s", latex, re.IGNORECASE):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth and mark[0] != "}":
            yield latex[start : mark.start()].strip()
            start = mark.end()
    yield latex[start:].strip()


def _surname_first(name: str) -> str:
    """A name in the order that the other formats have."""
    if "," not in name:
        parts = parse_single_name_into_parts(name, strict=False)
        name = ", ".join(filter(None, map(" ".join, (parts.von + parts.last, parts.first))))
    text = to_text(name)
    return ", ".join(with_suffix(text) or [text])


def _latex(field: str, text: str) -> str:
    if field in NAMES:
        return " and ".join(map(_name_latex, items(field, text)))
    if field == "pages":
        text = "--".join(page_range(text))
    return to_latex(re.sub(r"\r\n?", "\n", text), field in _VERBATIM)


def _name_latex(name: str) -> str:
    """Braces keep "World Health Organization" and "Food and Drug, Inc." as one name each."""
    if (parts := with_suffix(name)) and not re.search(r"(?i)\band\b", name):
        family, given, suffix = parts
        return to_latex(f"{family}, {suffix}, {given}")
    whole = re.search(r"(?i)^[^,]*\s[^,]*$|\band\b|,.*,|,$|, (?:inc|ltd|llc)\.?$", name)
    return f"{{{to_latex(name)}}}" if whole else to_latex(name)


def _allowed(name: str) -> str:
    """A field's name as BibTeX takes it: in ASCII, and starting with a letter."""
    name = field_name(anyascii(name))
    return name if name[:1].isalpha() else f"field_{name}"


def _entry_type(kind: str) -> str:
    return next((name for name, kinds in _TYPES.items() if kind in kinds.split()), "misc")


def _entry(reference: Reference, key: str) -> Entry:
    kind, entry_type = reference["type"], reference.get("entrytype", "")
    if not entry_type.isalpha() or ris_type(entry_type) != kind:
        entry_type = _entry_type(kind)
    in_book = kind in _IN_A_BOOK and "booktitle" not in reference
    renamed = {"authors": "author", "issue": "number", "bibtex-type": "type"}
    renamed |= {"journal": "booktitle" if in_book else "journal", "bibtex-issue": "issue"}
    values = {} if ris_type(entry_type) == kind else {"ris-ty": kind}
    for field, text in reference.items():
        if field in ("type", "citekey", "entrytype") or field.startswith(_ORIGINAL):
            continue
        original = reference.get(_ORIGINAL + field, "")
        fits = _is_balanced(original) and _text(field, original) == text
        name = _allowed(renamed.get(field, field))
        while name in values:
            name += "_"
        values[name] = original if fits else _latex(field, text)
    return Entry(entry_type, key, [Field(name, f"{{{value}}}") for name, value in values.items()])


def _is_balanced(latex: str) -> bool:
    """Whether this can stand between braces without ending the field or the entry."""
    depth = 0
    for brace in re.findall(r"[{}]", latex):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0 and not re.search(r"\\[{}]|\\$|[\r\n]", latex)
