"""Refuse, by the name of their format, files that would otherwise be read as one column.

chardet names the binary formats. For text, puremagic and Pygments know no logs, SQL or YAML, and
puremagic takes a table whose header starts with "BMI" for a bitmap.
"""

import re
from pathlib import PurePath
from typing import NoReturn

import chardet

from resolver.errors import InputError

SIGNATURE_BYTES = 512

_COMPRESSED = ("gzip", "x-xz", "zstd", "x-7z-compressed", "x-bzip2", "vnd.rar", "x-tar")
_MEDIA_TYPES = {
    "image": "an image",
    "pdf": "a PDF",
    "vnd.apache.arrow.file": "an Arrow or Feather file",
}
# chardet has no name for these.
_BINARY_ENDINGS = {
    ".mdb": "an Access database",
    ".accdb": "an Access database",
    ".avro": "an Avro file",
    ".sav": "an SPSS file",
    ".dta": "a Stata file",
}

_TEXT = {
    "a web page or XML": r"<((\?xml|!doctype|html|table)\b|(!--|[a-z][\w:.-]*[\s>])(?s:.*)(</|/>))",
    "a vCard file": r"BEGIN:VCARD",
    "an iCalendar file": r"BEGIN:VCALENDAR",
    "an RTF document": r"\{\\rtf",
    "an LDIF file": r"(version: 1\s+)?dn::? \S+=",
    "an email": r"From \S+ \w{3} \w{3} .*\s+[\w-]+: |(Return-Path|Received|Delivered-To): ",
    "an SQL script": (
        r"((--|/\*).*+\s+)*+(CREATE TABLE .*\(|INSERT INTO .*(\(|VALUES)"
        r"|(DROP TABLE .*|(SET|PRAGMA) \w+ ?=.*|SET NAMES \w+|BEGIN( TRANSACTION)?);)"
    ),
    "YAML": r"%YAML|(---\s+)?([\w-]+:\s+)?- [\w-]+: .*\n +[\w-]+:",
    "an EndNote tagged file (export RIS instead)": r"%0 .*\s+%\w ",
    "PubMed's summary or abstract text (export the PubMed format instead)": (
        r"1[:.] (?s:.*?)\bPMID: ?\d+(?s:.*?)(\n\s*\n2[:.] |\Z)"
    ),
    "a RefWorks tagged file (export RIS instead)": r"RT [A-Z].*\s+(SR|ID|A1|T1) ",
}
_TIME = r"\d\d:\d\d:\d\d([.,]\d+)?(Z| ?[+-]\d\d:?\d\d| UTC| [AP]M)?+"
_LOG_LINE = re.compile(
    rf"\[?(\d+[-/.]\d+[-/.]\d+[ T]|(\w{{3}} )?\w{{3}} +\d+ ){_TIME}( \d{{4}})?\]?:? +[^\s,;]"
    r"|\S+ \S+ \S+ \[\d+/\w{3}/\d{4}:"
    r"|\[?(DEBUG|INFO|WARN(ING)?|ERROR)(:[\w.]+:|\]? +[\[\d])"
)
_ENDINGS = {
    "a log": "log",
    "YAML": "yaml yml",
    "a settings file": "ini toml cfg conf",
    "a Markdown or LaTeX document": "md rst tex",
    "an SQL script": "sql",
    "a program": "py js r sh",
    "a web page or XML": "xml html htm",
}


def refuse_binary(name: str, start: bytes) -> None:
    """Refuse a file whose first `SIGNATURE_BYTES` are those of a format that is not read."""
    found = chardet.detect(start, include_encodings=("utf-8", "cp1252"))
    group, _, subtype = (found["mime_type"] or "text").partition("/")
    if group == "text":
        return
    if subtype in _COMPRESSED:
        raise InputError(f"{name} is compressed in a form that is not read. Unpack it first.")
    kind = _MEDIA_TYPES.get(group) or _MEDIA_TYPES.get(subtype)
    if kind := kind or _BINARY_ENDINGS.get(PurePath(name).suffix.lower()):
        raise InputError(f"{name} is {kind}, not a table. Save it as CSV or as a workbook.")


def refuse_text(name: str, start: str) -> None:
    """Refuse a file that starts as a known format of text does."""
    start = start.lstrip()[:10_000]
    for kind, pattern in _TEXT.items():
        if re.match(pattern, start, re.IGNORECASE):
            _refuse(name, kind)
    # The lines of a stack trace are indented.
    lines = [line for line in start.splitlines() if line[:1].strip()]
    logged = [bool(_LOG_LINE.match(line)) for line in lines]
    if logged[:1] == [True] and sum(logged) >= len(lines) / 2:
        _refuse(name, "a log")


def refuse_by_ending(name: str) -> None:
    """Refuse a file that has no columns, if its ending is that of something other than a list."""
    ending = PurePath(name.lower().removesuffix(".gz")).suffix[1:]
    for kind, endings in _ENDINGS.items():
        if ending in endings.split():
            _refuse(name, kind)


def _refuse(name: str, kind: str) -> NoReturn:
    raise InputError(
        f"{name} is {kind}, not a table. Save it as CSV or as a workbook. "
        "To read each line as a record, set the separator to none."
    )
