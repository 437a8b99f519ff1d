"""Open a path or an upload in one way, check its size, and decode its bytes."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import chardet

from resolver.core.wording import quoted
from resolver.errors import InputError, LimitError
from resolver.tables import limits

File = str | os.PathLike[str] | tuple[str, bytes]
"""A path, or the name and bytes of an upload."""

# What Windows, DOS, macOS and databases save.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (850, 852, 866, 874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5hkscs", "koi8-r", "mac-roman"),
)
# For an English table with a few accents, many code pages score alike. The commonest wins then.
_PRIORS = {"cp1252": 1.01}
_EVIDENCE_BYTES = 1 << 20
_MIXED = "Other text in the file is, so it mixes encodings. Correct it, or set the encoding."
_CHECKED_LINES, _CHECKED_BYTES = 1000, 2000


@dataclass(frozen=True)
class Input:
    """A file's name for messages, and its path or its bytes."""

    name: str
    content: Path | bytes

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.path.open("rb")

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @property
    def path(self) -> Path:
        return self.content if isinstance(self.content, Path) else Path(self.name)

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.path.stat().st_size

    @property
    def is_folder(self) -> bool:
        return isinstance(self.content, Path) and self.content.is_dir()


@contextmanager
def opened(file: File) -> Iterator[Input]:
    """The file, if it is within the limit. Failures to read it become messages that name it."""
    name = file[0] if isinstance(file, tuple) else os.fspath(file)
    try:
        content: Path | bytes = file[1] if isinstance(file, tuple) else Path(name)
        if isinstance(content, Path) and content.is_fifo():  # It can be read only once.
            with content.open("rb") as stream:
                content = b"".join(_blocks_within_limit(stream, name))
        source = Input(name, content)
        check_size(name, source.size)
        yield source
    except FileNotFoundError as error:
        raise InputError(f"{name}: there is no such file.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from error
    except MemoryError as error:
        raise LimitError(f"{name} does not fit in memory. Split it into smaller files.") from error


def check_size(name: str, size: int) -> None:
    """Refuse a file with too many bytes."""
    limits.check(name, size, limits.FILE_BYTES, "bytes", "Split it into smaller files.")


def check_unpacked(name: str, size: int, advice: str = "Split it into smaller tables.") -> None:
    """Refuse a file that unpacks to too many bytes."""
    limits.check(name, size, limits.UNPACKED_BYTES, "bytes unpacked", advice)


def encoding_of(data: bytes, asked: str | None) -> str:
    """The encoding that the user asked for, or else the one that chardet finds."""
    if asked is not None:
        try:
            b"\0\0\0\0".decode(asked)
        except (LookupError, ValueError) as error:
            message = f"{quoted(asked)} is not an encoding. Examples: utf-8, cp1252, utf-16."
            raise InputError(message) from error
        return codecs.lookup(asked).name
    # ASCII tells nothing, so chardet reads to some way past the first byte that is not.
    starts = range(0, len(data), _EVIDENCE_BYTES)
    plain = next((at for at in starts if not data[at : at + _EVIDENCE_BYTES].isascii()), 0)
    ranked = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=plain + 2 * _EVIDENCE_BYTES,
        include_encodings=_ENCODINGS,
        compat_names=False,
    )
    best = max(ranked, key=lambda it: it["confidence"] * _PRIORS.get(str(it["encoding"]), 1))
    return str(best["encoding"] or "utf-8")  # It names none for text with control characters.


def is_code_page(encoding: str) -> bool:
    return not encoding.startswith(("ascii", "utf"))


def check_guess(data: bytes, name: str, encoding: str) -> None:
    """Refuse a guessed code page if most lines are UTF-8, or ftfy finds text that it garbles.

    One stray byte in a UTF-8 file makes chardet name a code page, which would spoil every accent.
    """
    import ftfy  # Slow to import.

    lines = [line for line in data.splitlines() if not line.isascii()]
    lines = lines[:: len(lines) // _CHECKED_LINES + 1]
    if 2 * sum(line.decode("utf-8", "ignore").encode() == line for line in lines) > len(lines):
        raise decoding_error(data, name, "utf-8", _MIXED)
    for line in lines:
        text = line[:_CHECKED_BYTES].decode(encoding, "replace")
        if ("decode", "utf-8") in (ftfy.fix_encoding_and_explain(text).explanation or ()):
            raise decoding_error(data, name, "utf-8", _MIXED)


def decoding_error(
    data: bytes, name: str, encoding: str, advice: str = "If the file is text, set its encoding."
) -> InputError:
    """The message for bytes that are not in `encoding`, with the line of the first."""
    where = name
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        where += f", line {before.count(chr(10) if chr(10) in before else chr(13)) + 1}"
    except UnicodeError:
        pass
    return InputError(f"{where}: this is not {encoding} text. {advice}")


def read_text(file: File, encoding: str | None = None) -> str:
    """A whole text file, without a byte-order mark. Line ends stay as they are."""
    with opened(file) as source:
        data = source.read()
        asked, encoding = encoding, encoding_of(data, encoding)
        if asked is None and is_code_page(encoding):
            check_guess(data, source.name, encoding)
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise decoding_error(data, source.name, encoding) from error


def _blocks_within_limit(stream: BinaryIO, name: str) -> Iterator[bytes]:
    size = 0
    while block := stream.read(1 << 24):
        size += len(block)
        check_size(name, size)
        yield block
