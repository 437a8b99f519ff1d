"""The word lists that mining uses."""

from functools import cache
from pathlib import Path


@cache
def listed(name: str) -> frozenset[str]:
    """The entries of words/NAME.txt."""
    lines = (Path(__file__).parent / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(line for line in lines if line and not line.startswith("#"))
