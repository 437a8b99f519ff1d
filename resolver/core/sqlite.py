"""What project files and other SQLite databases have in common."""

import os
from pathlib import PurePath
from urllib.parse import quote

SIGNATURE = b"SQLite format 3\0"
PROJECT_APPLICATION = int.from_bytes(b"ENCU")
"""The `application_id` of a project file."""


def address(path: PurePath) -> str:
    """SQLite's URI for an absolute path. It takes no host, so a UNC server stays in the path.

    >>> from pathlib import PureWindowsPath
    >>> [address(PureWindowsPath(it)) for it in ("//nas/lists/a b.curator", "C:/50%.curator")]
    ['file:////nas/lists/a%20b.curator', 'file:///C:/50%25.curator']
    """
    written = quote(os.fsencode(path.as_posix()), safe="/:")
    return "file://" + (written if written.startswith("/") else "/" + written)
